// Each machine pass by itself: text in, text out.

#include <gmock/gmock.h>

#include <sstream>

#include "backend/i915/combine.h"
#include "backend/i915/compile.h"
#include "backend/i915/tests/check_allocation.h"
#include "backend/i915/text.h"
#include "ir/text.h"
#include "passes/link/varyings.h"

namespace genslc::backend::i915 {
namespace {

void expect_text(const std::string& actual, const std::string& indented) {
  std::string expected;
  std::istringstream lines(indented);
  for (std::string line; std::getline(lines >> std::ws, line);) expected += line + '\n';
  EXPECT_EQ(actual, expected);
}

// A fragment shader with one vec4 input and one colour output.
ir::Shader shader_with(const std::string& code) {
  ir::Shader shader = ir::parse(R"(
    input name="v" type=f32x4 location=0
    output name="o" type=f32x4 location=0)" +
                                code);
  passes::place_inputs_by_location(shader.interface, false);
  return shader;
}

// Selection leaves dead nodes, so its result is shown after combine().
std::string selected(const std::string& code) {
  Selection selection = select(shader_with(code), true);
  combine(selection.graph);
  selection.graph.inputs.clear();
  return print_constants(selection.constants) + print_graph(selection.graph);
}

std::string after(void (*pass)(Graph&), std::string_view text) {
  Graph graph = parse(text).graph;
  pass(graph);
  return print_graph(graph);
}

std::string combined(std::string_view text) { return after(combine, text); }
std::string with_sunk_addends(std::string_view text) { return after(sink_addends, text); }
std::string with_coordinates(std::string_view text) {
  return after(
      [](Graph& graph) { place_coordinates(graph, std::vector<bool>(graph.nodes.size()), true); },
      text);
}

std::string packed(std::string_view text) {
  const Graph graph = parse(text).graph;
  const channels::Packing packing = channels::pack(graph, 0);
  return print_packs(graph, packing.packs) + print_bundles(graph, packing.bundles);
}

template <size_t BatchLimit = 32>
std::string scheduled(std::string_view text) {
  const Listing listing = parse(text);
  return print_schedule(listing.graph, schedule(listing.graph, listing.packs, BatchLimit));
}

std::string allocated(std::string_view text) {
  const Listing listing = parse(text);
  const std::vector<Place> places = allocate(listing.graph, listing.bundles, listing.steps);
  EXPECT_EQ(check_allocation(listing.graph, listing.steps, places), "");
  return print_places(listing.graph, places);
}

// clang-format off
TEST(I915Select, ASelectTestsTheSignOfADifference) {
  expect_text(selected(R"(
    %x = load_input.f32 [0, 0]
    %y = load_input.f32 [0, 1]
    %z = load_input.f32 [0, 2]
    %w = load_input.f32 [0, 3]
    %less = flt.bool %x, %y
    %r = select.f32 %less, %z, %w
    store_output [0] %r
  )"), R"(
    %0 = add i0, -i1
    %1 = cmp %0, i3, i2 -> color.x
  )");
}

TEST(I915Select, APowerIsALogarithmAndAnExponential) {
  expect_text(selected(R"(
    %x = load_input.f32 [0, 0]
    %r = fpow.f32 %x, 2.5
    store_output [0, 1] %r
  )"), R"(
    # c0 = 2.5
    %0 = log i0
    %1 = mul %0, c0
    %2 = exp %1 -> color.y
  )");
}

TEST(I915Select, AConditionalDiscardIsAKill) {
  expect_text(selected(R"(
    %x = load_input.f32 [0, 0]
    %less = flt.bool %x, 0.5
    demote %less
  )"), R"(
    # c0 = 0.5
    %0 = add i0, -c0
    %1 = texkill %0, %0, %0, %0
  )");
}

TEST(I915Select, ADividedCoordinateBecomesAProjection) {
  expect_text(selected(R"(
    resource name="t" kind=combined_sampler
    %x = load_input.f32 [0, 0]
    %y = load_input.f32 [0, 1]
    %z = load_input.f32 [0, 2]
    %scale = frcp.f32 %z
    %s = fmul.f32 %x, %scale
    %t = fmul.f32 %y, %scale
    %st = vec.f32x2 %s, %t
    %texel = tex.f32x4 [0] 0, 0, %st, _, _, _, _, _
    %green = extract.f32 [1] %texel
    store_output [0] %green
  )"), R"(
    %0 = texldp s0, i0, i1, _, i2
    %1 = mov %0.y -> color.x
  )");
}

TEST(I915Combine, FusesAProductAndFoldsSaturation) {
  expect_text(combined(R"(
    %0 = mul i0, c0
    %1 = add i1, -%0
    %2 = mov.sat %1
    %dead = rcp i2
    %3 = mov %2 -> color.x
  )"), R"(
    %0 = mad.sat -i0, c0, i1 -> color.x
  )");
}

TEST(I915Combine, KeepsAProductThatSomethingElseNeeds) {
  expect_text(combined(R"(
    %0 = mul i0, i1
    %1 = add %0, i2 -> color.x
    %2 = frc %0 -> color.y
  )"), R"(
    %0 = mul i0, i1
    %1 = add %0, i2 -> color.x
    %2 = frc %0 -> color.y
  )");
}

TEST(I915Combine, ANegatedMinimumIsAMaximum) {
  expect_text(combined(R"(
    %0 = min i0, i1
    %1 = mov -%0 -> color.x
  )"), R"(
    %0 = max -i0, -i1 -> color.x
  )");
}

TEST(I915Combine, SinksAnAddendIntoAChain) {
  expect_text(with_sunk_addends(R"(
    %0 = mul i0, c0
    %1 = mad i1, c1, %0
    %2 = add %1, c2 -> color.x
  )"), R"(
    %0 = mad i0, c0, c2
    %1 = mad i1, c1, %0 -> color.x
  )");
}

TEST(I915Combine, GathersACoordinateInOneRegister) {
  expect_text(with_coordinates(R"(
    %0 = frc i0
    %1 = texld s0, %0, -i1
    %2 = mov %1.w -> color.x
  )"), R"(
    %0 = frc i0 -> h0.x
    %1 = mov -i1 -> h0.y
    %2 = texld s0, %0, %1
    %3 = mov %2.w -> color.x
  )");
}

TEST(I915Pack, LikeOperationsShareAnInstruction) {
  expect_text(packed(R"(
    %0 = frc i0
    %1 = frc i1
    %2 = mul %0, c0 -> color.x
    %3 = mul %1, c1 -> color.y
  )"), R"(
    pack %1 %0 = frc i1 | i0
    pack %3 %2 = mad %1, c1, 0 | %0, c0, 0
    bundle %0 %1
    bundle %2 %3
  )");
}

TEST(I915Pack, AChainOfProductsIsADotProduct) {
  expect_text(packed(R"(
    %0 = mul i0, c0
    %1 = mad i1, c1, %0
    %2 = mad i2, c2, %1 -> color.x
  )"), R"(
    pack %2 = dot i2, c2, 0 | i1, c1, 0 | i0, c0, 0
  )");
}

TEST(I915Pack, ASourceIsOneRegister) {
  expect_text(packed(R"(
    input i1 v1 T1
    %0 = frc i0 -> color.x
    %1 = frc i1 -> color.y
  )"), R"(
    pack %0 = frc i0
    pack %1 = frc i1
    bundle %0 %1
  )");
}

TEST(I915Pack, ScalarOperationsStayApart) {
  expect_text(packed(R"(
    %0 = rcp i0 -> color.x
    %1 = rcp i1 -> color.y
  )"), R"(
    pack %0 = rcp i0
    pack %1 = rcp i1
    bundle %0 %1
  )");
}

TEST(I915Schedule, IndependentReadsComeFirstAndShareAPhase) {
  expect_text(scheduled(R"(
    %0 = texld s0, i0, i1
    %1 = frc %0.x -> h0.xy
    %2 = texld s1, %1, %1
    %3 = texld s2, i0, i1
    %4 = mul %2.x, %3.x -> color.x
    pack %4 = mad %2.x, %3.x, 0
    pack %0
    pack %1 = frc %0.x
    pack %2
    pack %3
  )"), R"(
    phase 0
    pack %0
    pack %3
    pack %1 = frc %0.x
    phase 1
    pack %2
    pack %4 = mad %2.x, %3.x, 0
  )");
}

TEST(I915Schedule, ASmallBatchLimitAddsPhases) {
  expect_text(scheduled<1>(R"(
    %0 = texld s0, i0, i1
    %1 = texld s1, i0, i1
    %2 = frc %0.x
    %3 = mul %1.x, %2 -> color.x
    pack %0
    pack %1
    pack %2 = frc %0.x
    pack %3 = mad %1.x, %2, 0
  )"), R"(
    phase 0
    pack %0
    pack %2 = frc %0.x
    phase 1
    pack %1
    pack %3 = mad %1.x, %2, 0
  )");
}

TEST(I915Allocate, ValuesShareARegisterAndReuseDeadChannels) {
  expect_text(allocated(R"(
    %0 = rcp i0
    %1 = rcp i1
    %2 = mul %0, %1
    %3 = frc %2 -> color.x
    phase 0
    pack %0 = rcp i0
    pack %1 = rcp i1
    pack %2 = mad %0, %1, 0
    pack %3 = frc %2
  )"), R"(
    place %0 R0.x
    place %1 R0.y
    place %2 R0.x
    place %3 oC.x
  )");
}

TEST(I915Allocate, ATexelMayOverwriteItsOwnCoordinate) {
  expect_text(allocated(R"(
    %0 = frc i0 -> h0.xy
    %1 = frc i1 -> h1.xy
    %2 = texld s0, %0, %0
    %3 = texld s0, %1, %1
    %4 = mul %2.x, %3.x -> color.x
    phase 0
    pack %0 = frc i0
    pack %1 = frc i1
    phase 1
    pack %2
    pack %3
    pack %4 = mad %2.x, %3.x, 0
  )"), R"(
    place %0 R0.xy
    place %1 R1.xy
    place %2 R0.xyzw
    place %3 R1.xyzw
    place %4 oC.x
  )");
}

TEST(I915Allocate, ATexelAvoidsTheCoordinateOfAnEarlierReadInItsPhase) {
  expect_text(allocated(R"(
    %0 = frc i0 -> h0.xy
    %1 = texld s0, %0, %0
    %2 = texld s1, %0, %0
    %3 = mul %1.x, %2.x -> color.x
    phase 0
    pack %0 = frc i0
    phase 1
    pack %1
    pack %2
    pack %3 = mad %1.x, %2.x, 0
  )"), R"(
    place %0 R0.xy
    place %1 R1.xyzw
    place %2 R2.xyzw
    place %3 oC.x
  )");
}
// clang-format on

TEST(I915Text, AnErrorNamesItsLine) {
  for (const char* bad :
       {"%1 = frc %9", "%0 = frc i1", "%1 = add i0", "%1 = frc i0, i1", "%1 = nop", "%1 = frc %0.x",
        "%1 = frc.max i0", "%1 = frc i0 -> color", "%1 = texld s0", "%1 = frc i",
        "pack %0 = rcp i0", "pack %0 = frc i0 | i1", "place %0 T0.x", "input i0 v0 T32"}) {
    EXPECT_THAT([&] { parse(std::string("%0 = frc i0\n") + bad); },
                testing::ThrowsMessage<ir::Error>(testing::StartsWith("line 2: ")))
        << bad;
  }
}

TEST(I915Text, CompileReportsEachPassOfTheChosenProgram) {
  const ir::Shader shader = shader_with(R"(
    %x = load_input.f32 [0, 0]
    %f = ffract.f32 %x
    %r = fmul.f32 %f, 3.0
    store_output [0] %r)");
  std::vector<std::string> names;
  std::vector<std::string> texts;
  const CompiledProgram program =
      compile(shader, {.after_pass = [&](std::string_view pass, std::string_view text) {
                names.emplace_back(pass);
                texts.emplace_back(text);
              }});

  ASSERT_THAT(names, testing::ElementsAre("select", "combine", "place-coordinates", "pack",
                                          "schedule", "allocate", "emit"));
  EXPECT_EQ(program.packet, compile(shader, {}).packet);
  EXPECT_THAT(texts.back(), testing::HasSubstr("FRC R0.x, T0"));
  for (const std::string& text : std::span(texts).first(6))
    EXPECT_FALSE(parse(text).graph.nodes.empty());
  const Listing allocated = parse(texts[5]);
  EXPECT_EQ(allocated.steps.size(), program.usage.instructions());
  EXPECT_EQ(check_allocation(allocated.graph, allocated.steps, allocated.places), "");
}

}  // namespace
}  // namespace genslc::backend::i915
