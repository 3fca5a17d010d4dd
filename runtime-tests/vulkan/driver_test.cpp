// The Vulkan driver's statistics and pipeline cache.

#include <gmock/gmock.h>

#include "frontend/glsl/compiler.h"
#include "runtime-tests/vulkan/gpu.h"

namespace genslc::client {
namespace {

using testing::ElementsAre;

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
    EXPECT_THAT(dispatch.resources.begin()->second.bytes,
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
