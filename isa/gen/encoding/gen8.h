// The position of each field on Broadwell, Skylake and Kaby Lake, as {high bit, low bit}. The
// sources are those named in layout.h.
#pragma once

#include "isa/gen/encoding/layout.h"

namespace genslc::gen {

inline constexpr std::initializer_list<uint64_t> gen8_compact_sources = {
    0x000, 0x002, 0x010, 0x012, 0x018, 0x020, 0x028, 0x048, 0x050, 0x070, 0x078,
    0x300, 0x302, 0x308, 0x310, 0x312, 0x320, 0x328, 0x338, 0x340, 0x342, 0x348,
    0x350, 0x360, 0x368, 0x370, 0x371, 0x378, 0x468, 0x469, 0x46a, 0x588};

// clang-format off
inline constexpr Layout gen8_layout = {
  .register_bytes = 32,
  .control = {
    .opcode = {6, 0}, .align16 = {8, 8}, .no_dependency_clear = {9, 9},
    .no_dependency_check = {10, 10}, .channel_group = {13, 11}, .atomic = {14, 14},
    .switch_thread = {15, 15}, .predicate = {19, 16}, .invert_predicate = {20, 20},
    .exec_size = {23, 21}, .condition_or_function = {27, 24},
    .accumulator_or_branch_control = {28, 28}, .compacted = {29, 29}, .saturate = {31, 31},
    .flag = {33, 32}, .no_mask = {34, 34}},

  .dst = {
    .file = {36, 35}, .type = {40, 37}, .indirect = {63, 63}, .reg = {60, 53}, .subreg = {52, 48},
    .horizontal = {62, 61}, .address_word = {60, 57}, .address_offset = {{{56, 48}, {47, 47}}},
    .align16_half = {52, 52}, .align16_channels = {{{51, 48}}}},
  .src = {
    {.file = {42, 41}, .type = {46, 43}, .indirect = {79, 79}, .negate = {78, 78},
     .absolute = {77, 77}, .reg = {76, 69}, .subreg = {68, 64}, .vertical = {88, 85},
     .width = {84, 82}, .horizontal = {81, 80}, .address_word = {76, 73},
     .address_offset = {{{72, 64}, {95, 95}}},
     .align16_half = {68, 68}, .align16_channels = {{{67, 64}, {83, 80}}}},
    {.file = {90, 89}, .type = {94, 91}, .indirect = {111, 111}, .negate = {110, 110},
     .absolute = {109, 109}, .reg = {108, 101}, .subreg = {100, 96}, .vertical = {120, 117},
     .width = {116, 114}, .horizontal = {113, 112}, .address_word = {108, 105},
     .address_offset = {{{104, 96}, {121, 121}}},
     .align16_half = {100, 100}, .align16_channels = {{{99, 96}, {115, 112}}}}},
  .immediate32 = {127, 96}, .immediate64 = {127, 64}, .jip = {127, 96}, .uip = {95, 64},
  .jmpi_origin = native_bytes,

  .align16_three_source = {
    .dst_type = {48, 46}, .dst_reg = {63, 56}, .dst_dword = {55, 53}, .write_mask = {52, 49},
    .src_type = {45, 43},
    .src = {
      {.negate = {38, 38}, .absolute = {37, 37}, .reg = {83, 76},
       .word = {{{84, 84}, {75, 73}}}, .replicate = {64, 64}, .swizzle = {72, 65}},
      {.is_half = {36, 36}, .negate = {40, 40}, .absolute = {39, 39}, .reg = {104, 97},
       .word = {{{105, 105}, {96, 94}}}, .replicate = {85, 85}, .swizzle = {93, 86}},
      {.is_half = {35, 35}, .negate = {42, 42}, .absolute = {41, 41}, .reg = {125, 118},
       .word = {{{126, 126}, {117, 115}}}, .replicate = {106, 106}, .swizzle = {114, 107}}}},

  .send = {
    .unit = {27, 24}, .descriptor = {{{126, 96}}}, .end_of_thread = {127, 127},
    .extended_high = {{{67, 64}, {83, 80}, {88, 85}, {94, 91}}},
    .split = {
      .dst_is_grf = {35, 35}, .dst_type = {40, 37}, .src1_is_grf = {36, 36}, .src1_reg = {51, 44},
      .second_length = {67, 64}, .extended_high = {{{95, 80}}}, .descriptor_in_register = {77, 77},
      .extended_in_register = {61, 61}, .extended_address = {82, 80}}},

  .opcodes = {
    {Opcode::illegal, 0}, {Opcode::mov, 1},     {Opcode::sel, 2},     {Opcode::not_, 4},
    {Opcode::and_, 5},    {Opcode::or_, 6},     {Opcode::xor_, 7},    {Opcode::shr, 8},
    {Opcode::shl, 9},     {Opcode::asr, 12},    {Opcode::cmp, 16},    {Opcode::cmpn, 17},
    {Opcode::csel, 18},   {Opcode::bfrev, 23},  {Opcode::bfe, 24},    {Opcode::bfi1, 25},
    {Opcode::bfi2, 26},   {Opcode::jmpi, 32},   {Opcode::if_, 34},    {Opcode::else_, 36},
    {Opcode::endif, 37},  {Opcode::while_, 39}, {Opcode::break_, 40}, {Opcode::cont, 41},
    {Opcode::halt, 42},   {Opcode::wait, 48},   {Opcode::send, 49},   {Opcode::sendc, 50},
    {Opcode::sends, 51},  {Opcode::sendsc, 52}, {Opcode::math, 56},   {Opcode::add, 64},
    {Opcode::mul, 65},    {Opcode::avg, 66},    {Opcode::frc, 67},    {Opcode::rndu, 68},
    {Opcode::rndd, 69},   {Opcode::rnde, 70},   {Opcode::rndz, 71},   {Opcode::mac, 72},
    {Opcode::mach, 73},   {Opcode::lzd, 74},    {Opcode::fbh, 75},    {Opcode::fbl, 76},
    {Opcode::cbit, 77},   {Opcode::addc, 78},   {Opcode::subb, 79},   {Opcode::dp4, 84},
    {Opcode::dph, 85},    {Opcode::dp3, 86},    {Opcode::dp2, 87},    {Opcode::line, 89},
    {Opcode::pln, 90},    {Opcode::mad, 91},    {Opcode::lrp, 92},    {Opcode::nop, 126}},
  .files = {{File::arf, 0}, {File::grf, 1}, {File::immediate, 3}},
  .register_types = {
    {Type::ud, 0}, {Type::d, 1}, {Type::uw, 2}, {Type::w, 3}, {Type::ub, 4}, {Type::b, 5},
    {Type::df, 6}, {Type::f, 7}, {Type::uq, 8}, {Type::q, 9}, {Type::hf, 10}},
  .immediate_types = {
    {Type::ud, 0}, {Type::d, 1}, {Type::uw, 2}, {Type::w, 3}, {Type::uv, 4}, {Type::vf, 5},
    {Type::v, 6}, {Type::f, 7}, {Type::uq, 8}, {Type::q, 9}, {Type::df, 10}, {Type::hf, 11}},
  .three_source_types = {{Type::f, 0}, {Type::d, 1}, {Type::ud, 2}, {Type::df, 3}, {Type::hf, 4}},

  .compact = {
    .moved = {{{6, 0}, {6, 0}}, {{23, 23}, {28, 28}}, {{27, 24}, {27, 24}}, {{47, 40}, {60, 53}},
              {{55, 48}, {76, 69}}},
    .src1_reg = {{63, 56}, {108, 101}},
    .unrepresented = {{{11, 11}, {47, 47}, {95, 95}}},
    .immediate = {{{63, 56}, {39, 35}}},
    .control = {{12, 8}, {{{8, 8}, {34, 34}, {10, 9}, {23, 12}, {33, 31}}}, {
      0x00002, 0x04000, 0x04001, 0x04002, 0x04003, 0x04004, 0x04005, 0x04007,
      0x04008, 0x04009, 0x0400d, 0x06000, 0x06001, 0x06002, 0x06003, 0x06004,
      0x06005, 0x06007, 0x06009, 0x0600d, 0x06010, 0x06100, 0x08000, 0x08002,
      0x08004, 0x08100, 0x16000, 0x16010, 0x18000, 0x18100, 0x28000, 0x28100}},
    .types = {{17, 13}, {{{46, 35}, {94, 89}, {63, 61}}}, {
      0x40001, 0x40040, 0x40041, 0x400c1, 0x4015d, 0x405dd, 0x40741, 0x40745,
      0x4075d, 0x41041, 0x43040, 0x43041, 0x45145, 0x47144, 0x47145, 0x5c75d,
      0x5d71d, 0x5d75c, 0x5d75d, 0x5f75c, 0x0040c, 0x4005d, 0x40145, 0x41040,
      0x45144, 0x47104, 0x49209, 0x5775d, 0x5f75d, 0x4f34c, 0x49248, 0x4b248}},
    .subregs = {{22, 18}, {{{52, 48}, {68, 64}, {100, 96}}}, {
      0x0000, 0x0001, 0x0008, 0x000f, 0x0010, 0x0080, 0x0100, 0x0180,
      0x0200, 0x0210, 0x0280, 0x1000, 0x1001, 0x1081, 0x1082, 0x1083,
      0x1084, 0x1087, 0x1088, 0x108e, 0x108f, 0x1180, 0x11e8, 0x2000,
      0x2180, 0x3000, 0x3c87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701c}},
    .src0 = {{34, 30}, {{{88, 77}}}, gen8_compact_sources},
    .src1 = {{39, 35}, {{{121, 109}}}, gen8_compact_sources}},

  .compact_three_source = {
    .moved = {{{6, 0}, {6, 0}}, {{18, 12}, {62, 56}}, {{28, 28}, {64, 64}}, {{31, 31}, {31, 31}},
              {{32, 32}, {85, 85}}, {{33, 33}, {106, 106}}, {{36, 34}, {75, 73}},
              {{39, 37}, {96, 94}}, {{42, 40}, {117, 115}}, {{49, 43}, {82, 76}},
              {{56, 50}, {103, 97}}, {{63, 57}, {124, 118}}},
    .unrepresented = {{{63, 63}}},
    .control = {{9, 8}, {{{28, 8}, {36, 32}}}, {0x806001, 0x006001, 0x008001, 0x008021}},
    .sources = {{11, 10}, {{{55, 37}, {72, 65}, {93, 86}, {114, 107}, {84, 83}, {105, 104},
                            {126, 125}}},
                {0x7272720f000, 0x7272720f002, 0x7272720f008, 0x7272720f020}}},
};
// clang-format on

}  // namespace genslc::gen
