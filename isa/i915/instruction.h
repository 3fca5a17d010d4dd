// The fragment programs of the i915 family: no branches, and every register is four floats.

#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace genslc::i915 {

// In the hardware's order.
// clang-format off
enum class Opcode : uint8_t {
  nop, add, mov, mul,
  mad,     // a * b + c
  dp2add,  // a.x * b.x + a.y * b.y + c.x
  dp3, dp4, frc,
  rcp, rsq, exp, log,  // Of one channel. RSQ and LOG take its absolute value.
  cmp,                 // a >= 0 ? b : c
  min, max, flr, mod, trc, sge, slt,
  texld,
  texldp,   // Divides the coordinate by its w.
  texldb,   // Has a bias in w.
  texkill,  // Discards the pixel if any channel is negative.
  dcl,
};

enum class File : uint8_t {
  temporary, input, constant, sampler, color,
  depth,        // In w.
  unpreserved,  // Temporaries that are lost when a phase ends.
};
// clang-format on

enum class Select : uint8_t { x, y, z, w, zero, one };
enum class SamplerKind : uint8_t { flat, cube, volume };

inline constexpr uint8_t all_channels = 0xF;

struct Register {
  File file = File::temporary;
  uint8_t number = 0;

  auto operator<=>(const Register&) const = default;
};

struct Source {
  Register reg;
  std::array<Select, 4> selects = {Select::x, Select::y, Select::z, Select::w};
  uint8_t negated = 0;  // A bit for each channel.

  bool operator==(const Source&) const = default;
};

// A texture instruction's coordinate is its first source, whole. A declaration's register is its
// destination.
struct Instruction {
  Opcode opcode = Opcode::nop;
  Register destination;
  uint8_t mask = all_channels;
  bool saturate = false;
  std::array<Source, 3> sources;
  uint8_t sampler = 0;
  SamplerKind sampler_kind = SamplerKind::flat;  // Of a declared sampler.

  bool operator==(const Instruction&) const = default;
};

// The declarations come first.
using Program = std::vector<Instruction>;

constexpr bool is_alu(Opcode opcode) { return opcode < Opcode::texld; }
constexpr bool is_texture(Opcode opcode) { return !is_alu(opcode) && opcode != Opcode::dcl; }
constexpr bool is_scalar(Opcode opcode) { return opcode >= Opcode::rcp && opcode <= Opcode::log; }

// The channels of its register that a source may need.
constexpr uint8_t channels_read(const Instruction& instruction, unsigned index) {
  if (is_texture(instruction.opcode)) return all_channels;
  unsigned lanes = is_scalar(instruction.opcode) ? 1 : instruction.mask;
  if (instruction.opcode == Opcode::dp2add) lanes = index == 2 ? 0x1 : 0x3;
  if (instruction.opcode == Opcode::dp3) lanes = 0x7;
  if (instruction.opcode == Opcode::dp4) lanes = 0xF;
  uint8_t channels = 0;
  for (unsigned lane = 0; lane < 4; ++lane) {
    const auto select = static_cast<unsigned>(instruction.sources[index].selects[lane]);
    channels |= (lanes >> lane & 1) << select;
  }
  return channels & all_channels;
}

struct OpcodeInfo {
  std::string_view name;
  unsigned source_count;
};

constexpr OpcodeInfo info(Opcode opcode) {
  constexpr OpcodeInfo table[] = {
      {"NOP", 0},     {"ADD", 2}, {"MOV", 1}, {"MUL", 2},   {"MAD", 3},    {"DP2ADD", 3},
      {"DP3", 2},     {"DP4", 2}, {"FRC", 1}, {"RCP", 1},   {"RSQ", 1},    {"EXP", 1},
      {"LOG", 1},     {"CMP", 3}, {"MIN", 2}, {"MAX", 2},   {"FLR", 1},    {"MOD", 1},
      {"TRC", 1},     {"SGE", 2}, {"SLT", 2}, {"TEXLD", 1}, {"TEXLDP", 1}, {"TEXLDB", 1},
      {"TEXKILL", 1}, {"DCL", 0}};
  return table[static_cast<unsigned>(opcode)];
}

}  // namespace genslc::i915
