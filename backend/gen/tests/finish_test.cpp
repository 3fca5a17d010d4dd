// The passes that work on physical registers.

#include "backend/gen/finish/passes.h"
#include "backend/gen/tests/pass_test.h"

namespace genslc::backend {
namespace {

const std::string end_of_thread = "\nsend (8) _ r127:ud thread_end {EOT}\n";

// Adds the heading and the end of the thread to both sides.
void expect_body(MachinePass* pass, std::string_view target, const std::string& before,
                 const std::string& after, const std::string& tail = "") {
  expect_pass(pass, target, "simd 16 {assigned}\n" + before + end_of_thread,
              "simd 16 {assigned}\n" + after + end_of_thread + tail);
}

TEST(PhysicalRegisters, ExpandsAnIndirectMove) {
  expect_pass(use_physical_registers, "skl", R"(simd 8 {assigned}
    %0 = block 1 payload r2 at r2
    %1 = lanes 8 at r127
    define [%1]
    mov_indirect (8) %1:ud %0<0>:ud %0<16;8,2>:uw
    send (8) _ [%1] thread_end {EOT})",
              R"(simd 8 {assigned}
    (W) mov (8) a0:uw 64:uw
    add (8) a0:uw r2<16;8,2>:uw 64:uw
    mov (8) r127:ud r[a0.0,0]<255;1,0>:ud
    send (8) _ r127:ud thread_end {EOT})");
}

TEST(PairMoves, JoinsNeighboursOutsideBranchesOnly) {
  const std::string moves = "mov (8) r10:ud r2:ud\nmov (8) r11:ud r3:ud\n";
  expect_body(pair_moves, "skl", moves, "(W) mov (16) r10:ud r2:ud");
  const std::string in_branch = "if (16)\n" + moves + "endif (16)";
  expect_body(pair_moves, "skl", in_branch, in_branch);
}

TEST(SplitWide, HalvesWhatTheTargetCannotRunWhole) {
  const std::string mad = "mad (16) r10:f r2:f r4.1<0>:f r6:f";
  expect_body(split_wide_instructions, "ivb", mad,
              "mad (8) r10:f r2:f r4.1<0>:f r6:f\nmad (8|M8) r11:f r3:f r4.1<0>:f r7:f");
  expect_body(split_wide_instructions, "hsw", mad, mad);
}

TEST(Errata, SeparatesPowFromAWideWrite) {
  const std::string pow = "math.pow (16) r10:f r2:f r4:f\n";
  const std::string wide = "mov (16) r12:f r2:f", narrow = "mov (8) r12:f r2:f";
  expect_body(avoid_errata, "skl", pow + wide, pow + "nop (1)\n" + wide);
  expect_body(avoid_errata, "skl", pow + narrow, pow + narrow);
  expect_body(avoid_errata, "icl", pow + wide, pow + wide);
}

TEST(Errata, ReadsAFlagThatSomePathLeavesUnread) {
  const std::string compare = "cmp (16) (lt)f1.0 r10:f r2:f 0:f\n";
  const std::string select = "(f1.0) sel (16) r12:f r2:f r4:f\n";
  expect_body(avoid_errata, "skl", compare + select, compare + select);
  const std::string sometimes = compare + "(f0.0) if (16)\n" + select + "endif (16)\n";
  expect_body(avoid_errata, "skl", sometimes, sometimes + "(W) mov (1) _ f1<0>:ud");
}

TEST(Errata, MarksAComparisonToNullOnIvyBridge) {
  expect_body(avoid_errata, "ivb", "cmp (16) (lt)f0.0 null:f r2:f 0:f",
              "cmp (16) (lt)f0.0 null:d r2:f 0:f {Switch}");
}

TEST(Errata, GuardsBothEndsOfAKernelOnTigerLake) {
  const std::string high_half = "mach (8) r12:d r2:d r4:d {AccWrEn}\n";
  expect_body(avoid_errata, "tgl", high_half, "(W) " + high_half + "(W) mov (16) acc0:f 0:f",
              "nop (1)");
  const std::string compare = "cmp (8) (lt)f0.0 null:f r2:f 0:f";
  expect_body(avoid_errata, "tgl", compare, "(W) mov (8) _ 0:ud\n" + compare, "nop (1)");
}

TEST(Errata, ClearsTheNotificationBeforeABarrier) {
  const std::string barrier = "(W) send (8) _ r2:ud barrier {unit=gateway}";
  expect_body(avoid_errata, "skl", barrier, "(W) mov (1) n0<0>:ud 0:ud {Switch}\n" + barrier);
}

TEST(Jumps, AimsAtTheEndsOfArmsAndLoops) {
  expect_body(aim_jumps, "icl", R"(
    loop (16)
      (f0.0) if (16)
        break (16)
      else (16)
        mov (16) r2:f 0:f
      endif (16)
    while (16))",
              R"(
    (f0.0) if (16) {jip=3 uip=4}
      break (16) {jip=2 uip=5}
    else (16) {jip=4 uip=4}
      mov (16) r2:f 0:f
    endif (16) {jip=5}
    while (16))");
}

void expect_waits(const std::string& before, const std::string& after) {
  expect_pass(add_scoreboard_waits, "tgl", "simd 8 {assigned}\n" + before + end_of_thread,
              "simd 8 {assigned}\n" + after + "\nsend (8) _ r127:ud thread_end {distance=1 EOT}");
}

TEST(Scoreboard, CountsBackToAnInOrderWriter) {
  expect_waits(R"(
    mov (8) r2:f 1:f
    mov (8) r3:f 2:f
    add (8) r4:f r2:f 3:f)",
               R"(
    mov (8) r2:f 1:f
    mov (8) r3:f 2:f
    add (8) r4:f r2:f 3:f {distance=2})");
}

TEST(Scoreboard, WaitsForResultsAndForSourcesByToken) {
  expect_waits(R"(
    math.sin (8) r10:f r2:f
    math.cos (8) r11:f r3:f
    math.inv (8) r12:f r4:f
    mov (8) r2:f 0:f
    add (8) r13:f r11:f r12:f)",
               R"(
    math.sin (8) r10:f r2:f {token_use=takes}
    math.cos (8) r11:f r3:f {token=1 token_use=takes}
    math.inv (8) r12:f r4:f {token=2 token_use=takes}
    mov (8) r2:f 0:f {token_use=sources}
    (W) sync (1) {token=2 token_use=result}
    add (8) r13:f r11:f r12:f {token=1 token_use=result})");
}

TEST(Scoreboard, SeesWhatTheLastTripLeftInFlight) {
  expect_waits(R"(
    (W) mov (8) r3:f r10:f
    (W) math.sin (8) r10:f r2:f
    (f0.0) while (8))",
               R"(
    (W) mov (8) r3:f r10:f {token_use=result}
    (W) math.sin (8) r10:f r2:f {distance=1 token_use=takes}
    (f0.0) while (8))");
}

// If the thread runs the arm with no lane enabled, the masked `mov` and its wait are dropped.
TEST(Scoreboard, DoesNotRelyOnAWaitThatMayBeDropped) {
  expect_waits(R"(
    math.sin (8) r10:f r2:f
    (f0.0) if (8) {jip=4 uip=4}
      mov (8) r3:f r10:f
      (W) mov (8) r4:f r10:f
    endif (8) {jip=5})",
               R"(
    math.sin (8) r10:f r2:f {token_use=takes}
    (f0.0) if (8) {jip=4 uip=4}
      mov (8) r3:f r10:f {token_use=result}
      (W) mov (8) r4:f r10:f {token_use=result}
    endif (8) {jip=5})");
}

TEST(Scoreboard, AimsAJumpAtTheSyncOfItsTarget) {
  expect_waits(R"(
    math.sin (8) r10:f r2:f
    math.cos (8) r11:f r3:f
    add (8) r4:f r10:f r11:f
    (f0.0) while (8) {jip=2}
    (f0.0) if (8) {jip=5 uip=5}
    endif (8) {jip=6})",
               R"(
    math.sin (8) r10:f r2:f {token_use=takes}
    math.cos (8) r11:f r3:f {token=1 token_use=takes}
    (W) sync (1) {token=1 token_use=result}
    add (8) r4:f r10:f r11:f {distance=2 token_use=result}
    (f0.0) while (8) {jip=2}
    (f0.0) if (8) {jip=6 uip=6}
    endif (8) {jip=7})");
}

}  // namespace
}  // namespace genslc::backend
