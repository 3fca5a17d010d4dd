#include "backend/gen/schedule/passes.h"
#include "backend/gen/tests/pass_test.h"

namespace genslc::backend {
namespace {

constexpr std::string_view two_lookups = R"(simd 8
    mov (8) %0:f 0.5:f
    send (8) [%1] [%0] sampler
    mul (8) %2:f %1:f %1:f
    send (8) [%3] [%0] sampler{surface=1}
    add (8) %4:f %2:f %3:f
    send (8) _ [%4] thread_end {EOT})";

TEST(ScheduleForLatency, StartsBothLookupsBeforeItWaitsForOne) {
  expect_pass(schedule_for_latency, "skl", {100}, two_lookups, R"(simd 8
    mov (8) %0:f 0.5:f
    send (8) [%1] [%0] sampler
    send (8) [%3] [%0] sampler{surface=1}
    mul (8) %2:f %1:f %1:f
    add (8) %4:f %2:f %3:f
    send (8) _ [%4] thread_end {EOT})");
}

TEST(ScheduleForLatency, DoesNotRaiseThePressurePastTheLimit) {
  expect_unchanged(schedule_for_latency, "skl", R"(simd 8
    mov (8) %0:f 0.5:f
    send (8) [%1] [%0] sampler
    mul (8) %2:f %1:f %1:f
    send (8) [%3,%4] [%0] sampler{surface=1}
    mad (8) %5:f %2:f %3:f %4:f
    send (8) _ [%5] thread_end {EOT})",
                   {3});
}

TEST(ScheduleForLatency, KeepsALoadAfterAStore) {
  expect_unchanged(schedule_for_latency, "skl", R"(simd 8
    mov (8) %0:ud 0:ud
    math.sin (8) %1:f %0:f
    send (8) _ [%0,%1] memory{op=store} {order=writes}
    send (8) [%2] [%0] memory {order=reads}
    send (8) _ [%2] thread_end {EOT})",
                   {100});
}

TEST(ScheduleForLatency, KeepsAComparisonAfterTheReaderOfItsFlag) {
  expect_unchanged(schedule_for_latency, "skl", R"(simd 8
    mov (8) %0:f 0.5:f
    send (8) [%1] [%0] sampler
    (f0.0) sel (8) %2:f %1:f 1:f
    cmp (8) (lt)f0.0 null:f %0:f 0:f
    (f0.0) sel (8) %3:f %2:f 2:f
    send (8) _ [%3] thread_end {EOT})",
                   {100});
}

TEST(ScheduleForPressure, FinishesOneSubtreeBeforeItStartsTheNext) {
  expect_pass(schedule_for_pressure, "skl", R"(simd 8
    mov (8) %0:f 1:f
    mov (8) %1:f 2:f
    mov (8) %2:f 3:f
    mov (8) %3:f 4:f
    mul (8) %4:f %0:f %1:f
    mul (8) %5:f %2:f %3:f
    add (8) %6:f %4:f %5:f
    send (8) _ [%6] thread_end {EOT})",
              R"(simd 8
    mov (8) %0:f 1:f
    mov (8) %1:f 2:f
    mul (8) %4:f %0:f %1:f
    mov (8) %2:f 3:f
    mov (8) %3:f 4:f
    mul (8) %5:f %2:f %3:f
    add (8) %6:f %4:f %5:f
    send (8) _ [%6] thread_end {EOT})");
}

TEST(ExpandMultiplyAdds, ChainsThroughTheAccumulator) {
  expect_pass(expand_multiply_adds, "ilk", R"(simd 8
    mov (8) %0:f 1:f
    mul (8) %1:f %0:f 2:f
    mad (8) %2:f %1:f %0:f 3:f
    mad (8) %3:f %0:f %2:f 4:f
    send (8) _ [%3] thread_end {EOT})",
              R"(simd 8
    mov (8) %0:f 1:f
    mul (8) acc0:f %0:f 2:f
    mac (8) %2:f %0:f 3:f
    mul (8) %4:f %2:f 4:f
    add (8) %3:f %4:f %0:f
    send (8) _ [%3] thread_end {EOT})");
}

}  // namespace
}  // namespace genslc::backend
