#include "isa/gen/messages.h"

#include "backend/gen/messages/descriptors.h"
#include "backend/gen/messages/passes.h"
#include "backend/gen/tests/pass_test.h"

namespace genslc::backend {
namespace {

template <class Kind>
Kind message_of(std::string_view target, const std::string& send) {
  const Program program = parse_for(target, "simd 16\n%0 = block 1\n" + send);
  return std::get<Kind>(
      gen::decode_message(program.target(), message_for(program, program.code[0])));
}

TEST(ChooseMessages, PicksWhatTheTargetHasForOneAccess) {
  const std::string load = "send (16) [%2] [%1] memory{surface=5}";
  EXPECT_EQ(message_of<gen::UntypedAccess>("skl", load).surface, 5);
  EXPECT_EQ(message_of<gen::DwordScattered>("snb", load).surface, 5);
  const std::string fill = "(W) send (16) [%1] [%0] memory{space=spill offset=96} {header=1}";
  EXPECT_EQ(message_of<gen::ScratchBlock>("skl", fill).offset, 3);
  EXPECT_EQ(message_of<gen::OwordBlock>("snb", fill).owords, 4);
}

TEST(ChooseMessages, TakesCountsFromTheRegisters) {
  const auto lookup = message_of<gen::SamplerMessage>(
      "skl", "send (16) [%4,%5] [%0,%1,%2,%3] sampler{op=sample_l} {header=1}");
  EXPECT_EQ(std::tuple(lookup.simd, lookup.header, lookup.parameters, lookup.results),
            std::tuple(16, true, 3, 2));
  const std::string atomic = " [%1,%2] memory{op=atomic space=shared}";
  EXPECT_TRUE(message_of<gen::UntypedAtomic>("skl", "send (16) [%3]" + atomic).returns);
  EXPECT_FALSE(message_of<gen::UntypedAtomic>("skl", "send (16) _" + atomic).returns);
}

TEST(ChooseMessages, AddsAVariableSurfaceInA0) {
  expect_pass(choose_messages, "skl", R"(simd 8
    %0 = scalar
    (W) mov (1) %0<0>:ud 2:ud
    send (8) _ [%1,%2] _ %0<0>:ud memory{op=store surface=4} {split=1 EOT})",
              R"(simd 8
    %0 = scalar
    (W) mov (1) %0<0>:ud 2:ud
    (W) add (1) a0<0>:ud %0<0>:ud 0x2026e04:ud
    sends (8) _ [%1,%2] memory{op=store surface=4} {split=1 unit=data_cache1 descriptor=0x2026e04 second_length=1 descriptor_in_a0 EOT})");
}

TEST(MessageRegisters, ComputesRepeatsOrCopiesEachValue) {
  expect_pass(assign_message_registers, "snb", R"(simd 8
    mov (8) %0:f 0.5:f
    mul (8) %1:f %0:f 2:f
    mul (8) %2:f %0:f 3:f
    send (8) [%3] [%0,%1,%2] sampler
    send (8) _ [%2,%3] memory{op=store} {EOT})",
              R"(simd 8
    mov (8) %0:f 0.5:f
    mul (8) m1:f %0:f 2:f
    (W) mov (8) m0:ud %0:ud
    mul (8) m2:f %0:f 3:f
    send (8) [%3] m0:ud sampler {mrf_length=3}
    mul (8) m3:f %0:f 3:f
    (W) mov (8) m4:ud %3:ud
    send (8) _ m3:ud memory{op=store} {mrf_length=2 EOT})");
}

TEST(MessageRegisters, MakesASendOfMath) {
  expect_pass(assign_message_registers, "ilk", R"(simd 8
    mov (8) %0:f 0.5:f
    math.pow (8) (sat) %1:f %0:f 2:f
    send (8) _ [%1] thread_end {header=1 EOT})",
              R"(simd 8
    mov (8) %0:f 0.5:f
    (W) mov (8) m1:f 2:f
    send (8) %1:f m0:ud %0:f math{function=pow saturate} {mrf_length=2 mrf_moved=1}
    send (8) _ m2:ud %1:ud thread_end {header=1 mrf_length=1 mrf_moved=1 EOT})");
}

}  // namespace
}  // namespace genslc::backend
