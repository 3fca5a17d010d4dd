// Ivy Bridge and Haswell drop the message registers, and add f1, doubles and bit-field
// instructions. `jmpi` is left out, because the two count its distance in different units and
// nothing needs it. The sources are those named in layout.h.
#include "isa/gen/encoding/gen6.h"
#include "isa/gen/encoding/gen8.h"

namespace genslc::gen {
namespace {

// clang-format off
constexpr Layout gen7_layout = [] {
  Layout layout = gen6_layout;
  layout.control.flag = {90, 89};
  layout.immediate64 = {127, 64};
  layout.older = {
    .jumps = Jumps::bare_else, .jump_bytes = compact_bytes, .quarter = {13, 12}, .nibble = {47, 47},
    .three_source_flag = {34, 33}};
  layout.align16_three_source.dst_type = {45, 44};
  layout.align16_three_source.src_type = {43, 42};

  layout.opcodes = layout.opcodes.without({Opcode::jmpi}).with({
    {Opcode::dim, 10}, {Opcode::f32to16, 19}, {Opcode::f16to32, 20}, {Opcode::bfrev, 23},
    {Opcode::bfe, 24}, {Opcode::bfi1, 25},    {Opcode::bfi2, 26},    {Opcode::fbh, 75},
    {Opcode::fbl, 76}, {Opcode::cbit, 77},    {Opcode::addc, 78},    {Opcode::subb, 79}});
  layout.files = layout.files.without({File::mrf});
  layout.register_types = layout.register_types.with({{Type::df, 6}});
  layout.three_source_types = gen8_layout.three_source_types.without({Type::hf});

  Layout::Compact& compact = layout.compact;
  compact.moved[5] = {};
  compact.unrepresented = {{{47, 47}, {95, 91}}};
  compact.control = gen8_layout.compact.control;
  compact.control.native = {{{23, 8}, {31, 31}, {90, 89}}};
  compact.types = {compact.types.index, compact.types.native, {
    0x08001, 0x08020, 0x08021, 0x08061, 0x080bd, 0x082fd, 0x083a1, 0x083a5,
    0x083bd, 0x08421, 0x08c20, 0x08c21, 0x094a5, 0x09ca4, 0x09ca5, 0x0f3bd,
    0x0f79d, 0x0f7bc, 0x0f7bd, 0x0ffbc, 0x0020c, 0x0803d, 0x080a5, 0x08420,
    0x094a4, 0x09c84, 0x0a509, 0x0dfbd, 0x0ffbd, 0x0bdac, 0x0a528, 0x0ad28}};
  compact.subregs = {compact.subregs.index, compact.subregs.native, {
    0x0000, 0x0001, 0x0008, 0x000f, 0x0010, 0x0080, 0x0100, 0x0180,
    0x0200, 0x0210, 0x0500, 0x1000, 0x1001, 0x1081, 0x1082, 0x1083,
    0x1084, 0x1087, 0x1088, 0x108e, 0x108f, 0x1180, 0x11e8, 0x2000,
    0x2180, 0x3000, 0x3c87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701c}};
  compact.src0 = {compact.src0.index, compact.src0.native, gen8_compact_sources};
  compact.src1 = {compact.src1.index, compact.src1.native, gen8_compact_sources};
  return layout;
}();
// clang-format on

}  // namespace

const Codec& gen7_codec() { return codec_for<gen7_layout>(); }

}  // namespace genslc::gen
