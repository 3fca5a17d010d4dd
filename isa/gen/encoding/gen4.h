// The position of each field on GM45, as {high bit, low bit}. The layouts up to Haswell start from
// this one. The sources are those named in layout.h.
#pragma once

#include "isa/gen/encoding/layout_codec.h"
#include "isa/gen/encoding/older_decoder.h"
#include "isa/gen/encoding/older_encoder.h"

namespace genslc::gen {

// clang-format off
inline constexpr std::initializer_list<uint64_t> gen4_compact_sources = {
  0x000, 0x468, 0x588, 0x690, 0x348, 0x58a, 0x570, 0x678, 0x228, 0x028, 0x450,
  0xf6c, 0x58c, 0x46c, 0x694, 0x44c, 0x328, 0x002, 0xf4c, 0x668, 0x548, 0x004,
  0x02c, 0x46a, 0x038, 0x558, 0x120, 0x580, 0x404, 0x438, 0x160, 0xf74};

inline constexpr Layout gen4_5_layout = {
  .register_bytes = 32,
  .control = {
    .opcode = {6, 0}, .align16 = {8, 8}, .no_dependency_clear = {10, 10},
    .no_dependency_check = {11, 11}, .atomic = {14, 14}, .switch_thread = {15, 15},
    .predicate = {19, 16}, .invert_predicate = {20, 20}, .exec_size = {23, 21},
    .condition_or_function = {27, 24}, .compacted = {29, 29}, .saturate = {31, 31},
    .flag = {89, 89}, .no_mask = {9, 9}},

  .dst = {
    .file = {33, 32}, .type = {36, 34}, .indirect = {63, 63}, .reg = {60, 53}, .subreg = {52, 48},
    .horizontal = {62, 61}, .address_word = {60, 58}, .address_offset = {{{57, 48}}},
    .align16_half = {52, 52}, .align16_channels = {{{51, 48}}}},
  .src = {
    {.file = {38, 37}, .type = {41, 39}, .indirect = {79, 79}, .negate = {78, 78},
     .absolute = {77, 77}, .reg = {76, 69}, .subreg = {68, 64}, .vertical = {88, 85},
     .width = {84, 82}, .horizontal = {81, 80}, .address_word = {76, 74},
     .address_offset = {{{73, 64}}},
     .align16_half = {68, 68}, .align16_channels = {{{67, 64}, {83, 80}}}},
    {.file = {43, 42}, .type = {46, 44}, .indirect = {111, 111}, .negate = {110, 110},
     .absolute = {109, 109}, .reg = {108, 101}, .subreg = {100, 96}, .vertical = {120, 117},
     .width = {116, 114}, .horizontal = {113, 112}, .address_word = {108, 106},
     .address_offset = {{{105, 96}}},
     .align16_half = {100, 100}, .align16_channels = {{{99, 96}, {115, 112}}}}},
  .immediate32 = {127, 96}, .jip = {111, 96},

  .send = {.unit = {123, 120}, .descriptor = {{{111, 96}}}, .end_of_thread = {127, 127}},

  .older = {
    .jumps = Jumps::mask_stack, .jump_bytes = native_bytes, .pops = {115, 112}, .quarter = {13, 12},
    .marks_compression = true, .aligns_full_size = true, .base_mrf = {27, 24},
    .length = {119, 116}, .response_length = {115, 112}},

  .opcodes = {
    {Opcode::if_, older_code::iff}, {Opcode::nop, older_code::padding}, {Opcode::sendc, 49},
    {Opcode::illegal, 0}, {Opcode::mov, 1},    {Opcode::sel, 2},     {Opcode::not_, 4},
    {Opcode::and_, 5},    {Opcode::or_, 6},    {Opcode::xor_, 7},    {Opcode::shr, 8},
    {Opcode::shl, 9},     {Opcode::asr, 12},   {Opcode::cmp, 16},    {Opcode::cmpn, 17},
    {Opcode::jmpi, 32},   {Opcode::if_, 34},   {Opcode::else_, 36},  {Opcode::endif, 37},
    {Opcode::do_, 38},    {Opcode::while_, 39}, {Opcode::break_, 40}, {Opcode::cont, 41},
    {Opcode::halt, 42},   {Opcode::wait, 48},  {Opcode::send, 49},   {Opcode::add, 64},
    {Opcode::mul, 65},    {Opcode::avg, 66},   {Opcode::frc, 67},    {Opcode::rndu, 68},
    {Opcode::rndd, 69},   {Opcode::rnde, 70},  {Opcode::rndz, 71},   {Opcode::mac, 72},
    {Opcode::mach, 73},   {Opcode::lzd, 74},   {Opcode::dp4, 84},    {Opcode::dph, 85},
    {Opcode::dp3, 86},    {Opcode::dp2, 87},   {Opcode::line, 89},   {Opcode::pln, 90},
    {Opcode::nop, 126}},
  .files = {{File::arf, 0}, {File::grf, 1}, {File::mrf, 2}, {File::immediate, 3}},
  .register_types = {
    {Type::ud, 0}, {Type::d, 1}, {Type::uw, 2}, {Type::w, 3}, {Type::ub, 4}, {Type::b, 5},
    {Type::f, 7}},
  .immediate_types = {
    {Type::ud, 0}, {Type::d, 1}, {Type::uw, 2}, {Type::w, 3}, {Type::vf, 5}, {Type::v, 6},
    {Type::f, 7}},
  .three_source_types = {{Type::f, 0}},

  .compact = {
    .moved = {{{6, 0}, {6, 0}}, {{23, 23}, {28, 28}}, {{27, 24}, {27, 24}}, {{47, 40}, {60, 53}},
              {{55, 48}, {76, 69}}, {{28, 28}, {89, 89}}},
    .src1_reg = {{63, 56}, {108, 101}},
    .unrepresented = {{{47, 47}, {95, 90}}},
    .immediate = {{{63, 56}, {39, 35}}},
    .refuses_immediates = true,
    .control = {{12, 8}, {{{23, 8}, {31, 31}}}, {
      0x00000, 0x08000, 0x06000, 0x00002, 0x04000, 0x02000, 0x08020, 0x08100,
      0x0a020, 0x00102, 0x18000, 0x01102, 0x09100, 0x00100, 0x18020, 0x01100,
      0x16000, 0x1a020, 0x06100, 0x04100, 0x08008, 0x08004, 0x07800, 0x05600,
      0x06010, 0x02100, 0x08024, 0x08028, 0x06006, 0x0000a, 0x0a028, 0x0a024}},
    .types = {{17, 13}, {{{46, 32}, {63, 61}}}, {
      0x08021, 0x0b5ad, 0x08231, 0x0f7bd, 0x0b5ac, 0x081ad, 0x08020, 0x145b1,
      0x0c62d, 0x08022, 0x08236, 0x10231, 0x08232, 0x18232, 0x0f7bc, 0x08128,
      0x14631, 0x0a529, 0x08229, 0x10236, 0x28231, 0x0b62d, 0x08109, 0x0b62c,
      0x34631, 0x083bd, 0x30231, 0x1812a, 0x28229, 0x0b58c, 0x081a1, 0x0a508}},
    .subregs = {{22, 18}, {{{52, 48}, {68, 64}, {100, 96}}}, {
      0x0000, 0x0080, 0x0200, 0x0800, 0x0020, 0x4000, 0x0010, 0x1800,
      0x1400, 0x0100, 0x1000, 0x0008, 0x0040, 0x0001, 0x0400, 0x00a0,
      0x0007, 0x0220, 0x3000, 0x0180, 0x0002, 0x0004, 0x0060, 0x0802,
      0x1cc6, 0x1d08, 0x0cc6, 0x0218, 0x0c84, 0x1806, 0x0086, 0x0230}},
    .src0 = {{34, 30}, {{{88, 77}}}, gen4_compact_sources},
    .src1 = {{39, 35}, {{{120, 109}}}, gen4_compact_sources}},
};

// Iron Lake has room for a longer descriptor, and counts jumps in units of a compacted instruction.
inline constexpr Layout gen5_layout = [] {
  Layout layout = gen4_5_layout;
  layout.send = {.unit = {95, 92}, .descriptor = {{{124, 96}}}, .end_of_thread = {127, 127}};
  layout.older.length = layout.older.response_length = {};
  layout.older.jump_bytes = compact_bytes;
  layout.older.aligns_full_size = false;
  layout.opcodes = layout.opcodes.without_code(older_code::padding);
  return layout;
}();
// clang-format on

}  // namespace genslc::gen
