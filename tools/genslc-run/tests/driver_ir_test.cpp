// IR with a fixed layout, as a driver with its own front end gives it. Each test binds and pushes
// by the numbers in its text, and takes no layout from the object.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>
#include <numeric>

#include "driver/object.h"
#include "tools/genslc-run/tests/hand_launch.h"

namespace genslc::tools {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Dwords = std::vector<uint32_t>;

// Every shader has these, and writes a result for each invocation.
constexpr std::string_view common_resources = R"(
    resource kind=push_constants
    resource kind=storage_buffer binding=7
)";
constexpr uint32_t results_entry = 7;

class Heap final : public sim::StateTables {
 public:
  const sim::Surface& surface(unsigned index) override { return table.at(index); }
  const sim::Surface& bindless_surface(uint32_t handle) override { return by_handle.at(handle); }
  uint32_t first_sampler() const override { return 0; }
  const sim::SamplerState& sampler(uint32_t offset) override { return samplers.at(offset); }

  std::map<uint32_t, sim::Surface> table, by_handle;
  std::map<uint32_t, sim::SamplerState> samplers;
};

class DriverIr : public testing::TestWithParam<std::string_view> {
 protected:
  // The last pushed register is the one that each thread has its own copy of.
  void compile(std::string_view layout, std::string_view body, unsigned invocations = 4) {
    results_.resize(invocations);
    const std::string text = fmt::format(
        "shader stage=compute workgroup_size=[{}, 1, 1]\nlayout {}{}{}\n"
        "%at = ishl.i32 %lane, 2\nstore [1] 0, %at, %result",
        invocations, layout, common_resources, body);
    object_ = compile_stage("driver.ir", text, options_for(GetParam()));
  }

  // `pushed` is what one thread gets, but for its subgroup id.
  Dwords run(Dwords pushed, std::optional<unsigned> subgroup_id_dword = std::nullopt) {
    const backend::CompiledStage& stage = object_.stages.at(0);
    sim::Shader shader{stage.state, {load_kernel(*object_.target, stage.kernels.at(0))}};
    pushed.resize(size_t{8} * stage.state.push_registers);
    shader.state.compute.per_thread_registers = std::exchange(shader.state.push_registers, 0);
    for (unsigned thread = 0; thread < stage.state.compute.threads_per_group; ++thread) {
      if (subgroup_id_dword) pushed.at(*subgroup_id_dword) = thread;
      shader.push_constants.insert(shader.push_constants.end(), pushed.begin(), pushed.end());
    }
    heap_->table[results_entry] = buffer_of(results_);
    shader.tables = heap_;
    sim::dispatch(shader, {1, 1, 1});
    return results_;
  }

  driver::Object object_;
  std::shared_ptr<Heap> heap_ = std::make_shared<Heap>();

 private:
  Dwords results_;
};

TEST_P(DriverIr, NumbersInvocationsFromThePushedSubgroupId) {
  compile("push=[{size=32}] subgroup_id_offset=12 simd=8", R"(
      %lane = load_system.i32 [local_invocation_id]
      %first = load_constant.i32 [0] 0, 4
      %result = iadd.i32 %lane, %first)",
          20);
  Dwords expected(20);
  std::iota(expected.begin(), expected.end(), 100);
  EXPECT_EQ(run({0, 100}, 3), expected);
}

TEST_P(DriverIr, IndexesPushConstantsInTheirRegisters) {
  compile("push=[{size=64}]", R"(
      %lane = load_system.i32 [local_invocation_index]
      %offset = imul.i32 %lane, 16
      %pair = load_constant.i32x2 [0] 0, %offset
      %result = extract.i32 [1] %pair)");
  EXPECT_THAT(run({0, 11, 0, 0, 0, 12, 0, 0, 0, 13, 0, 0, 0, 14}), ElementsAre(11, 12, 13, 14));
}

TEST_P(DriverIr, ReadsZerosFromMaskedRegisters) {
  compile("push=[{size=32}, {resource=2 offset=64 size=64 masked=true}] valid_mask_offset=8", R"(
      resource kind=uniform_buffer binding=1
      %lane = load_system.i32 [local_invocation_index]
      %a = load_constant.i32 [2] 0, 64
      %b = load_constant.i32 [2] 0, 100
      %result = iadd.i32 %a, %b)");
  Dwords pushed(24);
  pushed[8] = 1000, pushed[17] = 7;
  for (const auto& [mask, sum] : {std::pair(0b110U, 1007U), {0b010, 1000}, {0b100, 7}, {0, 0}}) {
    pushed[2] = mask;
    EXPECT_THAT(run(pushed), testing::Each(sum));
  }
}

// The simulator traps on any other kind of read from such a surface.
TEST_P(DriverIr, ReadsTypedUniformBuffersThroughTheSampler) {
  compile("push=[{size=32}] typed_uniform_buffers=true", R"(
      resource kind=uniform_buffer binding=3
      %lane = load_system.i32 [local_invocation_index]
      %offset = imul.i32 %lane, 8
      %result = load_constant.i32 [2] 0, %offset)");
  Dwords uniforms = {5, 0, 6, 0, 7, 0, 8, 0, 0, 0, 0, 0};
  sim::Surface& surface = heap_->table[3] = buffer_of(uniforms, sim::Format::rgba32_float);
  surface.row_pitch = 1;
  surface.extent.width = 32;
  EXPECT_THAT(run({}), ElementsAre(5, 6, 7, 8));
}

TEST_P(DriverIr, ComputesATableIndex) {
  compile("push=[{size=32}]", R"(
      resource kind=storage_buffer binding=2 array_size=4
      %lane = load_system.i32 [local_invocation_index]
      %element = iand.i32 %lane, 2
      %result = load.i32 [2] %element, 0)");
  Dwords first = {21}, third = {23};
  heap_->table = {{2, buffer_of(first)}, {4, buffer_of(third)}};
  EXPECT_THAT(run({}), ElementsAre(21, 21, 23, 23));
}

TEST_P(DriverIr, TakesADifferentHandleInEachLane) {
  constexpr std::string_view body = R"(
      resource kind=storage_buffer array_size=0
      %lane = load_system.i32 [local_invocation_index]
      %odd = iand.i32 %lane, 1
      %state = imul.i32 %odd, 70000
      %handle = ishl.i32 %state, 12
      %result = load.i32 [2] %handle, 0)";
  if (!isa::find_target(GetParam())->has(isa::Feature::bindless_surfaces)) {
    EXPECT_THAT([&] { compile("push=[{size=32}]", body); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("bindless surfaces")));
    return;
  }
  compile("push=[{size=32}]", body);
  Dwords even = {30}, odd = {31};
  heap_->by_handle = {{0, buffer_of(even)}, {70000, buffer_of(odd)}};
  EXPECT_THAT(run({}), ElementsAre(30, 31, 30, 31));
}

TEST_P(DriverIr, LoadsSmallLiteralsWithOneMove) {
  compile("push=[{size=32}] subgroup_id_offset=0", R"(
      %lane = load_system.i32 [local_invocation_index]
      %x = u2f.f32 %lane
      %a = exact ffma.f32 %x, 3.0, 0.5
      %b = exact ffma.f32 %a, -3.0, 20.0
      %c = exact ffma.f32 %b, 4.0, 100.0
      %d = exact ffma.f32 %c, 2.0, %x
      %result = f2u.i32 %d)");
  EXPECT_THAT(run({}, 0), ElementsAre(348, 277, 206, 135));
  const gen::Listing listing = gen::decode(*object_.target, object_.stages[0].kernels[0].code);
  EXPECT_EQ(std::ranges::count(listing.instructions, gen::Type::vf,
                               [](const gen::Instruction& in) { return in.src[0].type; }),
            1);
}

TEST_P(DriverIr, ListsItsRelocationsInTheObject) {
  compile("push=[{size=32}]", R"(
      %lane = load_system.i32 [local_invocation_index]
      %scale = load_system.i32 [relocated, 3]
      %bias = load_system.i32 [relocated, 900]
      %scaled = imul.i32 %lane, %scale
      %result = iadd.i32 %scaled, %bias)");
  object_ = driver::read_object(driver::write_object(object_));
  backend::Kernel& kernel = object_.stages.at(0).kernels.at(0);
  ASSERT_EQ(kernel.relocations.size(), 2U);
  const std::map<uint32_t, uint32_t> values = {{3, 0x10001}, {900, 5}};
  for (const auto [id, offset] : kernel.relocations)
    std::memcpy(&kernel.code.at(offset), &values.at(id), 4);
  EXPECT_THAT(run({}), ElementsAre(5, 0x10006, 0x20007, 0x30008));
}

INSTANTIATE_TEST_SUITE_P(Targets, DriverIr, testing::Values("ivb", "hsw", "bdw", "skl", "tgl"),
                         [](const auto& test) { return std::string(test.param); });

std::string refusal_of(const std::string& text,
                       const driver::Options& options = options_for("skl")) {
  try {
    compile_stage("driver.ir", text, options);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "it compiles";
}

TEST(BadIr, IsRefusedWithItsLine) {
  const std::string compute = "shader stage=compute\n";
  EXPECT_THAT(refusal_of(compute + "%a = fadd.f32 %b, 1.0"), HasSubstr("driver.ir:2: error"));
  EXPECT_THAT(refusal_of(compute + "\n%a = load_system.f32 [frag_coord]"),
              HasSubstr("driver.ir:3: error: invalid IR: a compute shader has no frag_coord"));
  EXPECT_THAT(refusal_of(compute + "store [4] 0, 0, 1"),
              HasSubstr("driver.ir:2: error: invalid IR"));
  EXPECT_THAT(refusal_of(compute + "r0: loop"), HasSubstr("a region has no end"));
}

TEST(BadIr, HasALayoutThatTheHardwareCannotGive) {
  const std::string compute = "shader stage=compute\nlayout ";
  EXPECT_THAT(refusal_of(compute), HasSubstr("does not push the subgroup id"));
  EXPECT_THAT(refusal_of(compute + "push=[{size=32}]"), HasSubstr("names resource 0"));
  EXPECT_THAT(refusal_of(compute + "simd=4"), HasSubstr("simd must be 8, 16 or 32"));
  const std::string vertex = "shader\nlayout\n";
  EXPECT_THAT(refusal_of(vertex + "resource binding=250 array_size=20"),
              HasSubstr("binding table entries"));
  EXPECT_THAT(refusal_of(vertex + "output location=3 component=2 type=f32x3"),
              HasSubstr("not within one slot"));
  EXPECT_THAT(refusal_of(vertex, options_for("snb")), HasSubstr("a fixed layout on snb"));
  EXPECT_THAT(refusal_of(vertex, options_for("skl", {.flat_shade = true})),
              HasSubstr("takes no pipeline state"));
}

}  // namespace
}  // namespace genslc::tools
