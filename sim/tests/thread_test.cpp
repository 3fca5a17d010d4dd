// Instructions, control flow, the data port and the traps, through compute kernels.
#include <cmath>

#include "sim/dispatch.h"
#include "sim/half.h"
#include "sim/tests/fixtures.h"

namespace genslc::sim {
namespace {

using testing::Each;
using testing::ElementsAre;
using Dwords = std::vector<uint32_t>;

// SIMD8 threads in which r1 holds the invocation's index and r3 is stored at that index of surface
// 0.
struct Compute {
  explicit Compute(std::string_view body, uint8_t threads = 1)
      : output(threads * 8),
        shader(make_shader({.stage = gen::Stage::compute,
                            .scratch_bytes = 1024,
                            .compute = {threads, ~0u, true, 1024, 1}},
                           8,
                           fmt::format(R"(
          shl (8) r2.0<1>:ud r1.0<8;8,1>:ud 2:ud
          {}
          send (8) null r2 0xC 0x04026E00
          (W) mov (8) r127.0<1>:ud r0.0<8;8,1>:ud
          (W) send (8) null r127 0x27 0x02000010 {{EOT}})",
                                       body))) {
    shader.surfaces = {buffer_surface(bytes_of(output))};
    for (uint32_t i = 0; i < output.size(); ++i) shader.push_constants.push_back(i);
  }

  Dwords run(const Options& options = {.step_limit = 1000}) {
    dispatch(shader, {1, 1, 1}, options);
    return output;
  }

  Dwords output;
  Shader shader;
};

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

// The result of `instruction` on r4, r5 and r6, which hold the same values in every lane.
uint32_t result_of(std::string_view instruction, uint32_t a, uint32_t b = 0, uint32_t c = 0) {
  return Compute(fmt::format("mov (8) r4.0<1>:ud {:#x}:ud\nmov (8) r5.0<1>:ud {:#x}:ud\n"
                             "mov (8) r6.0<1>:ud {:#x}:ud\nmov (8) r3.0<1>:ud 0:ud\n{}",
                             a, b, c, instruction))
      .run()[0];
}

void expect_trap(std::string_view body, const char* words, uint8_t threads = 1) {
  EXPECT_THAT([&] { Compute(body, threads).run(); }, traps_with(words)) << body;
}

TEST(Arithmetic, FollowsTheHardwareOnNanAndDenormals) {
  EXPECT_EQ(result_of("sel (8) (lt)f0.0 r3.0<1>:f r4.0<8;8,1>:f r5.0<8;8,1>:f", bits(2), bits(NAN)),
            bits(2));
  EXPECT_EQ(result_of("sel (8) (ge)f0.0 r3.0<1>:f r4.0<8;8,1>:f r5.0<8;8,1>:f", bits(NAN), bits(2)),
            bits(2));
  EXPECT_EQ(result_of("cmp (8) (ne)f0.0 r3.0<1>:f r4.0<8;8,1>:f r4.0<8;8,1>:f", bits(NAN)), ~0u);
  EXPECT_EQ(result_of("mov (8) (sat)r3.0<1>:f r4.0<8;8,1>:f", bits(NAN)), 0u);
  EXPECT_EQ(result_of("mov (8) r3.0<1>:f r4.0<8;8,1>:f", 1), 1u);
  EXPECT_EQ(result_of("add (8) r3.0<1>:f r4.0<8;8,1>:f r4.0<8;8,1>:f", 1), 0u);
}

TEST(Arithmetic, ConversionsTruncateAndClamp) {
  EXPECT_EQ(result_of("mov (8) r3.0<1>:d r4.0<8;8,1>:f", bits(-2.9f)), -2u);
  EXPECT_EQ(result_of("mov (8) r3.0<1>:d r4.0<8;8,1>:f", bits(1e20f)), 0x7FFFFFFFu);
  EXPECT_EQ(result_of("mov (8) r3.0<1>:ud r4.0<8;8,1>:f", bits(-1)), 0u);
  EXPECT_EQ(result_of("add (8) (sat)r3.0<1>:ud r4.0<8;8,1>:ud r5.0<8;8,1>:ud", ~0u, 5), ~0u);
  EXPECT_EQ(result_of("mov (8) r3.0<2>:hf r4.0<8;8,1>:f", bits(1.0008f)), 0x3C01u);
  EXPECT_EQ(result_of("(W) or (1) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x30:ud {Switch}\n"
                      "mov (8) r3.0<2>:hf r4.0<8;8,1>:f",
                      bits(1.0008f)),
            0x3C00u);
}

TEST(Arithmetic, EveryHalfFloatSurvivesARoundTrip) {
  for (uint32_t half = 0; half <= 0x7C00; ++half)
    ASSERT_EQ(to_small_float(from_small_float(half)), half);
  EXPECT_EQ(from_small_float(0xC100), -2.5f);
  EXPECT_EQ(to_small_float(65520), 0x7C00u);
}

TEST(Arithmetic, ThreeSourceOperandOrder) {
  const auto run = [](const char* opcode, const char* type, uint32_t a, uint32_t b, uint32_t c) {
    return result_of(
        fmt::format("{0} r3.0<1>:{1} r4.0<2;1>:{1} r5.0<2;1>:{1} r6.0<1>:{1}", opcode, type), a, b,
        c);
  };
  EXPECT_EQ(run("mad (8)", "f", bits(1), bits(2), bits(3)), bits(7));
  EXPECT_EQ(run("lrp (8)", "f", bits(0.25f), bits(8), bits(4)), bits(5));
  EXPECT_EQ(run("csel (8) (lt)f0.0", "f", bits(1), bits(2), bits(-1)), bits(1));
  EXPECT_EQ(run("bfe (8)", "d", 4, 8, 0xA00), -6u);
  EXPECT_EQ(run("bfi2 (8)", "ud", 0xF0, 0x5, 0xABC), 0xA5Cu);
}

TEST(Arithmetic, Integers) {
  EXPECT_EQ(result_of("and (8) r3.0<1>:d ~r4.0<8;8,1>:d r5.0<8;8,1>:d", 0b0110, 0b1100), 0b1000u);
  EXPECT_EQ(result_of("asr (8) r3.0<1>:d r4.0<8;8,1>:d r5.0<8;8,1>:d", -64, 34), -16u);
  EXPECT_EQ(result_of("math.irem (8) r3.0<1>:d r4.0<8;8,1>:d r5.0<8;8,1>:d", -7, 2), -1u);
  EXPECT_EQ(result_of("fbh (8) r3.0<1>:ud r4.0<8;8,1>:d", -5), 29u);
  EXPECT_EQ(result_of("mul (8) acc0.0<1>:ud r4.0<8;8,1>:ud r5.0<16;8,2>:uw\n"
                      "mach (8) r3.0<1>:ud r4.0<8;8,1>:ud r5.0<8;8,1>:ud {AccWrEn}",
                      0xDEADBEEF, 0xCAFEF00D),
            uint64_t{0xDEADBEEF} * 0xCAFEF00D >> 32);
  EXPECT_EQ(result_of("addc (8) r7.0<1>:ud r4.0<8;8,1>:ud r5.0<8;8,1>:ud {AccWrEn}\n"
                      "mov (8) r3.0<1>:ud acc0.0<8;8,1>:ud",
                      ~0u, 2),
            1u);
}

TEST(Regions, DirectAndIndirect) {
  EXPECT_THAT(Compute("mov (8) r3.0<1>:ud r1.1<4;4,0>:ud").run(),
              ElementsAre(1, 1, 1, 1, 5, 5, 5, 5));
  EXPECT_THAT(Compute(R"((W) add (8) a0.0<1>:uw -r2.0<16;8,2>:w 28:w
                         mov (8) r3.0<1>:ud r[a0.0,32]<1,0>:ud)")
                  .run(),
              ElementsAre(7, 6, 5, 4, 3, 2, 1, 0));
}

TEST(ControlFlow, LanesLeaveALoopOneByOne) {
  // Sums the odd numbers below the lane's index.
  EXPECT_THAT(Compute(R"(
      mov (8) r3.0<1>:d 0:d
      mov (8) r4.0<1>:d -1:d
    Loop:
      add (8) r4.0<1>:d r4.0<8;8,1>:d 1:d
      cmp (8) (ge)f0.0 null<1>:d r4.0<8;8,1>:d r1.0<8;8,1>:d
      (f0.0) break (8) While While
      and (8) (eq)f0.0 null<1>:d r4.0<8;8,1>:d 1:d
      (f0.0) cont (8) While While
      add (8) r3.0<1>:d r3.0<8;8,1>:d r4.0<8;8,1>:d
    While:
      while (8) Loop)")
                  .run(),
              ElementsAre(0, 0, 1, 1, 4, 4, 9, 9));
}

constexpr const char* two_ways = R"(
      cmp (8) (lt)f0.0 null<1>:d r1.0<8;8,1>:d {}:d
      (f0.0) if (8) Else Endif
      mov (8) r3.0<1>:d 1:d
      else.b (8) Join Endif
    Else:
      mov (8) r3.0<1>:d 2:d
    Join:
      nop
    Endif:
      endif (8) Next
    Next:)";

TEST(ControlFlow, RecordsWhichInstructionsRan) {
  EXPECT_THAT(Compute(fmt::format(two_ways, 3)).run(), ElementsAre(1, 1, 1, 2, 2, 2, 2, 2));
  Compute uniform(fmt::format(two_ways, 0));
  EXPECT_THAT(uniform.run(), Each(2u));
  EXPECT_EQ(uniform.shader.kernels[0]->executed()[3], 0);
  EXPECT_EQ(uniform.shader.kernels[0]->executed()[5], 1);
}

TEST(ControlFlow, TracesOneLane) {
  std::string trace;
  const auto record = [&](const TraceStep& step) { trace += to_string(step) + '\n'; };
  Compute(fmt::format(two_ways, 3)).run({.trace = {gen::Stage::compute, {}, 5, record}});
  EXPECT_THAT(trace, testing::ContainsRegex("flag clear\n.*- mov [^\n]* 1:d\n.* 2:d += 2\n"));
}

TEST(Undefined, BitsThatAreMaskedAwayDoNotCount) {
  EXPECT_THAT(Compute("mov (8) r4.0<2>:uw 5:uw\nand (8) r3.0<1>:ud r4.0<8;8,1>:ud 0xFFFF:ud").run(),
              Each(5u));
  expect_trap("mov (8) r4.0<2>:uw 5:uw\nand (8) r3.0<1>:ud r4.0<8;8,1>:ud 0x1FFFF:ud",
              "stored is undefined");
  EXPECT_THAT(
      Compute(
          "(W) mov (1) f0.0<1>:uw 0xFF:uw\n(f0.0) sel (8) r3.0<1>:ud r1.1<0;1,0>:ud r9.0<8;8,1>:ud")
          .run(),
      Each(1u));
}

TEST(Undefined, TrapsWhereItMattersAndNamesTheInstruction) {
  expect_trap("mov (4) r3.0<1>:ud 1:ud",
              "is undefined, at byte 32 of the SIMD8 compute kernel: send (8|M0)");
  expect_trap("add (8) r2.0<1>:d r2.0<8;8,1>:d r9.0<8;8,1>:d", "an address is undefined");
  expect_trap("(f0.0) if (8) A A\nA: endif (8) B\nB:", "condition of a branch");
  expect_trap("mov (8) r3.0<1>:d 0:d\n(f0.0) mov (8) r3.0<1>:d 1:d", "stored is undefined");
  expect_trap("send (8) r3 r2 0xC 0x02106EFE", "stored is undefined");
  EXPECT_NO_THROW(Compute("").run({.trap_undefined = false}));
}

TEST(Traps, RunTimeRules) {
  expect_trap("L: while (8) L", "has not ended after 1000");
  expect_trap(
      "cmp (8) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 3:d\n"
      "L: (f0.0) if (8) E E\nbreak (8) W W\nnop\nE: endif (8) W\nW: while (8) L",
      "F4: the jump passes");
  expect_trap("(W) mov (4) a0.0<1>:uw 0:uw\nmov (8) r3.0<1>:ud r[a0.0,0]<1,0>:ud", "R15: a lane");
  expect_trap("(W) mov (1) a0.0<1>:uw 28:uw\nmov (8) r3.0<1>:ud r[a0.0,4]<0;1,0>:ud", "carries");
  expect_trap("send (8) r3 r1 0xC 0x02106E00", "multiple of 4");
  expect_trap("send (8) r3 r2 0xC 0x02206E00", "S1");
  expect_trap("send (8) r3 r2 0xC 0x02106E05", "nothing is bound");
  expect_trap("send (8) r3 r1 0xA 0x021D0000", "S12: the header");
  expect_trap("send (8) r3 r0 0xA 0x021D0020", "S12: an access passes");
  expect_trap("(W) send (8) null r0 0x3 0x02000004", "masked barrier id");
  expect_trap("(W) wait n0.0<0;1,0>:ud", "follows no barrier");
}

TEST(DataPort, SpillsObeyTheExecutionMask) {
  EXPECT_THAT(Compute(R"(
      sends (8) null r0 r1 0x4A 0x020F0003
      cmp (8) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 4:d
      (f0.0) sends (8) null r0 r2 0x4A 0x020F0003
      send (8) r3 r0 0xA 0x021D0003)")
                  .run(),
              ElementsAre(0, 4, 8, 12, 4, 5, 6, 7));
}

TEST(DataPort, AtomicsServeLanesInOrder) {
  Compute counter("mov (8) r4.0<1>:ud 0:ud\nsend (8) r3 r4 0xC 0x0210B501");
  Dwords count = {10};
  counter.shader.surfaces.push_back(buffer_surface(bytes_of(count)));
  EXPECT_THAT(counter.run(), ElementsAre(10, 11, 12, 13, 14, 15, 16, 17));
  EXPECT_EQ(count[0], 18u);
}

TEST(DataPort, TypedReadsDoNotConvertNormalisedFormats) {
  Compute read("send (8) r3 r1 0xC 0x02115E01");
  Image integers(SurfaceType::d1, Format::rgba8_uint, {4}),
      colors(SurfaceType::d1, Format::rgba8_unorm, {4});
  integers.fill({9, 0, 0, 0});
  read.shader.surfaces.push_back(integers.surface());
  EXPECT_THAT(read.run(), ElementsAre(9, 9, 9, 9, 0, 0, 0, 0));
  colors.fill(to_texel({1, 0, 0, 1}));
  read.shader.surfaces[1] = colors.surface();
  EXPECT_EQ(read.run()[0], 0xFF0000FFU);
}

TEST(DataPort, AnAtomicByVirtualAddressCarriesAcrossDwords) {
  constexpr uint64_t base = 0x7'0000'1000;
  std::vector<uint64_t> memory = {0xFFFFFFFC};
  const auto add_one = [&](uint64_t address) {
    Compute add(fmt::format(R"(
        mov (8) r10.0<1>:uq {:#x}:uq
        mov (8) r12.0<1>:uq 1:uq
        send (8) r14 r10 0xC 0x0824B7FD
        mov (8) r3.0<1>:ud r14.1<8;4,2>:ud)",
                            address));
    add.shader.memory_at = [&](uint64_t at) {
      return at - base < 8 ? bytes_of(memory).subspan(at - base) : std::span<uint8_t>();
    };
    return add.run();
  };
  EXPECT_THAT(add_one(base), ElementsAre(0, 0, 0, 0, 1, 1, 1, 1));
  EXPECT_EQ(memory[0], 0x1'0000'0004u);
  EXPECT_THAT([&] { add_one(base + 4); }, traps_with("not aligned"));
  EXPECT_THAT([&] { add_one(base + 8); }, traps_with("nothing is mapped"));
}

TEST(SamplerUnit, FindsASampleThroughTheControlValue) {
  Image image(SurfaceType::d2, Format::r32_uint, {}, 1, false, 4);
  for (unsigned sample = 0; sample < 4; ++sample)
    image.surface().store({.sample = sample}, {sample * 10});
  const auto fetch = [&](std::string_view fetch_control) {
    Compute read(fmt::format(R"(
        (W) mov (16) r10.0<1>:ud 0:ud
        mov (8) r9.0<1>:ud r1.0<8;8,1>:ud
        {}
        send (8) r3 r9 0x2 0x0613C001)",
                             fetch_control));
    read.shader.surfaces.push_back(image.surface());
    return read.run();
  };
  EXPECT_THAT(fetch("send (8) r10 r11 0x2 0x0213D001"), ElementsAre(0, 10, 20, 30, 0, 10, 20, 30));
  EXPECT_THAT(fetch(""), testing::Each(0));
}

constexpr const char* barrier = R"(
    (W) mov (8) r9.0<1>:ud 0:ud
    (W) and (1) r9.2<1>:ud r0.2<0;1,0>:ud 0x8F000000:ud
    (W) send (8) null r9 0x3 0x02000004
    (W) wait n0.0<0;1,0>:ud)";

TEST(Barriers, LetThreadsExchangeValues) {
  constexpr const char* exchange = R"(
      sends (8) null r2 r1 0x4C 0x02026EFE {}
      xor (8) r4.0<1>:ud r2.0<8;8,1>:ud 32:ud
      send (8) r3 r4 0xC 0x02106EFE)";
  EXPECT_THAT(Compute(fmt::format(exchange, barrier), 2).run(),
              ElementsAre(8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7));
  expect_trap(fmt::format(exchange, ""), "stored is undefined", 2);
}

TEST(Barriers, TrapWhenAThreadNeverArrives) {
  expect_trap(fmt::format("mov (8) r3.0<1>:d 0:d\ncmp (8) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 8:d\n"
                          "(f0.0) if (8) A A{}\nA: endif (8) B\nB:",
                          barrier),
              "S10: threads wait", 2);
}

}  // namespace
}  // namespace genslc::sim
