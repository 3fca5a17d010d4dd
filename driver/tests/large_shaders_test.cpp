// Checks that large shaders stay within the limits, and get no more memory or code than they need.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "driver/tests/compile_glsl.h"

namespace genslc::driver {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Repeats the pattern, with {0} replaced by the number of each copy.
std::string repeated(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

Object fragment(const std::string& definitions, const std::string& body,
                const PipelineOptions& options = {.simd = 8}) {
  return compile_glsl("test.frag",
                      "layout(location = 0) in vec4 v; layout(location = 0) out vec4 color;"
                      "layout(binding = 0) uniform U { int n; };" +
                          definitions + "void main() { vec4 a = v;" + body + "color = a; }",
                      options);
}

uint32_t bytes_of(const Object& object, ir::ResourceKind kind) {
  const std::vector<ir::Resource>& resources = object.stages.at(0).interface.resources;
  const auto found = std::ranges::find(resources, kind, &ir::Resource::kind);
  return found != resources.end() ? found->size : 0;
}

const std::string with_array =
    "float f(vec4 p) { float s[64]; s[int(p.x)] = p.y; s[n] = p.z; return s[int(p.w)]; }";

TEST(LargeShaders, AFlatSwitchIsNotNesting) {
  const std::string cases = repeated(4096, "case {0}: a.x = sin(a.y + {0}.0); break;");
  EXPECT_GT(cost_of(fragment("", "switch (int(v.w)) {" + cases + "}")).instructions, 2 * 4096U);
}

TEST(LargeShaders, SuccessiveCallsShareOneArray) {
  const std::string calls = repeated(300, "a += f(a);");
  EXPECT_EQ(bytes_of(fragment(with_array, calls), ir::ResourceKind::scratch), 256U);
  EXPECT_EQ(bytes_of(fragment(with_array, "for (int i = 0; i < n; ++i) {" + calls + "}"),
                     ir::ResourceKind::scratch),
            256U);
}

TEST(LargeShaders, ArraysThatAreLiveTogetherStillHaveALimit) {
  const std::string body = repeated(300, "float s{0}[64]; s{0}[n] = a.x; s{0}[int(a.y)] = a.z;") +
                           repeated(300, "a.x += s{0}[int(a.x)];");
  EXPECT_THAT([&] { fragment("", body); },
              ThrowsMessage<std::runtime_error>(HasSubstr("local arrays need more than")));
}

TEST(LargeShaders, ATableIsStoredOnceHoweverItIsPassed) {
  const std::string table = "const Table table = float[](" + repeated(10000, "0.5, 1.5, ") + "1);";
  const std::string functions = R"(
      float by_copy(Table t, float x) { return t[int(x)]; }
      float by_value(const Table t, float x) { return t[int(x)]; }
      float often(Table t, float x) {)" +
                                repeated(500, "x = by_copy(t, x) + by_value(t, -x);") +
                                "return x; }";
  const Object object = fragment("\n#define Table float[20001]\n" + table + functions,
                                 "a.x = often(table, a.x) + table[n];");
  EXPECT_EQ(bytes_of(object, ir::ResourceKind::constant_data), 80004U);
  EXPECT_EQ(bytes_of(object, ir::ResourceKind::scratch), 0U);
}

TEST(LargeShaders, AStructOfWeightsIsATable) {
  const Object object = fragment(
      "struct Layer { float bias; float weights[100]; };"
      "const Layer layer = Layer(2.0, float[](" +
          repeated(99, "{0}.5, ") +
          "1));"
          "float apply(Layer l, float x) { return l.weights[int(x)] + l.bias; }",
      "a.x = apply(layer, a.x);");
  EXPECT_EQ(bytes_of(object, ir::ResourceKind::constant_data), 404U);
  EXPECT_EQ(bytes_of(object, ir::ResourceKind::scratch), 0U);
}

// Returns the largest operand count that the IR has after any pass, for a loop that updates many
// variables and runs the statement `leave` after each update.
size_t most_operands(int variables, const std::string& leave) {
  size_t most = 0;
  PipelineOptions options{.simd = 8};
  options.after_pass = [&](std::string_view, const ir::Shader& shader) {
    size_t operands = 0;
    for (const ir::Inst inst : shader.code) operands += inst.operand_count();
    most = std::max(most, operands);
  };
  fragment("",
           repeated(variables, "float v{0} = v.x * {0}.0;") + "for (int i = 0; i < n; ++i) {" +
               repeated(variables, "v{0} = sin(v{0});" + leave) + "}" +
               repeated(variables, "a.x += v{0};"),
           options);
  return most;
}

TEST(LargeShaders, ExitsDoNotEachCarryEveryVariable) {
  for (const char* leave :
       {"if (v{0} > v.y) break;", "if (v{0} > v.y) return;",
        "if (v{0} > v.y) break; if (v{0} > v.z) continue; if (v{0} > v.w) return;"})
    EXPECT_LT(most_operands(1000, leave), 11 * most_operands(100, leave)) << leave;
}

TEST(LargeShaders, CodeThatLoweringMakesHugeIsRefused) {
  const std::string body =
      "double d = v.x;" + repeated(5000, "d = sqrt(d) / (d + {0}.0);") + "a.x = float(d);";
  EXPECT_THAT([&] { fragment("", body, {.target = isa::find_target("tgl")}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("once it is unrolled and lowered")));
}

TEST(LargeShaders, ARunningMinimumDoesNotSpill) {
  // The spheres are on a grid, so each difference of coordinates recurs much later in the shader.
  // Sharing those values would give them long live ranges.
  const std::string spheres = repeated(500, R"({{
      float e = length(v.xyz - vec3({0} % 59, {0} % 61, {0} % 67));
      if (e < a.x) a.xy = vec2(e, {0}); }})");
  EXPECT_EQ(cost_of(fragment("", spheres)).spills, 0U);
}

}  // namespace
}  // namespace genslc::driver
