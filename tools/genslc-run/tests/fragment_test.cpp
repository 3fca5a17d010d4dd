// Checks what terminated and demoted pixels may do, and which layer an input attachment is read
// from. Each test runs one quad.

#include <gmock/gmock.h>

#include "sim/fragment_thread.h"
#include "tools/genslc-run/tests/hand_launch.h"

namespace genslc::tools {
namespace {

using testing::ElementsAre;
using testing::Pair;

// IS_EVEN is true for the two pixels in the left column of the quad.
const std::string prelude = R"(#version 450
  #extension GL_KHR_shader_subgroup_arithmetic : require
  #extension GL_KHR_shader_subgroup_ballot : require
  #extension GL_KHR_shader_subgroup_vote : require
  #extension GL_EXT_terminate_invocation : require
  #extension GL_EXT_demote_to_helper_invocation : require
  #extension GL_EXT_buffer_reference : require
  #extension GL_EXT_buffer_reference_uvec2 : require
  layout(buffer_reference) buffer Far { float scale; };
  layout(input_attachment_index = 0, binding = 0) uniform usubpassInput attachment;
  layout(location = 0) out uvec4 color;
  uvec2 null = uvec2(0), mapped = uvec2(0x100, 0);
  #define IS_EVEN ((int(gl_FragCoord.x) & 1) == 0)
)";

class Fragment : public testing::TestWithParam<std::string_view> {
 protected:
  // Returns the colour of each pixel that is not discarded, by its lane.
  std::map<unsigned, sim::Texel> shade(const std::string& body, unsigned vulkan_minor = 2) {
    driver::Options options = options_for(GetParam(), key);
    options.glsl.vulkan_minor_version = vulkan_minor;
    const driver::Object object =
        compile_stage("a.frag", prelude + "void main() {" + body + "}", options);
    sim::Shader shader = load_stage(object, {{"0", attachment.surface()}});
    shader.memory_at = [&](uint64_t address) {
      return address == 0x100 ? bytes_of(std::span(&scale, 1)) : std::span<uint8_t>();
    };
    std::map<unsigned, sim::Texel> colors;
    const auto sink = [&](std::span<const sim::PixelOutput> writes) {
      for (const sim::PixelOutput& write : writes) {
        EXPECT_EQ(write.undefined & 0xF, 0);
        colors[write.channel] = write.color;
      }
    };
    sim::run_fragment_thread(shader, *shader.kernels[0], primitive, {.lit = 0xF}, sink,
                             {.step_limit = 10'000});
    return colors;
  }

  static auto odd_pixels_are(sim::Texel first, sim::Texel second) {
    return ElementsAre(Pair(1, first), Pair(3, second));
  }
  static auto odd_pixels_are(sim::Texel color) { return odd_pixels_are(color, color); }

  backend::PipelineKey key;
  sim::Primitive primitive{.attributes = {{}}};
  sim::Image attachment{sim::SurfaceType::d2, sim::Format::r32_uint, {2, 2, 3}, 1, true};
  float scale = 3;
};

TEST_P(Fragment, ATerminatedPixelTakesNoPartInSubgroupOperations) {
  for (const std::string end : {"terminateInvocation;", "discard;"}) {
    EXPECT_THAT(shade("if (IS_EVEN) " + end + R"(
      color = uvec4(subgroupBallot(true).x, subgroupAny(IS_EVEN), subgroupElect(),
                    10 * subgroupAdd(1) + subgroupExclusiveAdd(1));)"),
                odd_pixels_are({0b1010, 0, 1, 20}, {0b1010, 0, 0, 21}))
        << end;
  }
}

TEST_P(Fragment, ADemotedPixelStillVotes) {
  EXPECT_THAT(shade("if (IS_EVEN) demote; color = subgroupBallot(true);"),
              odd_pixels_are({0b1111, 0, 0, 0}));
}

TEST_P(Fragment, ATerminatedPixelReadsNoDeviceMemory) {
  EXPECT_THAT(shade(R"(
    uvec2 address = uvec2(IS_EVEN ? 0 : 0x100, 0);
    if (address.x == 0u) terminateInvocation;
    color = uvec4(Far(address).scale);)"),
              odd_pixels_are({3, 3, 3, 3}));
}

TEST_P(Fragment, NorDoesOneThatIsAloneInItsBranch) {
  EXPECT_THAT(shade(R"(
    if (IS_EVEN) discard;
    color = uvec4(1);
    if (IS_EVEN) color.x = uint(Far(null).scale);)"),
              odd_pixels_are({1, 1, 1, 1}));
}

TEST_P(Fragment, ATerminatedPixelStillHelpsWithDerivatives) {
  EXPECT_THAT(shade(R"(
    if (IS_EVEN) discard;
    float u = gl_FragCoord.x * Far(mapped).scale;
    color = uvec4(dFdx(u), dFdx(gl_FragCoord.x * subgroupAdd(1.0)), 0, 0);)"),
              odd_pixels_are({3, 2, 0, 0}));
}

TEST_P(Fragment, ALoopThatWaitsForAVoteEndsWithOnlyTerminatedPixels) {
  EXPECT_THAT(shade(R"(
    if (IS_EVEN) discard;
    color = uvec4(0);
    if (IS_EVEN) do ++color.x; while (!subgroupAny(true));)"),
              odd_pixels_are({0, 0, 0, 0}));
}

TEST_P(Fragment, HelperInvocationFollowsDemote) {
  EXPECT_THAT(shade(R"(
    float before = dFdxFine(float(gl_HelperInvocation));
    if (IS_EVEN) demote;
    color = uvec4(-before, -dFdxFine(float(gl_HelperInvocation)), gl_HelperInvocation, 0);)",
                    3),
              odd_pixels_are({0, 1, 0, 0}));
}

// With multiview the layer is the view, and without it that of a layered framebuffer.
TEST_P(Fragment, AnInputAttachmentIsReadAtThePrimitivesLayer) {
  attachment.surface().store({1, 0, 2}, {5});
  attachment.surface().store({1, 1, 2}, {6});
  primitive.layer = primitive.attributes[0][gen::vue::layer_component].a0 = 2;
  for (const uint32_t view_mask : {0, 0b101}) {
    key.view_mask = view_mask;
    EXPECT_THAT(shade("if (IS_EVEN) discard; color = subpassLoad(attachment).xxxx;"),
                odd_pixels_are({5, 5, 5, 5}, {6, 6, 6, 6}));
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, Fragment, testing::Values("bdw", "skl", "icl", "tgl"));

}  // namespace
}  // namespace genslc::tools
