// Sizes and limits come from the target. These tests invent one with a larger register file and
// more tokens than any real target has yet.

#include <gtest/gtest.h>

#include "isa/gen/assembler.h"
#include "isa/gen/checker.h"
#include "isa/gen/launch_state.h"
#include "isa/gen/messages.h"
#include "isa/gen/scoreboard.h"
#include "isa/gen/timing.h"

namespace genslc::gen {
namespace {

const isa::Target& narrow = *isa::find_target("tgl");
const isa::Target wide = [] {
  isa::Target target = narrow;
  target.registers.bytes = 64;
  target.registers.count = 256;
  target.scoreboard.tokens = 32;
  return target;
}();

Operand wide_grf(unsigned reg) { return grf_at(reg * 64, Type::f); }

bool breaks(const isa::Target& target, const Instruction& in, std::string_view rule) {
  return std::ranges::count(check(target, Listing{{in}}), rule, &Violation::rule) != 0;
}

TEST(RegisterFile, EachFormatHasTheRegisterSizeOfItsTargets) {
  for (const isa::Target& target : isa::targets()) {
    if (target.family != isa::Family::gen) continue;
    EXPECT_EQ(register_bytes_of(target.format), target.registers.bytes) << target.name;
  }
}

TEST(RegisterFile, AnOperandIsAByteOffset) {
  const Operand operand = grf_at(200 * 64 + 40, Type::f);
  EXPECT_EQ(operand.reg(64), 200);
  EXPECT_EQ(operand.subreg(64), 40);
  EXPECT_EQ(operand.plus_bytes(24), wide_grf(201));
  EXPECT_EQ(flag(3).reg(32), flag(3).reg(64));
  EXPECT_EQ(flag(3).subreg(64), 2);
}

TEST(RegisterFile, MessageLengthsCountItsRegisters) {
  const SamplerMessage sample{.simd = 16, .parameters = 3};
  EXPECT_EQ(sample.encode(narrow).length(), 6);
  EXPECT_EQ(sample.encode(wide).length(), 3);
  EXPECT_EQ(sample.encode(wide).response_length(), 4);
  EXPECT_EQ(RenderTargetWrite{.simd = 16}.encode(wide).length(), 4);
  EXPECT_EQ(OwordBlock{.owords = 8}.encode(wide).response_length(), 2);
}

TEST(RegisterFile, ThePayloadCountsItsRegisters) {
  const LaunchState state{.stage = Stage::fragment,
                          .fragment = {.barycentric_modes = 1, .attribute_count = 2}};
  const Payload payload = payload_layout(wide, state, 16);
  EXPECT_EQ(payload.attributes, 4);
  EXPECT_EQ(payload.registers, 6);
  EXPECT_EQ(payload.plane_byte_offset(1, 0), 5 * 64);
}

TEST(RegisterFile, TheCheckerUsesItsSizeAndCount) {
  const Instruction simd32 = mov(32, wide_grf(10), wide_grf(20));
  EXPECT_TRUE(breaks(narrow, simd32, "R1"));
  EXPECT_FALSE(breaks(wide, simd32, "R1"));
  EXPECT_FALSE(breaks(wide, mov(32, wide_grf(254), wide_grf(20)), "R1"));
  EXPECT_TRUE(breaks(wide, mov(32, wide_grf(255), wide_grf(20)), "R1"));
}

TEST(RegisterFile, AWideRegisterTakesOnePassThroughThePipe) {
  const Instruction simd16 = mov(16, wide_grf(10), wide_grf(20));
  EXPECT_EQ(timing(narrow, simd16).issue, 2 * timing(wide, simd16).issue);
}

TEST(RegisterFile, TheScoreboardTracksTheLastRegisterWithTheLastToken) {
  Instruction root = math(MathFunction::sqrt, 16, wide_grf(255), wide_grf(3));
  root.dependencies = {.token = 31, .use = Dependencies::TokenUse::takes};
  Scoreboard board(wide, Scoreboard::Assume::worst_case);
  board.issue(root);

  const Instruction reader = mov(16, wide_grf(5), wide_grf(255));
  EXPECT_EQ(board.needed_by(reader).results, 1U << 31);
  EXPECT_FALSE(board.needed_by(mov(16, wide_grf(5), wide_grf(254))).any());
  board.wait(board.needed_by(reader));
  EXPECT_FALSE(board.needed_by(reader).any());
}

TEST(RegisterFile, AFormatRefusesATokenThatItHasNoRoomFor) {
  Instruction root = math(MathFunction::sqrt, 8, wide_grf(1), wide_grf(3));
  root.dependencies = {.token = 16, .use = Dependencies::TokenUse::takes};
  EXPECT_THROW(assemble(narrow, {&root, 1}), EncodingError);
}

}  // namespace
}  // namespace genslc::gen
