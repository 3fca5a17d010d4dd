#include "tools/report/listing.h"

#include <fmt/core.h>

#include <sstream>

#include "driver/assembly.h"

namespace genslc::report {

std::vector<ListingLine> listing_of(const driver::Object& object, size_t stage, size_t kernel) {
  const backend::StageAnalysis& analysis = object.analyses[stage];
  const backend::CompiledStage& compiled = object.stages[stage];
  std::istringstream text(
      driver::kernel_assembly(*object.target, compiled, compiled.kernels[kernel]));
  std::vector<ListingLine> listing;
  size_t instruction = 0;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("//") || line.ends_with(':')) {
      listing.push_back({line});
    } else {
      const auto [location, live_registers] = analysis.kernels[kernel].notes.at(instruction++);
      listing.push_back({line, live_registers, place_of(location, analysis)});
    }
  }
  return listing;
}

std::string annotated_assembly(const Pipeline& pipeline) {
  const driver::Object& object = *pipeline.object;
  if (object.analyses.empty()) return driver::object_assembly(object);
  std::string assembly = "// The number before an instruction is the count of live registers.\n";
  for (size_t stage = 0; stage < object.stages.size(); ++stage) {
    for (size_t kernel = 0; kernel < object.stages[stage].kernels.size(); ++kernel) {
      assembly += '\n';
      Place shown;
      for (const auto& [text, live_registers, place] : listing_of(object, stage, kernel)) {
        if (place.line != 0 && (place.line != shown.line || place.file != shown.file)) {
          shown = place;
          assembly +=
              fmt::format("// {}:{}: {}\n", printable(pipeline.shown(place.file)), place.line,
                          printable(pipeline.sources.line(place.file, place.line)));
        }
        if (live_registers) assembly += fmt::format("/*{:3}*/ ", *live_registers);
        assembly += text + '\n';
      }
    }
  }
  return assembly;
}

}  // namespace genslc::report
