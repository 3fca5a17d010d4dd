// Tiger Lake's threads: results that arrive late, and branches that only a fused partner takes.
#include "sim/dispatch.h"
#include "sim/tests/fixtures.h"

namespace genslc::sim {
namespace {

// Runs one SIMD8 thread, and gives what it leaves in r3.
uint32_t run(std::string_view body) {
  std::vector<uint32_t> memory = {7};
  Shader shader = make_shader({.stage = gen::Stage::compute}, 8,
                              fmt::format(R"(
      mov (8) r2.0<1>:ud 0:ud
      mov (8) r3.0<1>:ud 0:ud
      (W) sync.nop null {{@1}}
      {}
      (W) sync.allwr null
      send.dc1 (8) null r2 r3 0x40 0x02026E00 {{@1,$15}}
      (W) mov (8) r127.0<1>:ud r0.0<8;8,1>:ud
      (W) send.ts (8) null r127 null 0x0 0x02000010 {{EOT,@1}})",
                                          body),
                              *isa::find_target("tgl"));
  shader.surfaces = {buffer_surface(bytes_of(memory))};
  dispatch(shader, {1, 1, 1}, {.step_limit = 1000});
  return memory[0];
}

const std::string load = "send.dc1 (8) r4 r2 null 0x0 0x02106E00 {$1}\n";

TEST(Scoreboard, ALoadArrivesOnlyWhenItIsAwaited) {
  const std::string use = "mov (8) r3.0<1>:ud r4.0<8;8,1>:ud";
  EXPECT_EQ(run(load + use + " {$1.dst}"), 7u);
  for (const char* wait : {"", " {$1.src}", " {$2.dst}", " {@1}"})
    EXPECT_THAT([&] { run(load + use + wait); }, traps_with("D2")) << wait;
}

TEST(Scoreboard, APayloadIsBusyUntilItHasBeenRead) {
  const std::string reuse = "mov (8) r2.0<1>:ud 0:ud";
  EXPECT_EQ(run(load + reuse + " {$1.src}"), 0u);
  EXPECT_THAT([&] { run(load + reuse); }, traps_with("D2"));
}

TEST(Scoreboard, ArithmeticNeedsItsDistance) {
  const std::string pair =
      "mov (8) r4.0<1>:ud 5:ud\nmov (8) r5.0<1>:ud 6:ud\nmov (8) r3.0<1>:ud r4.0<8;8,1>:ud";
  EXPECT_EQ(run(pair + " {@2}"), 5u);
  EXPECT_THAT([&] { run(pair + " {@3}"); }, traps_with("D1"));
}

TEST(FusedThreads, SometimesRunAnArmThatNoLaneTakes) {
  std::string arms = "(W) mov (1) f0.0<1>:uw 0:uw\n";
  for (int i = 0; i < 12; ++i)
    arms += fmt::format(
        "(f0.0) if (8) E{0} E{0}\n(W) add (8) r3.0<1>:ud r3.0<8;8,1>:ud 1:ud {{@1}}\nE{0}: endif "
        "(8) N{0}\nN{0}: nop\n",
        i);
  EXPECT_THAT(run(arms), testing::AllOf(testing::Gt(0u), testing::Lt(12u)));
}

}  // namespace
}  // namespace genslc::sim
