#include "isa/gen/messages.h"

#include <gmock/gmock.h>

#include "isa/gen/launch_state.h"
#include "isa/gen/timing.h"
#include "isa/tests/iga.h"

namespace genslc::gen {
namespace {

// `iga64 -p=9 -Xdsd UNIT DESCRIPTOR` explains each descriptor, except the pixel interpolator's.
template <class Kind>
void expect_descriptor(const Kind& kind, Unit unit, uint32_t descriptor,
                       const isa::Target& target = isa::default_target()) {
  const Message message = kind.encode(target);
  EXPECT_EQ(message.unit, unit);
  EXPECT_EQ(fmt::format("{:#010x}", message.descriptor), fmt::format("{:#010x}", descriptor));
  const DecodedMessage decoded = decode_message(target, message.split_after(1));
  ASSERT_TRUE(holds_alternative<Kind>(decoded));
  EXPECT_EQ(get<Kind>(decoded).encode(target), message);
}

TEST(Messages, HaveTheHardwaresDescriptors) {
  using enum Unit;
  expect_descriptor(SamplerMessage{.simd = 16, .surface = 1, .parameters = 2}, sampler, 0x08840001);
  expect_descriptor(SamplerMessage{SamplerOp::sample_b_c, 8, 1, 0, true, 4, 1}, sampler,
                    0x0A1A5001);
  expect_descriptor(UrbMessage{.offset = 1, .components = 4}, urb, 0x0A080017);
  expect_descriptor(UrbMessage{false, 3, 2, true}, urb, 0x042A0038);
  expect_descriptor(UrbMessage{true, 22, 1, false, true}, urb, 0x06088167);
  expect_descriptor(RenderTargetWrite{}, render_cache, 0x08031400);
  expect_descriptor(RenderTargetWrite{.surface = 7, .header = true}, render_cache, 0x0C0B1407);
  expect_descriptor(RenderTargetWrite{.simd = 16, .replicated = true}, render_cache, 0x02031100);
  expect_descriptor(UntypedAccess{false, 16, 1, 0b1}, data_cache1, 0x04205E01);
  expect_descriptor(UntypedAccess{true, 8, 254, 0b11}, data_cache1, 0x06026CFE);
  expect_descriptor(UntypedAtomic{AtomicOp::increment, 16, 4, false}, data_cache1, 0x04008504);
  expect_descriptor(UntypedAtomic{AtomicOp::fmin, 8, 1}, data_cache1, 0x0416F201);
  expect_descriptor(TypedAccess{.write = true, .surface = 1}, data_cache1, 0x0C035001);
  expect_descriptor(TypedAtomic{.surface = 1, .channel_offset = 8}, data_cache1, 0x0611B701);
  expect_descriptor(ByteScattered{false, 16, 2, 2}, data_cache, 0x04210502);
  expect_descriptor(DwordScattered{true, 8, 253, true}, data_cache, 0x060AC2FD);
  expect_descriptor(OwordBlock{.owords = 4, .surface = 2}, constant_cache, 0x02280302);
  expect_descriptor(OwordBlock{.write = true, .surface = 253}, data_cache, 0x040A02FD);
  expect_descriptor(GlobalAccess{.simd = 16}, data_cache1, 0x08245EFD);
  expect_descriptor(GlobalAtomic{}, data_cache1, 0x0614A7FD);
  expect_descriptor(GlobalAtomic{AtomicOp::compare_exchange, 8}, data_cache1, 0x0C24BEFD);
  expect_descriptor(GlobalAtomic{AtomicOp::fmin, 4, false}, data_cache1, 0x060742FD);
  expect_descriptor(ScratchBlock{true, 2, 5}, data_cache, 0x060F1005);
  expect_descriptor(MemoryFence{}, data_cache, 0x0219E000);
  expect_descriptor(Barrier{}, gateway, 0x02000004);
  expect_descriptor(
      PixelInterpolation{PixelInterpolation::Location::shared_offset, 16, true, 0, {-1, 2}},
      pixel_interpolator, 0x0241002F);
  expect_descriptor(ThreadEnd{}, thread_spawner, 0x02000010);
}

TEST(Messages, SamplerHeaderHoldsSignedOffsets) {
  const SamplerHeader header{{-8, 7, -1}, 0b1100, 2};
  EXPECT_EQ(header.encode(), 0x2C87Fu);
  EXPECT_THAT(SamplerHeader::decode(0x2C87F).offset, testing::ElementsAre(-8, 7, -1));
}

TEST(Payload, Simd32RepeatsThePixelInputsForEachHalf) {
  LaunchState state{
      .stage = Stage::fragment,
      .push_registers = 3,
      .fragment = {.barycentric_modes = 0b1001, .uses_w = true, .attribute_count = 2}};
  state.enable_width(isa::default_target(), 32);
  const Payload payload = payload_layout(isa::default_target(), state, 32);
  EXPECT_EQ(payload.pixels[1].quads, 2);
  EXPECT_THAT(payload.pixels[0].barycentrics, testing::ElementsAre(3, 0, 0, 7, 0, 0));
  EXPECT_EQ(payload.pixels[0].w, 11);
  EXPECT_EQ(payload.pixels[1].barycentrics[0], 13);
  EXPECT_EQ(payload.push_constants, 23u);
  EXPECT_EQ(payload.plane_byte_offset(1, 3), 29 * 32 + 16u);
  EXPECT_EQ(payload.registers, 30u);
}

isa::Statistics statistics_of(std::string_view text) {
  return estimate(isa::default_target(), decode(isa::default_target(), run_iga(text).bytes));
}

TEST(Estimate, CountsAsShaderDbDoes) {
  const isa::Statistics statistics = statistics_of(R"(
    L: math.pow (16) r2.0<1>:f r4.0<8;8,1>:f r6.0<8;8,1>:f
       nop
       sends (8) null r0 r2 0x4A 0x020F0000
       send (8) r2 r0 0xA 0x021D0000
       send (8) r2 r9 0xA 0x021802FD
       while (8) L
       send (8) null r127 0x27 0x02000010 {EOT})");
  EXPECT_EQ(statistics.instructions, 6u);
  EXPECT_EQ(statistics.sends, 1u);
  EXPECT_EQ(statistics.loops, 1u);
  EXPECT_EQ(statistics.spills, 1u);
  EXPECT_EQ(statistics.fills, 2u);
  EXPECT_EQ(statistics.code_bytes, 112u);
}

TEST(Estimate, StallsOnDependenciesAndWeighsLoops) {
  const std::string first = "L: add (8) r2.0<1>:f r3.0<8;8,1>:f 1.0:f\n";
  const unsigned independent = statistics_of(first + "mov (8) r4.0<1>:f r3.0<8;8,1>:f").cycles;
  EXPECT_EQ(independent, 4u);
  EXPECT_GT(statistics_of(first + "mov (8) r4.0<1>:f r2.0<8;8,1>:f").cycles, independent + 8);
  EXPECT_EQ(statistics_of(first + "while (8) L").busy.alu, 10 * 4u);
}

}  // namespace
}  // namespace genslc::gen
