#include "isa/i915/disassembler.h"

#include <fmt/core.h>

namespace genslc::i915 {
namespace {

constexpr std::string_view channel_names = "xyzw01";

std::string mask_text(uint8_t mask) {
  std::string text = ".";
  for (unsigned channel = 0; channel < 4; ++channel) {
    if ((mask >> channel & 1) != 0) text += channel_names[channel];
  }
  return text;
}

std::string source_text(const Source& source) {
  std::string swizzle;
  for (unsigned channel = 0; channel < 4; ++channel) {
    if ((source.negated >> channel & 1) != 0) swizzle += '-';
    swizzle += channel_names[static_cast<size_t>(source.selects[channel])];
  }
  return to_string(source.reg) + (swizzle == "xyzw" ? "" : "." + swizzle);
}

std::string operands_text(const Instruction& instruction) {
  std::string text = to_string(instruction.destination);
  if (instruction.opcode == Opcode::dcl) {
    constexpr const char* kinds[] = {" 2D", " CUBE", " 3D"};
    return text + (instruction.destination.file == File::sampler
                       ? kinds[static_cast<size_t>(instruction.sampler_kind)]
                       : mask_text(instruction.mask));
  }
  if (instruction.opcode == Opcode::texkill) return source_text(instruction.sources[0]);
  if (instruction.mask != all_channels) text += mask_text(instruction.mask);
  if (instruction.saturate) text += ".sat";
  if (is_texture(instruction.opcode)) text += fmt::format(", S{}", instruction.sampler);
  for (unsigned i = 0; i < info(instruction.opcode).source_count; ++i)
    text += ", " + source_text(instruction.sources[i]);
  return text;
}

}  // namespace

std::string to_string(Register reg) {
  constexpr const char* files[] = {"R", "T", "C", "S", "oC", "oD", "U"};
  constexpr const char* special_inputs[] = {"DIFFUSE", "SPECULAR", "FOG"};
  if (reg.file == File::input && reg.number >= 8 && reg.number <= 10)
    return special_inputs[reg.number - 8];
  const bool is_output = reg.file == File::color || reg.file == File::depth;
  return files[static_cast<size_t>(reg.file)] + (is_output ? "" : std::to_string(reg.number));
}

std::string to_string(const Instruction& instruction) {
  if (instruction.opcode == Opcode::nop) return "NOP";
  return fmt::format("{} {}", info(instruction.opcode).name, operands_text(instruction));
}

std::string disassemble(const Program& program) {
  std::string text;
  for (const Instruction& instruction : program) text += to_string(instruction) + '\n';
  return text;
}

}  // namespace genslc::i915
