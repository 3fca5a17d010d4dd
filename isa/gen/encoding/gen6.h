// Sandy Bridge drops the mask stack and the implied move, and adds three-source instructions and
// `math`. The sources are those named in layout.h.
#pragma once

#include "isa/gen/encoding/gen4.h"

namespace genslc::gen {

// clang-format off
inline constexpr std::initializer_list<uint64_t> gen6_compact_sources = {
  0x000, 0x588, 0x468, 0x228, 0x690, 0x120, 0x46c, 0x570, 0x678, 0x328, 0x58c,
  0x220, 0x58a, 0x002, 0x550, 0x568, 0xf4c, 0xf2c, 0x670, 0x589, 0x558, 0x348,
  0x42c, 0x400, 0x370, 0x310, 0x300, 0x46a, 0x378, 0x070, 0x320, 0x350};

inline constexpr Layout gen6_layout = [] {
  Layout layout = gen5_layout;
  layout.control.accumulator_or_branch_control = {28, 28};
  layout.uip = {127, 112};
  layout.send.unit = {27, 24};
  layout.older = {
    .jumps = Jumps::bare_if, .jump_bytes = compact_bytes, .joining_jip = {63, 48},
    .quarter = {13, 12}, .three_source_flag = {33, 33}, .three_source_to_mrf = {32, 32}};
  layout.align16_three_source = {
    .dst_reg = {63, 56}, .dst_dword = {55, 53}, .write_mask = {52, 49},
    .src = {
      {.negate = {37, 37}, .absolute = {36, 36}, .reg = {83, 76}, .word = {{{75, 73}}},
       .replicate = {64, 64}, .swizzle = {72, 65}},
      {.negate = {39, 39}, .absolute = {38, 38}, .reg = {104, 97}, .word = {{{96, 94}}},
       .replicate = {85, 85}, .swizzle = {93, 86}},
      {.negate = {41, 41}, .absolute = {40, 40}, .reg = {125, 118}, .word = {{{117, 115}}},
       .replicate = {106, 106}, .swizzle = {114, 107}}}};

  layout.opcodes = layout.opcodes.without_code(older_code::iff).without({Opcode::do_}).with(
    {{Opcode::sendc, 50}, {Opcode::math, 56}, {Opcode::mad, 91}, {Opcode::lrp, 92}});
  layout.immediate_types = layout.immediate_types.with({{Type::uv, 4}});

  Layout::Compact& compact = layout.compact;
  compact.refuses_immediates = false;
  compact.control = {compact.control.index, compact.control.native, {
    0x00000, 0x08000, 0x06000, 0x00100, 0x02000, 0x01100, 0x00102, 0x00002,
    0x08100, 0x0a000, 0x16000, 0x04000, 0x1a000, 0x18000, 0x09100, 0x08008,
    0x08004, 0x00008, 0x00004, 0x07100, 0x01102, 0x06100, 0x06001, 0x04001,
    0x06002, 0x06005, 0x06009, 0x06010, 0x06003, 0x06004, 0x06108, 0x04009}};
  compact.types = {compact.types.index, compact.types.native, {
    0x09c00, 0x08c20, 0x09c01, 0x08060, 0x0ad29, 0x081ad, 0x0c62c, 0x0bdad,
    0x081ec, 0x08061, 0x08ca5, 0x08041, 0x08231, 0x08229, 0x08020, 0x08232,
    0x0a529, 0x0b4a5, 0x081a5, 0x0c629, 0x0b62c, 0x0b5a5, 0x0bda5, 0x0f7bd,
    0x0f7bc, 0x0f7bd, 0x0f79d, 0x0f7be, 0x08021, 0x08022, 0x09fdd, 0x083be}};
  compact.subregs = {compact.subregs.index, compact.subregs.native, {
    0x0000, 0x0004, 0x0180, 0x7000, 0x3c08, 0x0400, 0x0010, 0x0c0c,
    0x1000, 0x0200, 0x0294, 0x0056, 0x2000, 0x6000, 0x0800, 0x0080,
    0x0008, 0x4000, 0x0280, 0x1400, 0x1800, 0x0054, 0x5a94, 0x2800,
    0x008f, 0x3000, 0x7c00, 0x5000, 0x000f, 0x088f, 0x108f, 0x0c00}};
  compact.src0 = {compact.src0.index, compact.src0.native, gen6_compact_sources};
  compact.src1 = {compact.src1.index, compact.src1.native, gen6_compact_sources};
  return layout;
}();
// clang-format on

}  // namespace genslc::gen
