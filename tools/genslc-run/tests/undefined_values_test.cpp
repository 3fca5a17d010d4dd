// The check must allow an undefined value only where the source leaves it undefined. Each test
// checks the code of one shader against the source of another. The code multiplies an unwritten
// variable by zero, so all its values are right, and only the simulator's shadow bits reveal the
// fault.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tools/genslc-run/check/check.h"

namespace genslc::tools {
namespace {

using Kind = Verdict::Kind;
using testing::HasSubstr;

driver::ImportedPipeline imported(std::span<const driver::Input> inputs, const char* first_value) {
  driver::Options options;
  options.glsl.defines = {{"FIRST_VALUE", first_value}};
  driver::Diagnostics diagnostics;
  const auto modules = driver::to_spirv(inputs, options, diagnostics).value();
  return driver::to_ir(modules, options, diagnostics).value();
}

// FIRST_VALUE initialises a variable in the source that the check is given, but not in the source
// that the code was compiled from.
void expect_lost_initialiser_caught(std::vector<driver::Input> inputs) {
  const driver::ImportedPipeline unwritten = imported(inputs, "");
  driver::Diagnostics diagnostics;
  const driver::Object object = driver::to_object(unwritten, {}, diagnostics).value();
  const Verdict own = check_object(object, unwritten.shaders, {});
  EXPECT_EQ(own.kind, Kind::pass) << own.reason;
  const Verdict other = check_object(object, imported(inputs, "= 5").shaders, {});
  EXPECT_EQ(other.kind, Kind::fail);
  EXPECT_THAT(other.reason, HasSubstr("is undefined"));
}

// `term` is added to the result. It is always zero.
driver::Input compute_shader(std::string_view statements, std::string_view term) {
  return {{"a.comp", fmt::format(R"(#version 450
    #extension GL_KHR_shader_subgroup_shuffle : require
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer B {{ int values[]; }};
    shared int common_values[16];
    void main() {{
      uint id = gl_GlobalInvocationID.x, own = gl_LocalInvocationIndex;
      int value = values[id], odd = value & 1, extra FIRST_VALUE;
      if (odd != 0) extra = atomicAdd(values[id + 16], 0);
      {}
      values[id] = value + 1 + extra * odd + {};
    }})",
                                 statements, term)}};
}

TEST(Undefined, AVariableThatIsWrittenWhereverItIsReadExcusesNothing) {
  expect_lost_initialiser_caught({compute_shader("int maybe; if (odd != 0) maybe = value;",
                                                 "(odd != 0 ? maybe - value : 0)")});
}

TEST(Undefined, AnUnwrittenComponentExcusesNoOther) {
  expect_lost_initialiser_caught({compute_shader(
      "ivec2 pair; pair.x = 0; for (int i = 0; i <= odd; ++i) pair += pair;", "pair.x")});
}

TEST(Undefined, AnUnwrittenElementThatIsOnlyCopiedExcusesNothing) {
  expect_lost_initialiser_caught({compute_shader(
      "int a[2], b[2]; a[odd] = 0; b[odd] = a[odd]; b[1 - odd] = a[1 - odd];", "b[odd]")});
}

TEST(Undefined, UnwrittenSharedMemoryThatReachesNoResultExcusesNothing) {
  expect_lost_initialiser_caught(
      {compute_shader("common_values[own] = common_values[own + 8];", "0")});
}

TEST(Undefined, AShuffleAmongActiveLanesExcusesNothing) {
  expect_lost_initialiser_caught(
      {compute_shader("if (own < 2) values[id + 32] = subgroupShuffleXor(value, 1);", "0")});
}

TEST(Undefined, AnUnstableFloatExcusesNothing) {
  expect_lost_initialiser_caught(
      {compute_shader("values[id + 32] = floatBitsToInt(sin(float(value)));", "0")});
}

TEST(Undefined, OneStageDoesNotExcuseAnother) {
  expect_lost_initialiser_caught({{{"a.vert", R"(#version 450
    layout(location = 0) flat out int result;
    layout(binding = 0) buffer B { int values[]; };
    void main() {
      int id = gl_VertexIndex & 7, odd = values[id] & 1, unwritten;
      if (odd != 0) unwritten = atomicAdd(values[id + 16], 0);
      values[id] = 1 + unwritten * odd;
      result = odd;
    })"}},
                                  {{"a.frag", R"(#version 450
    layout(location = 0) flat in int result;
    layout(location = 0) out int color;
    layout(binding = 1) uniform isampler2D image;
    void main() {
      int odd = int(gl_FragCoord.x) & 1, extra FIRST_VALUE;
      if (odd != 0) extra = textureLod(image, gl_FragCoord.xy, 0).x;
      if (extra * odd > 3) discard;
      color = result;
    })"}}});
}

}  // namespace
}  // namespace genslc::tools
