// Properties of the machine passes, on seeded random programs.

#include <gmock/gmock.h>

#include "backend/gen/fit_registers.h"
#include "backend/gen/machine_passes.h"
#include "backend/gen/mir/text.h"
#include "backend/gen/tests/evaluate.h"
#include "backend/gen/tests/random_program.h"
#include "isa/gen/checker.h"

namespace genslc::backend {
namespace {

constexpr uint32_t seeds = 12;

// Two names stand for register files that no target has yet. Their code cannot be finished.
isa::Target target_named(std::string_view name) {
  if (const isa::Target* real = isa::find_target(name)) return *real;
  isa::Target target = *isa::find_target("tgl");
  if (name == "wide_registers") target.registers.bytes = 64;
  if (name == "many_registers") target.registers.count = 256;
  return target;
}

class Allocator : public testing::TestWithParam<std::string_view> {
 protected:
  const isa::Target target = target_named(GetParam());

  // The program is validated after each pass, and the allocation is checked. Besides that, its text
  // must parse to the same program, and that must store the same values as the original.
  Program allocate(unsigned live_values, unsigned register_limit, uint32_t seed) {
    const unsigned simd = target.registers.narrowest_simd() << seed % 2;
    Program program = random_program(target, simd, live_values, seed);
    const std::vector<uint32_t> expected = stores_of(program);
    const auto check = [&](std::string_view pass, std::string_view text) {
      const Program parsed = parse_program(target, text);
      EXPECT_EQ(print(parsed), text);
      if (pass == "errata" || pass == "jumps" || pass == "scoreboard") return;
      EXPECT_TRUE(stores_of(parsed) == expected) << "after " << pass << ", seed " << seed;
    };
    const Options options{
        .target = &target, .register_limit = register_limit, .validate = true, .after_pass = check};
    run_phase(Phase::prepare, program, options);
    Program allocated = fit_registers(program, options, true).value();
    if (isa::find_target(GetParam()) != nullptr) run_phase(Phase::finish, allocated, options);
    return allocated;
  }
};

TEST_P(Allocator, KeepsTheStoresAndDoesNotSpillWhenThereIsRoom) {
  for (uint32_t seed = 0; seed < seeds; ++seed)
    EXPECT_EQ(allocate(20, 0, seed).scratch_bytes, 0) << seed;
}

TEST_P(Allocator, KeepsTheStoresWhenTheRegistersAreNearlyFull) {
  const unsigned count = target.registers.count;
  for (uint32_t seed = 0; seed < seeds; ++seed) allocate((count - 16) >> seed % 2, 0, 100 + seed);
}

TEST_P(Allocator, KeepsTheStoresWhenItSpills) {
  unsigned spilled = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed)
    spilled += allocate(50, 26 + seed, 200 + seed).scratch_bytes != 0 ? 1 : 0;
  EXPECT_GT(spilled, seeds / 2);
}

INSTANTIATE_TEST_SUITE_P(Targets, Allocator,
                         testing::Values("ilk", "snb", "hsw", "skl", "tgl", "wide_registers",
                                         "many_registers"),
                         [](const auto& test) { return std::string(test.param); });

// The legality checker judges the waits from the instructions alone.
TEST(Scoreboard, LeavesNoHazardInRandomPrograms) {
  const isa::Target& target = *isa::find_target("tgl");
  for (uint32_t seed = 0; seed < 4 * seeds; ++seed) {
    const Options options{.target = &target, .register_limit = seed % 3 == 0 ? 30U : 0U};
    Program program = random_program(target, 8 << seed % 2, 40, seed);
    run_phase(Phase::prepare, program, options);
    program = fit_registers(program, options, true).value();
    run_phase(Phase::finish, program, options);
    std::vector<gen::Instruction> code;
    for (const Instr& instr : program.code) code.push_back(instr.hw);
    const gen::Listing listing = gen::decode(target, gen::assemble(target, code));
    for (const gen::Violation& violation : gen::check(target, listing))
      EXPECT_THAT(violation.rule, testing::Not(testing::StartsWith("D")))
          << describe(violation, listing);
  }
}

}  // namespace
}  // namespace genslc::backend
