#include "backend/i915/color_sample.h"

#include <algorithm>

namespace genslc::backend::i915 {
namespace {

using namespace genslc::i915;

constexpr Register color{File::color};

bool copies_to_color(const Instruction& instruction) {
  const Source& source = instruction.sources[0];
  if (instruction.opcode != Opcode::mov || instruction.destination != color ||
      instruction.saturate || source.reg.file != File::temporary ||
      (source.negated & instruction.mask) != 0)
    return false;
  for (unsigned c = 0; c < 4; ++c) {
    if ((instruction.mask >> c & 1) != 0 && source.selects[c] != Select(c)) return false;
  }
  return true;
}

std::optional<Program> without_move(Program program, Program::difference_type position) {
  const auto move = program.begin() + position;
  const Register texel = move->sources[0].reg;
  const auto sample = std::prev(std::ranges::find(std::reverse_iterator(move), program.rend(),
                                                  texel, &Instruction::destination)
                                    .base());
  if (!is_texture(sample->opcode) ||
      std::ranges::count(program.begin(), sample, color, &Instruction::destination) != 0)
    return std::nullopt;

  sample->destination = color;
  // The channels that still hold the sample.
  uint8_t in_texel = all_channels, in_color = all_channels;
  for (auto at = sample + 1; at != program.end(); ++at) {
    if (at == move) continue;
    for (unsigned i = 0; i < info(at->opcode).source_count; ++i) {
      const uint8_t read = channels_read(*at, i);
      if (at->sources[i].reg != texel || (read & in_texel) == 0) continue;
      if (is_texture(at->opcode) || (read & ~(in_texel & in_color)) != 0) return std::nullopt;
      at->sources[i].reg = color;
    }
    if (at->destination == texel) in_texel &= ~at->mask;
    if (at->destination == color) in_color &= ~at->mask;
  }
  program.erase(move);
  return program;
}

}  // namespace

std::optional<Program> sample_into_color(const Program& program) {
  for (auto at = program.begin(); at != program.end(); ++at) {
    if (!copies_to_color(*at)) continue;
    if (auto shorter = without_move(program, at - program.begin())) return shorter;
  }
  return std::nullopt;
}

}  // namespace genslc::backend::i915
