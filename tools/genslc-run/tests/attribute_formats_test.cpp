// Checks the kernel's conversion of vertex formats that older chips cannot fetch. The expected
// values follow OpenGL's conversion rules.

#include <gmock/gmock.h>

#include "driver/tests/compile_glsl.h"
#include "sim/vertex_thread.h"
#include "tools/genslc-run/launch.h"

namespace genslc::tools {
namespace {

using passes::AttributeFormat;
using sim::Color;

class AttributeFormats : public testing::TestWithParam<const char*> {
 protected:
  static Color converted(sim::Texel fetched, AttributeFormat format, bool is_bgra = false) {
    const isa::Target& target = *isa::find_target(GetParam());
    driver::PipelineOptions options{.target = &target};
    options.key.emulated.attributes = {{2, format, is_bgra}};
    const driver::Object object = driver::compile_glsl(
        "test.vert", "layout(location = 2) in vec4 a; void main() { gl_Position = a; }", options);
    sim::Shader shader = bind(target, object.stages[0], {});
    shader.kernels = {load_kernel(target, object.stages[0].kernels[0])};
    sim::Vertex vertex = {{fetched}};
    sim::run_vertex_thread(shader, {&vertex, 1});
    return std::bit_cast<Color>(vertex[gen::vue::position_slot_of(target)].value);
  }

  static auto near(Color expected) { return testing::Pointwise(testing::FloatEq(), expected); }
};

TEST_P(AttributeFormats, UnpacksTenTenTenTwo) {
  using enum AttributeFormat;
  const sim::Texel fields = {1023, 512, 341, 2};
  EXPECT_THAT(converted(fields, unorm), near({1, 512.F / 1023, 341.F / 1023, 2.F / 3}));
  EXPECT_THAT(converted(fields, snorm), near({-1.F / 511, -1, 341.F / 511, -1}));
  EXPECT_THAT(converted(fields, uscaled), near({1023, 512, 341, 2}));
  EXPECT_THAT(converted(fields, sscaled), near({-1, -512, 341, -2}));
  EXPECT_THAT(converted(fields, sscaled, true), near({341, -512, -1, -2}));
}

TEST_P(AttributeFormats, ScalesOnlyTheFixedPointComponentsThatWereGiven) {
  const sim::Texel fetched = sim::to_texel({98304, -16384, 0, 1});
  EXPECT_THAT(converted(fetched, AttributeFormat::fixed2), near({1.5, -0.25, 0, 1}));
}

INSTANTIATE_TEST_SUITE_P(Targets, AttributeFormats, testing::Values("g45", "snb", "ivb", "skl"));

}  // namespace
}  // namespace genslc::tools
