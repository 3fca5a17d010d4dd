#include "tools/report/json.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "driver/assembly.h"
#include "driver/inputs.h"
#include "ir/fields.h"
#include "tools/report/listing.h"

namespace genslc::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int json_version = 1;
constexpr std::string_view page =
#include "page.inc"
    ;

// JSON must be UTF-8. Other text in file names and comments is most often Latin-1, so it is
// converted from that.
std::string as_utf8(const std::string& text) {
  try {
    Json(text).dump();
    return text;
  } catch (const Json::type_error&) {
    std::string converted;
    for (const unsigned char c : text) {
      if (c >= 0x80) converted += static_cast<char>(0xC0 | c >> 6);
      converted += static_cast<char>(c >= 0x80 ? c & 0xBF : c);
    }
    return converted;
  }
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

class Describer {
 public:
  Describer(const Pipeline& pipeline, bool with_listings)
      : pipeline_(pipeline), with_listings_(with_listings) {}

  Json run() {
    Json entry = {{"inputs", Json::array()}, {"target", pipeline_.target->name}};
    for (const std::string& input : pipeline_.inputs) entry["inputs"].push_back(shown(input));
    if (!pipeline_.entry_point.empty()) entry["entry_point"] = as_utf8(pipeline_.entry_point);
    if (!pipeline_.object) entry["error"] = as_utf8(pipeline_.error);
    entry["state"] = settings(pipeline_.state);
    entry["stages"] = entry["kernels"] = Json::array();
    if (pipeline_.object) add_object(*pipeline_.object, entry);
    return entry;
  }

 private:
  std::string shown(const std::string& path) const { return as_utf8(pipeline_.shown(path)); }

  static Json settings(std::span<const Setting> given) {
    Json list = Json::array();
    for (const auto& [name, value, is_default] : given)
      list.push_back({{"name", name}, {"value", value}, {"default", is_default}});
    return list;
  }

  void add_object(const driver::Object& object, Json& entry) const {
    for (const Cost& cost : costs_of(object)) {
      Json& kernel = entry["kernels"].emplace_back(Json{{"stage", cost.stage}});
      if (cost.simd != 0) kernel["simd"] = cost.simd;
      for (const auto& [measure, value] : cost.measures) kernel[std::string(measure)] = value;
    }
    if (object.i915) {
      entry["stages"].push_back(describe(object.i915->interface));
      add_i915(object, entry["kernels"][0]);
    }
    for (size_t i = 0, next = 0; i < object.stages.size(); ++i) {
      Json& stage = entry["stages"].emplace_back(describe(object.stages[i].interface));
      for (size_t k = 0; k < object.stages[i].kernels.size(); ++k)
        add_kernel(object, i, k, entry["kernels"][next++]);
      if (object.analyses.empty()) continue;
      for (const auto& [simd, reason, demand] : object.analyses[i].dropped) {
        Json& dropped = stage["dropped"].emplace_back(Json{{"simd", simd}, {"reason", reason}});
        if (demand.registers != 0) dropped["peak"] = describe(demand, object.analyses[i]);
      }
    }
  }

  Json describe(const ir::Interface& interface) const {
    const auto constants = pipeline_.constants.find(interface.modes.stage);
    Json resources = Json::array();
    for (const ir::Resource& resource : interface.resources) {
      resources.push_back({{"name", resource.name},
                           {"kind", ir::name_of(resource.kind)},
                           {"set", resource.set},
                           {"binding", resource.binding}});
    }
    return {{"stage", driver::short_name(interface.modes.stage)},
            {"constants",
             constants == pipeline_.constants.end() ? Json::array() : settings(constants->second)},
            {"resources", resources},
            {"inputs", locations(interface.inputs)},
            {"outputs", locations(interface.outputs)},
            {"dropped", Json::array()}};
  }

  static Json locations(std::span<const ir::Varying> varyings) {
    Json list = Json::array();
    for (const ir::Varying& varying : varyings) {
      if (varying.builtin == ir::Builtin::none)
        list.push_back({{"name", varying.name}, {"location", varying.location}});
    }
    return list;
  }

  Json at(const Place& place, Json record) const {
    if (place.line != 0) record.update({{"file", shown(place.file)}, {"line", place.line}});
    return record;
  }

  Json describe(const backend::RegisterPeak& peak, const backend::StageAnalysis& analysis) const {
    Json record = at(place_of(peak.location, analysis), {{"registers", peak.registers}});
    record["holders"] = Json::array();
    for (const auto& [location, bytes] : peak.holders)
      record["holders"].push_back(at(place_of(location, analysis), {{"bytes", bytes}}));
    return record;
  }

  void add_kernel(const driver::Object& object, size_t stage, size_t index, Json& kernel) const {
    const isa::Statistics& statistics = object.stages[stage].kernels[index].statistics;
    for (const auto& [unit, cycles] : unit_cycles(statistics))
      kernel["busy_cycles"][std::string(unit)] = cycles;
    kernel["bottleneck"] = bottleneck(statistics);
    if (object.analyses.empty()) return;
    const backend::StageAnalysis& analysis = object.analyses[stage];
    kernel["peak"] = describe(analysis.kernels[index].peak, analysis);
    if (const auto& demand = analysis.kernels[index].before_spilling; demand.registers != 0)
      kernel["peak_without_spilling"] = describe(demand, analysis);
    if (!with_listings_) return;
    for (const auto& [text, live_registers, place] : listing_of(object, stage, index)) {
      Json& line = kernel["listing"].emplace_back(at(place, {{"text", text}}));
      if (live_registers) line["live"] = *live_registers;
    }
  }

  void add_i915(const driver::Object& object, Json& kernel) const {
    for (const auto& [key, label, count] : i915::usage_fields) {
      kernel["usage"][std::string(key)] = {{"used", object.i915->usage.*count},
                                           {"limit", i915::limits.*count}};
    }
    if (!with_listings_) return;
    std::istringstream text(driver::object_assembly(object));
    for (std::string line; std::getline(text, line);) kernel["listing"].push_back({{"text", line}});
  }

  const Pipeline& pipeline_;
  bool with_listings_;
};

void add_sources(const Pipeline& pipeline, Json& sources) {
  std::vector<std::string> files = pipeline.inputs;
  if (pipeline.object) {
    for (const backend::StageAnalysis& analysis : pipeline.object->analyses)
      files.insert(files.end(), analysis.files.begin(), analysis.files.end());
  }
  for (const std::string& file : files) {
    if (file.empty()) continue;
    Json& lines = sources[as_utf8(pipeline.shown(file))];
    if (!lines.is_null()) continue;
    lines = Json::array();
    for (const std::string& line : pipeline.sources.lines(file)) lines.push_back(as_utf8(line));
  }
}

}  // namespace

std::string json_text(std::span<const Pipeline> pipelines, bool with_listings) {
  Json report = {{"version", json_version}, {"pipelines", Json::array()}};
  for (const Pipeline& pipeline : pipelines)
    report["pipelines"].push_back(Describer(pipeline, with_listings).run());
  return dump(report, 2) + '\n';
}

std::string html_page(std::span<const Pipeline> pipelines) {
  Json report = {
      {"version", json_version}, {"sources", Json::object()}, {"pipelines", Json::array()}};
  for (const Pipeline& pipeline : pipelines) {
    add_sources(pipeline, report["sources"]);
    Json& entry = report["pipelines"].emplace_back(Describer(pipeline, true).run());
    entry["passes"] = Json::array();
    for (const auto& [stage, pass, ir] : pipeline.passes)
      entry["passes"].push_back({{"stage", stage}, {"pass", pass}, {"ir", ir}});
  }
  constexpr std::string_view marker = "REPORT_DATA";
  std::string html(page.substr(0, page.find(marker)));
  // Escapes `<`, the only character that can end a script element or change how it is parsed. In
  // JSON it occurs only inside strings.
  for (const char c : dump(report, -1)) c == '<' ? html += "\\u003c" : html += c;
  return html.append(page.substr(page.find(marker) + marker.size()));
}

}  // namespace genslc::report
