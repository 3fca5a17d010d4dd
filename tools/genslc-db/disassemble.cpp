#include "tools/genslc-db/disassemble.h"

#include <fmt/format.h>

#include "isa/gen/disassembler.h"
#include "isa/i915/checker.h"
#include "isa/i915/disassembler.h"
#include "isa/i915/encoding.h"
#include "tools/common/files.h"

namespace genslc::tools {

void print_disassembly(const isa::Target& target, const std::string& path,
                       const std::string& expanded_path) {
  const std::string text = read_file(path).text;
  const std::span bytes(reinterpret_cast<const uint8_t*>(text.data()), text.size());
  if (target.family == isa::Family::gen) {
    const gen::Listing listing = gen::decode(target, bytes);
    if (!expanded_path.empty()) {
      InputFiles inputs;
      inputs.add(path);
      inputs.check_output(expanded_path);
      const std::vector<uint8_t> expanded =
          gen::assemble(target, listing.instructions, gen::Compaction::off);
      write_file(expanded_path, std::string(expanded.begin(), expanded.end()));
    }
    return write_file("-", gen::disassemble(listing));
  }
  if (!expanded_path.empty()) throw ToolError(fmt::format("{} has no compaction", target.name));
  const i915::Program program = i915::decode(bytes);
  write_file("-", i915::disassemble(program));
  const std::vector<std::string> faults = i915::check(program, i915::PhaseRule::confirmed);
  if (!faults.empty()) throw ToolError(fmt::format("{}", fmt::join(faults, "\n")));
}

}  // namespace genslc::tools
