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

// What executes an instruction. A scalar instruction reads one channel and replicates its result.
enum class Unit : uint8_t { vector_alu, scalar_alu, texture, declaration };

struct OpcodeInfo {
  std::string_view name;
  unsigned source_count;
  Unit unit;
  bool writes_destination;
};

// Indexed by the opcode's number.
// clang-format off
inline constexpr OpcodeInfo opcode_table[] = {
    {"NOP",     0, Unit::vector_alu,  false},
    {"ADD",     2, Unit::vector_alu,  true},
    {"MOV",     1, Unit::vector_alu,  true},
    {"MUL",     2, Unit::vector_alu,  true},
    {"MAD",     3, Unit::vector_alu,  true},
    {"DP2ADD",  3, Unit::vector_alu,  true},
    {"DP3",     2, Unit::vector_alu,  true},
    {"DP4",     2, Unit::vector_alu,  true},
    {"FRC",     1, Unit::vector_alu,  true},
    {"RCP",     1, Unit::scalar_alu,  true},
    {"RSQ",     1, Unit::scalar_alu,  true},
    {"EXP",     1, Unit::scalar_alu,  true},
    {"LOG",     1, Unit::scalar_alu,  true},
    {"CMP",     3, Unit::vector_alu,  true},
    {"MIN",     2, Unit::vector_alu,  true},
    {"MAX",     2, Unit::vector_alu,  true},
    {"FLR",     1, Unit::vector_alu,  true},
    {"MOD",     1, Unit::vector_alu,  true},
    {"TRC",     1, Unit::vector_alu,  true},
    {"SGE",     2, Unit::vector_alu,  true},
    {"SLT",     2, Unit::vector_alu,  true},
    {"TEXLD",   1, Unit::texture,     true},
    {"TEXLDP",  1, Unit::texture,     true},
    {"TEXLDB",  1, Unit::texture,     true},
    {"TEXKILL", 1, Unit::texture,     false},
    {"DCL",     0, Unit::declaration, false},
};
// clang-format on

constexpr const OpcodeInfo& info(Opcode opcode) {
  return opcode_table[static_cast<unsigned>(opcode)];
}
constexpr bool is_scalar(Opcode opcode) { return info(opcode).unit == Unit::scalar_alu; }
constexpr bool is_alu(Opcode opcode) {
  return info(opcode).unit == Unit::vector_alu || is_scalar(opcode);
}
constexpr bool is_texture(Opcode opcode) { return info(opcode).unit == Unit::texture; }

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

}  // namespace genslc::i915
