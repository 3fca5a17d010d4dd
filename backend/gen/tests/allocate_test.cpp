#include "backend/gen/allocate/passes.h"
#include "backend/gen/tests/pass_test.h"

namespace genslc::backend {
namespace {

TEST(Coalesce, ComputesBothArmsInTheResult) {
  expect_pass(coalesce, "skl", R"(simd 8
    (f0.0) if (8) {divergent}
      mov (8) %1:ud 1:ud
      copy (8) %0:ud %1:ud
    else (8) {divergent}
      mov (8) %2:ud 2:ud
      copy (8) %0:ud %2:ud
    endif (8) {divergent}
    send (8) _ [%0] thread_end {EOT})",
              R"(simd 8
    (f0.0) if (8) {divergent}
      mov (8) %0:ud 1:ud
    else (8) {divergent}
      mov (8) %0:ud 2:ud
    endif (8) {divergent}
    send (8) _ [%0] thread_end {EOT})");
}

TEST(Coalesce, KeepsACopyWhileTheOldValueIsNeeded) {
  expect_unchanged(coalesce, "skl", R"(simd 8
    mov (8) %0:ud 1:ud
    loop (8)
      add (8) %1:ud %0:ud 1:ud
      cmp (8) (lt)f0.0 null:ud %0:ud 9:ud
      copy (8) %0:ud %1:ud
    (f0.0) while (8) {divergent}
    send (8) _ [%0] thread_end {EOT})");
}

// The thread runs the second arm after the first, and NoMask writes are seen in both.
TEST(Coalesce, KeepsScalarsApartAcrossTheArmsOfADivergentBranch) {
  expect_unchanged(coalesce, "skl", R"(simd 8
    %0 = scalar
    %1 = scalar
    (W) mov (1) %0<0>:ud 1:ud
    (f0.0) if (8) {divergent}
      (W) copy (1) %1<0>:ud %0<0>:ud
      (W) add (1) %1<0>:ud %1<0>:ud 1:ud
      mov (8) %2:ud %1<0>:ud
    else (8) {divergent}
      mov (8) %2:ud %0<0>:ud
    endif (8) {divergent}
    send (8) _ [%2] thread_end {EOT})");
}

TEST(Rematerialise, ComputesAValueAgainAfterALongWait) {
  std::string wait;
  for (int i = 0; i < 70; ++i) wait += "add (8) %2:f %2:f %0:f\n";
  const std::string start =
      "mov (8) %0:f 1:f\nadd (8) %1:f %0:f 0.25:f\nmov (8) %2:f %1:f\n" + wait;
  const std::string end = "send (8) _ [%3] thread_end {EOT}";
  const std::string before = "simd 8\n" + start + "mad (8) %3:f %0:f %1:f %2:f\n" + end;
  expect_pass(rematerialise, "skl", {2}, before,
              "simd 8\n%4 = block 1\n" + start +
                  "(W) add (8) %4:f %0:f 0.25:f\nmad (8) %3:f %0:f %4:f %2:f\n" + end);
  expect_unchanged(rematerialise, "skl", before, {3});
}

constexpr std::string_view crowded = R"(simd 8
    %0 = block 1 payload r0
    mov (8) %1:ud %0:ud
    mov (8) %2:ud %0:ud
    add (8) %3:ud %2:ud 1:ud
    add (8) %4:ud %2:ud %3:ud
    add (8) %5:ud %4:ud %1:ud
    send (8) _ [%5] thread_end {EOT})";

TEST(Spill, EvictsTheValueWhoseNextUseIsFarthest) {
  expect_pass(spill, "skl", {4}, crowded, R"(simd 8 {scratch=32}
    %0 = block 1 payload r0
    mov (8) %6:ud %0:ud
    send (8) _ [%0,%6] memory{op=store space=spill addressing=aligned_block} {header=1 order=writes}
    mov (8) %2:ud %0:ud
    add (8) %3:ud %2:ud 1:ud
    add (8) %4:ud %2:ud %3:ud
    (W) send (8) [%7] [%0] memory{space=spill addressing=aligned_block} {header=1 order=reads}
    add (8) %5:ud %4:ud %7:ud
    send (8) _ [%5] thread_end {EOT})");
}

TEST(Spill, BuildsHeadersAndWaitsForItsStoresOnIronLake) {
  expect_pass(spill, "ilk", {4}, crowded, R"(simd 8 {scratch=32}
    %0 = block 1 payload r0
    %7 = block 1
    %8 = block 1
    %10 = block 1
    mov (8) %6:ud %0:ud
    (W) mov (8) %7:ud %0:ud
    (W) mov (1) %7.2<0>:ud 0:ud {partial}
    send (8) [%8] [%7,%6] memory{op=store space=spill addressing=aligned_block} {header=1 order=writes}
    (W) mov (1) _ %8<0>:ud {order=writes}
    mov (8) %2:ud %0:ud
    add (8) %3:ud %2:ud 1:ud
    add (8) %4:ud %2:ud %3:ud
    (W) mov (8) %10:ud %0:ud
    (W) mov (1) %10.2<0>:ud 0:ud {partial}
    (W) send (8) [%9] [%10] memory{space=spill addressing=aligned_block} {header=1 order=reads}
    add (8) %5:ud %4:ud %9:ud
    send (8) _ [%5] thread_end {EOT})");
}

TEST(Spill, FillsBeforeAPartialWrite) {
  expect_pass(spill, "skl", {4}, R"(simd 8
    %0 = block 1 payload r0
    mov (8) %1:ud %0:ud
    mov (8) %2:ud %0:ud
    add (8) %3:ud %2:ud 1:ud
    add (8) %4:ud %2:ud %3:ud
    (f0.0) mov (8) %1:ud %4:ud {partial}
    send (8) _ [%1] thread_end {EOT})",
              R"(simd 8 {scratch=32}
    %0 = block 1 payload r0
    mov (8) %5:ud %0:ud
    send (8) _ [%0,%5] memory{op=store space=spill addressing=aligned_block} {header=1 order=writes}
    mov (8) %2:ud %0:ud
    add (8) %3:ud %2:ud 1:ud
    add (8) %4:ud %2:ud %3:ud
    (W) send (8) [%6] [%0] memory{space=spill addressing=aligned_block} {header=1 order=reads}
    (f0.0) mov (8) %6:ud %4:ud {partial}
    send (8) _ [%0,%6] memory{op=store space=spill addressing=aligned_block} {header=1 order=writes}
    send (8) _ [%6] thread_end {EOT})");
}

TEST(Spill, MovesAnImmediateAgain) {
  expect_pass(spill, "skl", {4}, R"(simd 8
    %0 = block 1 payload r0
    mov (8) %1:ud 7:ud
    mov (8) %2:ud %0:ud
    add (8) %3:ud %2:ud 1:ud
    add (8) %4:ud %2:ud %3:ud
    add (8) %5:ud %4:ud %1:ud
    send (8) _ [%5] thread_end {EOT})",
              R"(simd 8
    %0 = block 1 payload r0
    mov (8) %2:ud %0:ud
    add (8) %3:ud %2:ud 1:ud
    add (8) %4:ud %2:ud %3:ud
    mov (8) %6:ud 7:ud
    add (8) %5:ud %4:ud %6:ud
    send (8) _ [%5] thread_end {EOT})");
}

TEST(Spill, MovesTheScratchBaseForADistantSlotAndRestoresIt) {
  Program program = parse_for("skl", crowded);
  program.scratch_bytes = 128 << 10;
  spill(program, {4});
  expect_text(program, R"(simd 8 {scratch=131104}
    %0 = block 1 payload r0
    mov (8) %6:ud %0:ud
    (W) add (1) %0.5<0>:ud %0.5<0>:ud 0x20000:ud {partial}
    send (8) _ [%0,%6] memory{op=store space=spill addressing=aligned_block offset=131072} {header=1 order=writes}
    (W) add (1) %0.5<0>:ud %0.5<0>:ud 0xfffe0000:ud {partial}
    mov (8) %2:ud %0:ud
    add (8) %3:ud %2:ud 1:ud
    add (8) %4:ud %2:ud %3:ud
    (W) add (1) %0.5<0>:ud %0.5<0>:ud 0x20000:ud {partial}
    (W) send (8) [%7] [%0] memory{space=spill addressing=aligned_block offset=131072} {header=1 order=reads}
    add (8) %5:ud %4:ud %7:ud
    (W) add (1) %0.5<0>:ud %0.5<0>:ud 0xfffe0000:ud {partial}
    send (8) _ [%5] thread_end {EOT})");
}

constexpr std::string_view swapped_payloads = R"(simd 8
    mov (8) %0:f 0:f
    mov (8) %1:f 1:f
    send (8) [%2] [%0,%1] sampler
    send (8) [%3] [%1,%0] sampler
    send (8) _ [%2,%3] memory{op=store} {EOT})";

TEST(Assign, SplitsSendsSoThatNothingIsCopied) {
  expect_pass(assign_registers, "skl", swapped_payloads, R"(simd 8 {assigned}
    %0 = lanes 8 at r0
    %1 = lanes 8 at r1
    %2 = lanes 8 at r127
    %3 = lanes 8 at r126
    mov (8) %0:f 0:f
    mov (8) %1:f 1:f
    send (8) [%2] [%0,%1] sampler {split=1}
    send (8) [%3] [%1,%0] sampler {split=1}
    send (8) _ [%2,%3] memory{op=store} {split=1 EOT})");
}

TEST(Assign, CopiesWhatCannotBeInTwoPlaces) {
  expect_pass(assign_registers, "bdw", swapped_payloads, R"(simd 8 {assigned}
    %0 = lanes 8 at r123
    %1 = lanes 8 at r124
    %2 = lanes 8 at r126
    %3 = lanes 8 at r127
    %4 = block 1 at r125
    mov (8) %0:f 0:f
    mov (8) %1:f 1:f
    send (8) [%2] [%0,%1] sampler
    (W) mov (8) %4:ud %0:ud
    send (8) [%3] [%1,%4] sampler
    send (8) _ [%2,%3] memory{op=store} {EOT})");
}

TEST(Assign, PacksScalarsIntoOneRegister) {
  expect_pass(assign_registers, "skl", R"(simd 8
    %0 = block 1 payload r0
    %1 = scalar
    %2 = scalar
    (W) mov (1) %1<0>:ud %0.1<0>:ud
    (W) mov (1) %2<0>:ud %0.2<0>:ud
    add (8) %3:ud %1<0>:ud %2<0>:ud
    send (8) _ [%3] thread_end {EOT})",
              R"(simd 8 {assigned}
    %0 = block 1 payload r0 at r0
    %1 = scalar at r1
    %2 = scalar at r1.1
    %3 = lanes 8 at r127
    (W) mov (1) %1<0>:ud %0.1<0>:ud
    (W) mov (1) %2<0>:ud %0.2<0>:ud
    add (8) %3:ud %1<0>:ud %2<0>:ud
    send (8) _ [%3] thread_end {EOT})");
}

TEST(Assign, FailsWhenTooManyValuesAreLive) {
  std::string writes, reads;
  for (int i = 0; i < 129; ++i) {
    writes += "mov (8) %" + std::to_string(i) + ":ud 0:ud\n";
    reads += "mov (8) null:ud %" + std::to_string(i) + ":ud\n";
  }
  Program program =
      parse_for("skl", "simd 8\n" + writes + reads + "send (8) _ [%0] thread_end {EOT}");
  EXPECT_FALSE(assign_registers(program, {}));
  EXPECT_FALSE(program.is_assigned);
}

}  // namespace
}  // namespace genslc::backend
