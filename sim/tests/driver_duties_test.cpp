// What the simulator demands of a driver's state, and the errata that only values can show.
#include "isa/gen/messages.h"
#include "isa/tests/registers.h"
#include "sim/dispatch.h"
#include "sim/draw.h"
#include "sim/tests/fixtures.h"

namespace genslc::sim {
namespace {

using testing::ElementsAre;

const isa::Target& target_named(std::string_view name) { return *isa::find_target(name); }

// No vertices are needed, since the state is checked first.
Draw draw_with(std::string_view target, std::initializer_list<unsigned> widths, unsigned samples,
               bool per_sample = false) {
  Draw state{.raster = {.samples = samples}};
  state.fragment.state = {.stage = gen::Stage::fragment, .fragment = {.per_sample = per_sample}};
  for (const unsigned simd : widths) {
    state.fragment.state.enable_width(target_named(target), simd);
    state.fragment.kernels.push_back(
        std::make_shared<Kernel>(target_named(target), std::span<const uint8_t>(), simd));
  }
  return state;
}

TEST(PixelDispatch, TakesOnlyWidthsThatGoTogether) {
  const auto expect_trap = [](const Draw& state, const char* words) {
    EXPECT_THAT([&] { draw(state); }, traps_with(words));
  };
  EXPECT_NO_THROW(draw(draw_with("skl", {8, 16, 32}, 8)));
  EXPECT_NO_THROW(draw(draw_with("skl", {32}, 16, true)));
  EXPECT_NO_THROW(draw(draw_with("tgl", {16, 32}, 1)));
  expect_trap(draw_with("skl", {8, 16, 32}, 16), "16 samples");
  expect_trap(draw_with("skl", {8, 32}, 1), "without SIMD16");
  expect_trap(draw_with("skl", {8, 16}, 4, true), "beside SIMD8");
  expect_trap(draw_with("tgl", {32}, 1), "without SIMD16");
  expect_trap(draw_with("tgl", {16, 32}, 4, true), "each sample in SIMD32");
}

TEST(PixelDispatch, NeedsPsexecForAKernelThatWritesMemory) {
  Draw state{.depth = {.test = true}};
  state.fragment = make_shader({.stage = gen::Stage::fragment, .writes_memory = true}, 8,
                               "send (8) null r2 0xC 0x04026E01");
  EXPECT_THAT([&] { draw(state); }, traps_with("PSEXEC"));
  state.fragment.runs_despite_tests = true;
  EXPECT_NO_THROW(draw(state));
}

// One SIMD8 thread, with 0 to 7 in r1, that stores r3 to surface 0.
struct Probe {
  Probe(std::string_view body, const Surface& surface, std::string_view target = "skl")
      : shader(make_shader({.stage = gen::Stage::compute, .compute = {.per_thread_registers = 1}},
                           8,
                           fmt::format("{}\nshl (8) r2.0<1>:ud r1.0<8;8,1>:ud 2:ud\n"
                                       "send (8) null r2 0xC 0x04026E00\n"
                                       "(W) send (8) null r0 0x27 0x02000010 {{EOT}}",
                                       body),
                           target_named(target))) {
    shader.surfaces = {buffer_surface(bytes_of(output)), surface};
    shader.push_constants = {0, 1, 2, 3, 4, 5, 6, 7};
  }

  std::vector<uint32_t> run() {
    dispatch(shader, {1, 1, 1});
    return output;
  }

  std::vector<uint32_t> output = std::vector<uint32_t>(8);
  Shader shader;
};

constexpr const char* read_dwords =
    "shl (8) r4.0<1>:ud r1.0<8;8,1>:ud 2:ud\nsend (8) r3 r4 0xC 0x02106E01";
constexpr const char* read_block = "(W) mov (8) r4.0<1>:ud 0:ud\n(W) send (8) r3 r4 0x9 0x02180201";

TEST(Buffers, MustBeRawForUntypedMessages) {
  std::vector<uint32_t> words(8, 5);
  const Surface typed = buffer_surface(bytes_of(words), Format::rgba32_float);
  EXPECT_THAT([&] { Probe(read_dwords, typed).run(); }, traps_with("not RAW"));
  EXPECT_EQ(Probe(read_block, typed).run(), words);
}

TEST(Buffers, EndAtTheirLastWholeDword) {
  std::vector<uint32_t> words = {1, 2, 3, 4, 5, 6};
  Surface buffer = buffer_surface(bytes_of(words).first(22));
  EXPECT_THAT(Probe(read_dwords, buffer).run(), ElementsAre(1, 2, 3, 4, 5, 0, 0, 0));
  buffer.extent.width = 24;
  EXPECT_THAT(Probe(read_dwords, buffer).run(), ElementsAre(1, 2, 3, 4, 5, 6, 0, 0));
}

TEST(Buffers, MustStartOnAnOwordForBlocks) {
  std::vector<uint32_t> words(8, 5);
  Surface buffer = buffer_surface(bytes_of(words));
  buffer.starts_on_oword = false;
  EXPECT_EQ(Probe(read_dwords, buffer).run(), words);
  EXPECT_THAT([&] { Probe(read_block, buffer).run(); }, traps_with("16 bytes"));
}

TEST(SamplerCount, MustBeZeroOnIceLake) {
  Probe probe("mov (8) r3.0<1>:ud 1:ud", {}, "icl");
  EXPECT_NO_THROW(probe.run());
  probe.shader.sampler_count_field = 1;
  EXPECT_THAT([&] { probe.run(); }, traps_with("L3"));
}

TEST(Accumulator, FollowsTheDestination) {
  EXPECT_THAT(
      [] { Probe("(W) mach (1) r3.1<1>:d r1.0<0;1,0>:d r1.0<0;1,0>:d {AccWrEn}", {}).run(); },
      traps_with("R13"));
}

// For what iga64 cannot assemble. r1 holds 0 to 7, and r2 and r3 zeros.
void run_messages(std::string_view name, std::vector<gen::Instruction> code,
                  const Surface& surface) {
  const isa::Target& target = target_named(name);
  code.push_back(gen::send(8, gen::ThreadEnd{}.encode(target), {}, gen::grf(0)));
  code.back().end_of_thread = true;
  if (target.has(isa::Feature::software_scoreboard))
    code.front().dependencies.use = gen::Dependencies::TokenUse::takes;
  gen::LaunchState state{.stage = gen::Stage::compute, .compute = {.per_thread_registers = 3}};
  state.enable_width(target, 8);
  Shader shader{state, {std::make_shared<Kernel>(target, gen::assemble(target, code), 8)}};
  shader.surfaces = {surface};
  shader.samplers = {{}};
  for (uint32_t i = 0; i < 24; ++i) shader.push_constants.push_back(i < 8 ? i : 0);
  dispatch(shader, {1, 1, 1});
}

TEST(Errata, SizesOfMixedLevelsTrapOnTigerLake) {
  const Image image(SurfaceType::d2, Format::r32_float, {4, 4});
  const auto ask = [&](std::string_view name, unsigned levels) {
    const gen::SamplerMessage query{.op = gen::SamplerOp::resinfo, .parameters = 1};
    run_messages(name,
                 {gen::send(8, query.encode(target_named(name)), gen::grf(8), gen::grf(levels))},
                 image.surface());
  };
  EXPECT_NO_THROW(ask("icl", 1));
  EXPECT_NO_THROW(ask("tgl", 2));
  EXPECT_THAT([&] { ask("tgl", 1); }, traps_with("S17"));
}

TEST(Errata, GreenOfTwoDwordsCannotBeGatheredOnIvyBridge) {
  const auto gather_green = [](std::string_view name, Format format) {
    const gen::SamplerMessage message{
        .op = gen::SamplerOp::gather4, .header = true, .parameters = 2};
    const gen::Operand header = gen::grf(1, gen::Type::ud);
    run_messages(name,
                 {gen::mov(8, header, gen::grf(0, gen::Type::ud)),
                  gen::mov(1, header.element(gen::SamplerHeader::control_dword),
                           gen::imm_ud(gen::SamplerHeader{.gather_channel = 1}.encode())),
                  gen::send(8, message.encode(target_named(name)), gen::grf(8), header)},
                 Image(SurfaceType::d2, format, {4, 4}).surface());
  };
  EXPECT_NO_THROW(gather_green("ivb", Format::rgba32_float));
  EXPECT_NO_THROW(gather_green("bdw", Format::rg32_float));
  EXPECT_THAT([&] { gather_green("ivb", Format::rg32_float); }, traps_with("S18"));
}

TEST(Errata, AddressesWithMixedUpperHalvesTrapOnTigerLake) {
  const gen::GlobalAccess read{.kind = gen::GlobalAccess::Kind::byte_scattered, .size = 1};
  const gen::Instruction send =
      gen::send(8, read.encode(target_named("tgl")), gen::grf(8), gen::grf(1));
  EXPECT_THAT([&] { run_messages("tgl", {send}, {}); }, traps_with("S19"));
}

}  // namespace
}  // namespace genslc::sim
