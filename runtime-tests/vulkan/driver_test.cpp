// The Vulkan driver, through the standard loader.

#include <gmock/gmock.h>

#include "frontend/glsl/compiler.h"
#include "runtime-tests/vulkan/gpu.h"

namespace genslc::client {
namespace {

using testing::ElementsAre;

using ir::Stage;

// GENSLC_TEST_DEVICE can name another driver, to confirm the tests' expected values.
std::string_view device_name() {
  const char* name = std::getenv("GENSLC_TEST_DEVICE");
  return name != nullptr ? name : "genslc simulator";
}

struct VulkanDrawing : testing::Test {
  VulkanDrawing() {
    add(Stage::vertex,
        R"(layout(location = 0) out vec2 place; layout(location = 1) flat out int instance;
        void main() {
          place = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;
          gl_Position = vec4(place, 0, 1);
          instance = gl_InstanceIndex + 10 * gl_ViewIndex;
        })");
  }

  void add(Stage stage, const std::string& text) {
    const frontend::Source source{"test",
                                  "#version 450\n#extension GL_EXT_multiview : require\n" + text};
    frontend::Diagnostics diagnostics;
    const auto module = frontend::compile_glsl(stage, {&source, 1}, {}, diagnostics);
    ASSERT_TRUE(module) << diagnostics.at(0).text();
    drawing.stages[static_cast<VkShaderStageFlagBits>(1 << static_cast<int>(stage))] =
        module->words;
  }

  Gpu gpu{device_name()};
  Drawing drawing;
};

TEST_F(VulkanDrawing, EachViewHasItsLayerAndEveryInstance) {
  add(Stage::fragment,
      R"(layout(location = 1) flat in int instance; layout(location = 1) out vec4 color;
      void main() { color = vec4(gl_ViewIndex, instance, 0, 255) / 255; })");
  drawing.view_mask = 0b1101;
  drawing.instances = 2;
  drawing.first_instance = 5;
  const Drawing::Pixels pixels = gpu.draw(drawing);
  for (const int view : {0, 2, 3})
    EXPECT_THAT(pixels[view][5], ElementsAre(view, 6 + 10 * view, 0, 255));
}

TEST_F(VulkanDrawing, TheViewReachesEveryStage) {
  add(Stage::tess_control, R"(layout(vertices = 3) out; layout(location = 0) patch out float view;
      void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        gl_TessLevelOuter = float[](2, 3, 4, 1);
        gl_TessLevelInner[0] = 3;
        view = gl_ViewIndex;
      })");
  add(Stage::tess_evaluation,
      R"(layout(triangles, ccw) in; layout(location = 0) patch in float view;
      layout(location = 0) out vec2 views;
      void main() {
        gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[2].gl_Position, gl_in[1].gl_Position) * gl_TessCoord;
        views = vec2(view, gl_ViewIndex);
      })");
  add(Stage::geometry, R"(layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
      layout(location = 0) in vec2 views[]; layout(location = 0) flat out vec3 more;
      void main() {
        for (int i = 0; i < 3; ++i) {
          gl_Position = gl_in[i].gl_Position;
          more = vec3(views[i], gl_ViewIndex);
          EmitVertex();
        }
      })");
  add(Stage::fragment,
      R"(layout(location = 0) flat in vec3 more; layout(location = 1) out vec4 color;
      void main() { color = vec4(more, gl_ViewIndex) / 255; })");
  drawing.view_mask = 0b0110;
  const Drawing::Pixels pixels = gpu.draw(drawing);
  EXPECT_THAT(pixels[1], testing::Each(ElementsAre(1, 1, 1, 1)));
  EXPECT_THAT(pixels[2], testing::Each(ElementsAre(2, 2, 2, 2)));
}

TEST_F(VulkanDrawing, EachSampleIsShadedAtItsOwnPlace) {
  add(Stage::fragment,
      R"(layout(location = 0) sample in vec2 place; layout(location = 1) out vec4 color;
      void main() {
        color = vec4(distance(place * 2 + 2, gl_FragCoord.xy) < 0.01, fract(gl_FragCoord.xy) == gl_SamplePosition,
                     gl_SampleMaskIn[0] == 1 << gl_SampleID, gl_SampleID == 2);
      })");
  EXPECT_THAT(gpu.draw(drawing)[0], testing::Each(ElementsAre(255, 255, 255, 64)));
}

TEST_F(VulkanDrawing, TheFirstTargetsAlphaCoversTheSecond) {
  add(Stage::fragment, R"(layout(location = 0) out vec4 first; layout(location = 1) out vec4 color;
      void main() { first = vec4(gl_FragCoord.x > 2); color = vec4(1); })");
  drawing.alpha_to_coverage = true;
  const Drawing::Pixels pixels = gpu.draw(drawing);
  EXPECT_THAT(pixels[0][1], ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(pixels[0][2], ElementsAre(255, 255, 255, 255));
}

struct VulkanDriver : testing::Test {
  VulkanDriver() {
    const frontend::Source source{"test", R"(#version 450
        layout(local_size_x = 2) in;
        layout(set = 1, binding = 3) buffer Data { uint words[]; };
        layout(push_constant) uniform Push { uint factor; };
        void main() { words[gl_GlobalInvocationID.x] *= factor + gl_NumWorkGroups.x; })"};
    frontend::Diagnostics diagnostics;
    spirv = frontend::compile_glsl(ir::Stage::compute, {&source, 1}, {}, diagnostics).value().words;
  }

  PipelineReport run(std::vector<uint8_t>* cache = nullptr) {
    Dispatch dispatch{
        spirv,
        {{{1, 3}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0}}}},
        {5, 0, 0, 0},
        {2, 1, 1}};
    PipelineReport report = gpu.run(dispatch, cache);
    EXPECT_THAT(dispatch.buffers.begin()->second.bytes,
                ElementsAre(7, 0, 0, 0, 14, 0, 0, 0, 21, 0, 0, 0));
    return report;
  }

  Gpu gpu{"genslc simulator"};
  std::vector<uint32_t> spirv;
};

TEST_F(VulkanDriver, ShowsStatisticsAndAssembly) {
  PipelineReport report = run();
  EXPECT_EQ(report.statistics["Sends"], 4U);
  EXPECT_THAT(report.assembly, testing::HasSubstr("EOT"));
}

TEST_F(VulkanDriver, CompilesAgainWhateverIsWrongWithItsCache) {
  std::vector<uint8_t> cache;
  EXPECT_FALSE(run(&cache).was_cached);
  EXPECT_TRUE(run(&cache).was_cached);
  for (size_t at = 0; at < cache.size(); at += 13) {
    std::vector<uint8_t> damaged = cache;
    damaged[at] ^= 0x40;
    EXPECT_FALSE(run(&damaged).was_cached) << at;
    damaged.assign(cache.begin(), cache.begin() + static_cast<ptrdiff_t>(at));
    EXPECT_FALSE(run(&damaged).was_cached) << at;
  }
}

}  // namespace
}  // namespace genslc::client
