// The position of each field on Tiger Lake, as {high bit, low bit}. The sources are those named in
// layout.h.
#include "isa/gen/encoding/layout_codec.h"

namespace genslc::gen {
namespace {

// clang-format off
constexpr Codes<Type> gen12_register_types = {
  {Type::ub, 0}, {Type::uw, 1}, {Type::ud, 2}, {Type::b, 4}, {Type::w, 5}, {Type::d, 6},
  {Type::hf, 9}, {Type::f, 10}};

constexpr Layout gen12_layout = {
  .register_bytes = 32,
  .control = {
    .opcode = {6, 0}, .channel_group = {21, 19}, .atomic = {32, 32}, .predicate = {27, 24},
    .invert_predicate = {28, 28}, .exec_size = {18, 16}, .condition_or_function = {95, 92},
    .accumulator_or_branch_control = {33, 33}, .compacted = {29, 29}, .saturate = {34, 34},
    .flag = {23, 22}, .no_mask = {31, 31}, .dependencies = {15, 8}},

  .dst = {
    .file = {50, 50}, .type = {39, 36}, .indirect = {35, 35}, .reg = {63, 56}, .subreg = {55, 51},
    .horizontal = {49, 48}, .address_word = {63, 60}, .address_offset = {{{59, 50}}}},
  .src = {
    {.file = {66, 66}, .is_immediate = {46, 46}, .type = {43, 40}, .indirect = {80, 80},
     .negate = {45, 45}, .absolute = {44, 44}, .reg = {79, 72}, .subreg = {71, 67},
     .vertical = {87, 84}, .width = {83, 81}, .horizontal = {65, 64}, .address_word = {79, 76},
     .address_offset = {{{75, 66}}}},
    {.file = {98, 98}, .is_immediate = {47, 47}, .type = {91, 88}, .indirect = {112, 112},
     .negate = {121, 121}, .absolute = {120, 120}, .reg = {111, 104}, .subreg = {103, 99},
     .vertical = {119, 116}, .width = {115, 113}, .horizontal = {97, 96},
     .address_word = {111, 108}, .address_offset = {{{107, 98}}}}},
  .immediate32 = {127, 96}, .jip = {127, 96}, .uip = {95, 64},

  .align1_three_source = {
    .is_float = {39, 39}, .dst_is_grf = {50, 50}, .dst_type = {38, 36}, .dst_reg = {63, 56},
    .dst_qword = {55, 54}, .dst_stride = {48, 48},
    .src = {
      {.is_grf = {66, 66}, .is_immediate = {46, 46}, .immediate = {79, 64}, .type = {42, 40},
       .negate = {45, 45}, .absolute = {44, 44}, .reg = {79, 72}, .subreg = {71, 67},
       .horizontal = {65, 64}, .vertical = {{{35, 35}, {43, 43}}}},
      {.is_grf = {98, 98}, .type = {90, 88}, .negate = {87, 87}, .absolute = {86, 86},
       .reg = {111, 104}, .subreg = {103, 99}, .horizontal = {97, 96},
       .vertical = {{{83, 83}, {91, 91}}}},
      {.is_grf = {114, 114}, .is_immediate = {47, 47}, .immediate = {127, 112}, .type = {82, 80},
       .negate = {85, 85}, .absolute = {84, 84}, .reg = {127, 120}, .subreg = {119, 115},
       .horizontal = {113, 112}}},
    .vertical_strides = {0, 1, 4, 8}},

  .send = {
    .is_always_split = true, .unit = {95, 92},
    .descriptor = {{{91, 81}, {121, 113}, {55, 51}, {71, 67}, {123, 122}}},
    .end_of_thread = {34, 34},
    .split = {
      .dst_is_grf = {50, 50}, .src0_is_grf = {66, 66}, .src1_is_grf = {98, 98},
      .src1_reg = {111, 104}, .second_length = {103, 99}, .extended_low = {39, 36},
      .extended_high = {{{47, 40}, {65, 64}, {97, 96}, {127, 124}}},
      .descriptor_in_register = {48, 48}, .extended_in_register = {49, 49},
      .extended_address = {42, 40}}},

  .opcodes = {
    {Opcode::illegal, 0}, {Opcode::wait, 1},    {Opcode::sync, 1},    {Opcode::jmpi, 32},
    {Opcode::if_, 34},    {Opcode::else_, 36},  {Opcode::endif, 37},  {Opcode::while_, 39},
    {Opcode::break_, 40}, {Opcode::cont, 41},   {Opcode::halt, 42},   {Opcode::sends, 49},
    {Opcode::send, 49},   {Opcode::sendsc, 50}, {Opcode::sendc, 50},  {Opcode::math, 56},
    {Opcode::add, 64},    {Opcode::mul, 65},    {Opcode::avg, 66},    {Opcode::frc, 67},
    {Opcode::rndu, 68},   {Opcode::rndd, 69},   {Opcode::rnde, 70},   {Opcode::rndz, 71},
    {Opcode::mac, 72},    {Opcode::mach, 73},   {Opcode::lzd, 74},    {Opcode::fbh, 75},
    {Opcode::fbl, 76},    {Opcode::cbit, 77},   {Opcode::addc, 78},   {Opcode::subb, 79},
    {Opcode::mad, 91},    {Opcode::nop, 96},    {Opcode::mov, 97},    {Opcode::sel, 98},
    {Opcode::not_, 100},  {Opcode::and_, 101},  {Opcode::or_, 102},   {Opcode::xor_, 103},
    {Opcode::shr, 104},   {Opcode::shl, 105},   {Opcode::asr, 108},   {Opcode::ror, 110},
    {Opcode::rol, 111},   {Opcode::cmp, 112},   {Opcode::cmpn, 113},  {Opcode::csel, 114},
    {Opcode::bfrev, 119}, {Opcode::bfe, 120},   {Opcode::bfi1, 121},  {Opcode::bfi2, 122},
    {Opcode::dp4a, 88}},
  .files = {{File::arf, 0}, {File::grf, 1}},
  .register_types = gen12_register_types,
  .immediate_types = gen12_register_types.without({Type::ub, Type::b})
                         .with({{Type::uv, 0}, {Type::v, 4}, {Type::vf, 8}}),
  .three_source_types = gen12_register_types,

  .compact = {
    .moved = {{{6, 0}, {6, 0}}, {{15, 8}, {15, 8}}, {{23, 16}, {63, 56}}, {{47, 40}, {79, 72}}},
    .src1_reg = {{63, 56}, {111, 104}},
    .immediate = {{{63, 52}}},
    .refuses_math = true, .immediate_follows_type = true,
    .control = {{28, 24}, {{{28, 16}, {34, 31}, {95, 92}}}, {
      0x000004, 0x000003, 0x002000, 0x002004, 0x002003, 0x080004, 0x000024, 0x0a0004,
      0x000000, 0x010004, 0x000013, 0x060004, 0x020004, 0x022004, 0x040004, 0x000104,
      0x0a0003, 0x000184, 0x002001, 0x000144, 0x0001c4, 0x082004, 0x000023, 0x000033,
      0x0a2004, 0x080003, 0x022000, 0x010003, 0x0a0084, 0x020003, 0x008003, 0x002024}},
    .types = {{34, 30}, {{{43, 35}, {50, 46}, {66, 66}, {91, 88}, {98, 98}}}, {
      0xd6954, 0x06954, 0x02b54, 0x56d54, 0xd4954, 0xd2954, 0x54d54, 0x00800,
      0xd0954, 0x2eccc, 0xb68cc, 0x52d54, 0x96844, 0x50d54, 0x36ccc, 0x16c44,
      0x07154, 0x2cccc, 0x00822, 0x02844, 0x26c2a, 0x0ec22, 0x97044, 0x0694c,
      0x8c8cc, 0x06854, 0x2ec4c, 0x02822, 0x06834, 0x06814, 0x068d4, 0x02954}},
    .subregs = {{39, 35}, {{{55, 51}, {71, 67}, {103, 99}}}, {
      0x0000, 0x4000, 0x1000, 0x3000, 0x0080, 0x2000, 0x5000, 0x0008,
      0x0100, 0x6000, 0x7000, 0x0200, 0x0004, 0x0300, 0x0280, 0x0180,
      0x0380, 0x001c, 0x0010, 0x000c, 0x0018, 0x0014, 0x0002, 0x0140,
      0x0040, 0x0084, 0x005c, 0x0042, 0x018c, 0x0020, 0x0060, 0x6300}},
    .src0 = {{51, 48}, {{{45, 44}, {65, 64}, {87, 80}}}, {
      0x464, 0x000, 0x466, 0x465, 0x002, 0x200, 0x240, 0x340,
      0x224, 0x300, 0x226, 0x344, 0x467, 0x100, 0x001, 0xf10}},
    .src1 = {{55, 52}, {{{97, 96}, {121, 112}}}, {
      0x119, 0x000, 0x919, 0x800, 0x519, 0x8d0, 0x080, 0x089,
      0x889, 0x0d0, 0x0d1, 0x0c0, 0xd19, 0x400, 0xc00, 0x8d1}}},

  .compact_three_source = {
    .moved = {{{6, 0}, {6, 0}}, {{15, 8}, {15, 8}}, {{23, 16}, {63, 56}}, {{47, 40}, {79, 72}},
              {{55, 48}, {127, 120}}, {{63, 56}, {111, 104}}},
    .control = {{28, 24}, {{{28, 16}, {34, 31}, {42, 36}, {48, 48}, {50, 50}, {82, 80}, {90, 88},
                            {95, 92}}}, {
      0x04a540004, 0x04a540003, 0x048540003, 0x04a542003, 0x048542003, 0x048540013,
      0x04a540013, 0x048542013, 0x04a542013, 0x04a542004, 0x048540004, 0x04a550004,
      0x04a540024, 0x048542004, 0x04a542000, 0x04a550003, 0x048542033, 0x048542023,
      0x04a542033, 0x04a542023, 0x048540023, 0x048540033, 0x04a540023, 0x04a540033,
      0x048550004, 0x04a552004, 0x04a542024, 0x04a442000, 0x048540024, 0x04a550024,
      0x04a542002, 0x048550003}},
    .sources = {{34, 30}, {{{35, 35}, {47, 43}, {66, 64}, {87, 83}, {91, 91}, {98, 96},
                            {114, 112}}}, {
      0x12c300, 0x12c242, 0x16c343, 0x12c343, 0x160143, 0x16c34b, 0x14c343, 0x10c300,
      0x16c300, 0x16cb43, 0x16e343, 0x160100, 0x10c343, 0x12e300, 0x12e343, 0x12c34b,
      0x120143, 0x12c308, 0x120100, 0x16e300, 0x12cb00, 0x14c300, 0x12cb43, 0x16cb4b,
      0x14c34b, 0x16e34b, 0x162143, 0x160943, 0x16c308, 0x16cb00, 0x120943, 0x14cb43}},
    .subregs = {{39, 35}, {{{55, 51}, {71, 67}, {103, 99}, {119, 115}}}, {
      0x00000, 0x20000, 0x00180, 0xa0000, 0x80380, 0x60000, 0x40000, 0x02000,
      0x01000, 0xc0000, 0x80000, 0xe0000, 0x06000, 0x00080, 0x04000, 0x03000,
      0x05000, 0x07000, 0x00100, 0x00200, 0x00300, 0x00280, 0x00380, 0xc0380,
      0x20100, 0x20180, 0x40180, 0x80300, 0x80280, 0x60080, 0xa0380, 0x40080}}},
};
// clang-format on

}  // namespace

const Codec& gen12_codec() { return codec_for<gen12_layout>(); }

}  // namespace genslc::gen
