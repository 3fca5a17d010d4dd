#include <fmt/core.h>
#include <gtest/gtest.h>

#include "ir/text.h"
#include "ir/validate.h"
#include "passes/tests/harness.h"

namespace genslc::passes {
namespace {

// Two arrays of 128 bytes. Each of {0} and {1} stores to one and loads from it.
uint32_t scratch_bytes(std::string_view pattern) {
  const auto use = [](int local) {
    return fmt::format(R"(
      store_local [{0}] $i:i32, $x:f32
      %y{0} = load_local.f32 [{0}] $j:i32
      store [0] 0, {0}0, %y{0})",
                       local);
  };
  Shader shader = ir::parse(
      "resource kind=storage_buffer\n"
      "local type=f32 length=32\nlocal type=f32 length=32\n" +
      fmt::format(fmt::runtime(pattern), use(0), use(1)));
  lower_locals(shader, {});
  validate(shader);
  return shader.interface.resources.back().size;
}

TEST(LowerLocals, ArraysInTurnShareScratch) { EXPECT_EQ(scratch_bytes("{0}\n{1}"), 128U); }

TEST(LowerLocals, ArraysThatOverlapDoNot) {
  EXPECT_EQ(scratch_bytes("store_local [1] 0, 1.0\n{0}\n{1}"), 256U);
}

TEST(LowerLocals, AnArrayInALoopLastsForTheNextTurn) {
  EXPECT_EQ(scratch_bytes("loop\n{0}\n{1}\nrepeat\nend"), 256U);
  EXPECT_EQ(scratch_bytes("loop\nreset_local [0]\n{0}\n{1}\nrepeat\nend"), 256U);
}

TEST(LowerLocals, ResetsEndThat) {
  EXPECT_EQ(scratch_bytes("loop\nreset_local [0]\n{0}\nreset_local [1]\n{1}\nrepeat\nend"), 128U);
}

TEST(LowerLocals, AResetThatMayBeSkippedDoesNot) {
  EXPECT_EQ(scratch_bytes(R"(
    loop
      reset_local [0]
      {0}
      t: if $c:bool
        reset_local [1]
        exit t
      else
        exit t
      end
      {1}
      repeat
    end)"),
            256U);
}

// Each step adds a value that was computed before the first step to its own variable, and may then
// exit.
std::string steps(int first, int last) {
  std::string text;
  for (int i = first; i < last; ++i) {
    text += fmt::format(R"(
      %sum{0} = iadd.i32 %key, {0}
      store_local [0] {0}, %sum{0}
      %stop{0} = ieq.bool %key, {0}
      t{0}: if %stop{0}
        exit whole
      else
        exit t{0}
      end)",
                        i);
  }
  return text;
}

Shader with_exits(int count, const std::string& body) {
  std::string text = fmt::format("local type=i32 length={}\n", count);
  for (int i = 0; i < count; ++i) text += fmt::format("store_local [0] {}, 0\n", i);
  text += R"(
    whole: block
      %fours = imul.i32 $a:i32, 4
      %sixteens = imul.i32 $b:i32, 16
      %low = iadd.i32 %fours, $c:i32
      %key = iadd.i32 %low, %sixteens)" +
          body + "\nexit whole\nend\n";
  for (int i = 0; i < count; ++i) text += fmt::format("$out{0} = load_local.i32 [0] {0}\n", i);
  return ir::parse(text);
}

void expect_gathered(const Shader& original) {
  Shader gathered = original;
  ASSERT_TRUE(gather_exits(gathered, {}));
  validate(gathered);
  for (uint32_t i = 0; i < gathered.code.region_count(); ++i)
    EXPECT_LE(gathered.code[ir::RegionId{i}].exit_count, 32U);
  expect_same_results(original, gathered);
}

TEST(GatherExits, CutsARegionIntoBlocks) { expect_gathered(with_exits(60, steps(0, 60))); }

TEST(GatherExits, CutsTheRegionsWithinIt) {
  expect_gathered(with_exits(80, steps(0, 5) + "\nside: if $d:bool" + steps(5, 25) +
                                     "\nexit side\nelse\ninner: loop" + steps(25, 70) +
                                     "\nexit inner\nend\nexit side\nend" + steps(70, 80)));
}

TEST(GatherExits, LeavesAFewExitsAlone) {
  Shader shader = with_exits(20, steps(0, 20));
  EXPECT_FALSE(gather_exits(shader, {}));
}

}  // namespace
}  // namespace genslc::passes
