// Checks that a requested SIMD width is either built, or refused with an error that gives the
// reason.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "driver/tests/compile_glsl.h"

namespace genslc::driver {
namespace {

using testing::HasSubstr;

// Returns the widths of the kernels, or the error. The body is on line 4.
std::string outcome_of(const std::string& name, std::string_view declarations,
                       std::string_view body, std::string_view target, unsigned simd) try {
  const Object object =
      compile_glsl(name, fmt::format("{}\nvoid main() {{\n{} }}", declarations, body),
                   {.target = isa::find_target(target), .simd = simd});
  std::string widths;
  for (const backend::Kernel& kernel : object.stages.at(0).kernels)
    widths += fmt::format("{}{}", widths.empty() ? "" : " ", kernel.simd);
  return widths;
} catch (const std::runtime_error& error) {
  return error.what();
}

std::string fragment(std::string_view body, std::string_view target, unsigned simd) {
  return outcome_of("test.frag",
                    "layout(location = 0) in vec4 a; layout(location = 0) out vec4 color; "
                    "layout(location = 0, index = 1) out vec4 second;",
                    body, target, simd);
}

TEST(Widths, AreBuiltWhereTheHardwareHasThem) {
  for (const char* target :
       {"g45", "ilk", "snb", "ivb", "hsw", "bdw", "skl", "kbl", "icl", "tgl"}) {
    EXPECT_EQ(fragment("color = a;", target, 8), "8") << target;
    EXPECT_EQ(fragment("color = a;", target, 16), "16") << target;
  }
  for (const char* target : {"snb", "ivb", "hsw", "bdw", "skl", "kbl", "icl"})
    EXPECT_EQ(fragment("color = a;", target, 32), "32") << target;
  for (const char* target : {"ivb", "hsw", "bdw", "skl", "kbl", "icl", "tgl"}) {
    for (const unsigned simd : {8, 16, 32}) {
      EXPECT_EQ(outcome_of("test.comp", "layout(local_size_x = 64) in;", "", target, simd),
                std::to_string(simd));
    }
  }
}

TEST(Widths, Simd32ComesWithSimd16WhereItCannotRunAlone) {
  EXPECT_EQ(fragment("color = a;", "tgl", 32), "16 32");
}

TEST(Widths, AreRefusedWithTheReasonAndTheLine) {
  const struct {
    const char *body, *target;
    unsigned simd;
    const char* error;
  } cases[] = {
      {"color = a;", "g45", 32, "not supported: SIMD32 on g45: the hardware has no"},
      {"color = a;", "ilk", 32, "not supported: SIMD32 on ilk: the hardware has no"},
      {"color = a;", "i915", 8, "not supported: SIMD8 on i915"},
      {"if (a.x < 0) discard;", "snb", 32,
       ":4: error: not supported: SIMD32 on snb: a SIMD32 thread cannot"},
      {"gl_FragDepth = a.x;", "snb", 16, ":4: error: not supported: SIMD16 on snb: depth output"},
      {"color = vec4(gl_SampleID);", "hsw", 32,
       ":4: error: not supported: SIMD32 on hsw: a SIMD32 thread is not"},
      {"color = second = a;", "skl", 32, ":4: error: not supported: SIMD32 on skl: dual-source"},
      {"color = second = a;", "icl", 16, ":4: error: not supported: SIMD16 on icl: dual-source"},
      {"color = vec4(gl_SampleID);", "tgl", 32,
       "not supported: SIMD32 on tgl: shading each sample"},
  };
  for (const auto& [body, target, simd, error] : cases)
    EXPECT_THAT(fragment(body, target, simd), HasSubstr(error));
}

TEST(Widths, AheadOfTheRasteriserAreRefusedIfTheShaderCouldTell) {
  const auto vertex = [](unsigned simd) {
    return outcome_of("test.vert", "#extension GL_ARB_shader_ballot : require",
                      "gl_Position = vec4(gl_SubGroupSizeARB);", "skl", simd);
  };
  EXPECT_EQ(vertex(8), "8");
  EXPECT_THAT(vertex(16), HasSubstr(":4: error: not supported: SIMD16 on skl: subgroups"));
}

TEST(Widths, ThatNoStageCanTakeDrawAWarning) {
  const Input inputs[] = {{{"test.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }"}}};
  Diagnostics diagnostics;
  EXPECT_TRUE(compile(inputs, {.pipeline = {.simd = 16}}, diagnostics));
  EXPECT_THAT(diagnostics.at(0).text(), HasSubstr("warning: SIMD16 is not built"));
}

}  // namespace
}  // namespace genslc::driver
