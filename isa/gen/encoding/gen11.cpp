// Ice Lake keeps Broadwell's fields, except for its type codes and its three-source instructions.
// The sources are those named in layout.h.
#include "isa/gen/encoding/gen8.h"
#include "isa/gen/encoding/layout_codec.h"

namespace genslc::gen {
namespace {

// clang-format off
constexpr Layout gen11_layout = [] {
  Layout layout = gen8_layout;
  layout.control.align16 = {};
  layout.align1_three_source = {
    .is_float = {35, 35}, .dst_is_accumulator = {36, 36}, .dst_type = {48, 46},
    .dst_reg = {63, 56}, .dst_qword = {55, 54}, .dst_stride = {49, 49},
    .src = {
      {.is_immediate = {43, 43}, .immediate = {82, 67}, .type = {66, 64}, .negate = {38, 38},
       .absolute = {37, 37}, .reg = {83, 76}, .subreg = {75, 71}, .horizontal = {70, 69},
       .vertical = {{{68, 67}}}},
      {.is_accumulator = {44, 44}, .type = {87, 85}, .negate = {40, 40}, .absolute = {39, 39},
       .reg = {104, 97}, .subreg = {96, 92}, .horizontal = {91, 90}, .vertical = {{{89, 88}}}},
      {.is_immediate = {45, 45}, .immediate = {124, 109}, .type = {108, 106}, .negate = {42, 42},
       .absolute = {41, 41}, .reg = {125, 118}, .subreg = {117, 113}, .horizontal = {112, 111}}},
    .vertical_strides = {0, 2, 4, 8}};

  layout.opcodes = layout.opcodes.with({{Opcode::ror, 14}, {Opcode::rol, 15}}).without(
    {Opcode::dp4, Opcode::dph, Opcode::dp3, Opcode::dp2, Opcode::line, Opcode::pln, Opcode::lrp});
  layout.register_types = {
    {Type::ud, 0}, {Type::d, 1}, {Type::uw, 2}, {Type::w, 3}, {Type::ub, 4}, {Type::b, 5},
    {Type::hf, 8}, {Type::f, 9}};
  layout.immediate_types = {
    {Type::ud, 0}, {Type::d, 1}, {Type::uw, 2}, {Type::w, 3}, {Type::uv, 4}, {Type::v, 5},
    {Type::hf, 8}, {Type::f, 9}, {Type::vf, 11}};
  layout.three_source_types = layout.register_types;

  layout.compact.types = {layout.compact.types.index, layout.compact.types.native, {
    0x40001, 0x40040, 0x40041, 0x400c1, 0x40165, 0x40be5, 0x40941, 0x40945,
    0x40965, 0x41041, 0x43040, 0x43041, 0x45145, 0x47144, 0x47145, 0x64965,
    0x65925, 0x65964, 0x65965, 0x67964, 0x0040c, 0x40065, 0x40145, 0x41040,
    0x45144, 0x47104, 0x49209, 0x6f965, 0x67965, 0x4f34c, 0x49248, 0x4b248}};
  return layout;
}();
// clang-format on

}  // namespace

const Codec& gen11_codec() { return codec_for<gen11_layout>(); }

}  // namespace genslc::gen
