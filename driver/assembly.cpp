#include "driver/assembly.h"

#include <fmt/core.h>

#include <cctype>

#include "isa/gen/disassembler.h"

namespace genslc::driver {
namespace {

std::string with_label_prefix(std::string_view text, std::string_view prefix) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool starts_word = i == 0 || std::isspace(text[i - 1]);
    if (starts_word && text[i] == 'L' && i + 1 < text.size() && std::isdigit(text[i + 1])) {
      result += prefix;
    }
    result += text[i];
  }
  return result;
}

}  // namespace

std::string kernel_assembly(const isa::Target& target, const backend::CompiledStage& stage,
                            const backend::Kernel& kernel) {
  const std::string symbol = kernel_symbol(stage, kernel);
  return fmt::format(
      "// {}: {}\n{}:\n{}", target.description, summary(kernel.statistics), symbol,
      with_label_prefix(gen::disassemble(gen::decode(target, kernel.code)), symbol + "_"));
}

std::string object_assembly(const Object& object) {
  std::string text;
  for (const backend::CompiledStage& stage : object.stages) {
    for (const backend::Kernel& kernel : stage.kernels) {
      if (!text.empty()) text += '\n';
      text += kernel_assembly(*object.target, stage, kernel);
    }
  }
  return text;
}

std::string summary(const isa::Statistics& s) {
  return fmt::format("{} instructions, {} sends, {} loops, {} cycles, {}:{} spills:fills, {} bytes",
                     s.instructions, s.sends, s.loops, s.cycles, s.spills, s.fills, s.code_bytes);
}

}  // namespace genslc::driver
