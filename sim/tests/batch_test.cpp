// Batches of commands, written as the dwords that Intel's manuals give.
#include "sim/batch/command_streamer.h"
#include "sim/tests/fixtures.h"

namespace genslc::sim {
namespace {

using Dwords = std::vector<uint32_t>;
using testing::ElementsAre;

constexpr uint32_t base = 0x10000, results = 0x200;
constexpr uint32_t general = 0x2600, predicate_sources = 0x2400, group_counts = 0x2500;
const Dwords end = {0x05000000};

Dwords operator+(Dwords first, const Dwords& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Dwords store_data(uint32_t result, uint32_t value) {
  return {0x10000002, base + results + 4 * result, 0, value};
}
Dwords load_register(uint32_t offset, uint32_t value) { return {0x11000001, offset, value}; }
Dwords load_pair(uint32_t offset, uint64_t value) {
  return load_register(offset, value) + load_register(offset + 4, value >> 32);
}
Dwords store_register(uint32_t result, uint32_t offset) {
  return {0x12000002, offset, base + results + 4 * result, 0};
}

// Its kernel adds 1 to the first result, in each of five lanes.
const Dwords compute_state = {0x61010009, 0, 0,       0,          0x10001, 0,  0x10001, 0,
                              0,          0, 0x10001, 0x70020002, 0,       32, 0x100};
Dwords walker(uint32_t flags = 0) {
  return {0x7105000D | flags, 0, 0, 0, 0, 0, 0, 3, 0, 0, 2, 0, 1, 0x1F, ~0U};  // 3 by 2 groups.
}

// Returns the first three results.
Dwords run(Dwords memory, const Dwords& second_batch = {}) {
  memory.resize(0x200);
  std::ranges::copy(second_batch, &memory[0x300 / 4]);
  memory[0x100 / 4] = 0x400;      // The kernel.
  memory[0x100 / 4 + 4] = 0x140;  // The binding table.
  memory[0x140 / 4] = 0x180;      // Its surface: a raw buffer of four bytes.
  memory[0x180 / 4] = 0x87FC0000;
  memory[0x180 / 4 + 2] = 3;
  memory[0x180 / 4 + 8] = base + results;
  std::ranges::copy(gen::run_iga(R"(
      mov (8) r2.0<1>:ud 0:ud
      send (8) null r2 0xC 0x02009500
      (W) mov (8) r127.0<1>:ud r0.0<8;8,1>:ud
      (W) send (8) null r127 0x27 0x02000010 {EOT})")
                        .bytes,
                    &bytes_of(memory)[0x400]);
  batch::CommandStreamer(isa::default_target()).run({{{base, bytes_of(memory)}}}, base);
  return {&memory[results / 4], &memory[results / 4 + 3]};
}

TEST(Batch, DispatchesAKernel) { EXPECT_EQ(run(compute_state + walker() + end)[0], 30U); }

TEST(Batch, AnIndirectDispatchTakesItsCountsFromRegisters) {
  const Dwords counts = load_register(group_counts, 7) + load_register(group_counts + 4, 1) +
                        load_register(group_counts + 8, 3);
  EXPECT_EQ(run(compute_state + counts + walker(1 << 10) + end)[0], 105U);
}

TEST(Batch, APredicateSkipsADispatch) {
  const auto dispatch_if_equal = [](uint64_t a, uint64_t b) {
    const Dwords compare = load_pair(predicate_sources, a) + load_pair(predicate_sources + 8, b);
    return run(compute_state + compare + Dwords{0x06000082} + walker(1 << 8) + end)[0];
  };
  EXPECT_EQ(dispatch_if_equal(0x100000005, 0x100000005), 30U);
  EXPECT_EQ(dispatch_if_equal(0x100000005, 5), 0U);
}

TEST(Batch, ComputesWith64Bits) {
  // R2 = R0 - R1, and R3 is the borrow.
  const Dwords subtract = {0x0D000004, 0x08008000, 0x08008401, 0x10100000, 0x18000831, 0x18000C33};
  const Dwords save = store_register(0, general + 16) + store_register(1, general + 20) +
                      store_register(2, general + 24) + end;
  EXPECT_THAT(run(load_pair(general, 0x500000001) + load_pair(general + 8, 3) + subtract + save),
              ElementsAre(0xFFFFFFFE, 4, 0));
  EXPECT_THAT(run(load_pair(general, 2) + load_pair(general + 8, 3) + subtract + save),
              ElementsAre(~0U, ~0U, ~0U));
}

TEST(Batch, OnlyASecondLevelBatchReturns) {
  const auto jump = [](uint32_t flags) {
    return run(Dwords{0x18800001 | flags, base + 0x300, 0} + store_data(1, 2) + end,
               store_data(0, 1) + end);
  };
  EXPECT_THAT(jump(0), ElementsAre(1, 0, 0));
  EXPECT_THAT(jump(1 << 22), ElementsAre(1, 2, 0));
}

TEST(Batch, FailsLoudly) {
  EXPECT_THAT([] { run({0x79270000, 0}); }, traps_with("does not know the command 0x79270000"));
  EXPECT_THAT([] { run({0x18800001, 0x20000, 0}); }, traps_with("not mapped"));
  EXPECT_THAT([] { run(store_register(0, general) + end); }, traps_with("register"));
}

}  // namespace
}  // namespace genslc::sim
