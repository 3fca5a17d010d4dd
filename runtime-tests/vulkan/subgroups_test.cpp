// Subgroups, quads, the clock and the numbering of workgroups.

#include "runtime-tests/vulkan/fixtures.h"

namespace genslc::client {
namespace {

struct Subgroups : ComputeTest {};

TEST_F(Subgroups, AreFullAndOfTheRequiredSize) {
  for (const uint32_t size : {8, 16, 32}) {
    dispatch.subgroup_size = size;
    EXPECT_EQ(run(R"(#extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 64) in;
        void main() { w[i] = subgroupAdd(1) + 100 * gl_SubgroupSize + 10000 * gl_NumSubgroups; })",
                  Words(64)),
              Words(64, 101 * size + 640000 / size));
  }
}

TEST_F(Subgroups, RotateWholeOrInClusters) {
  dispatch.subgroup_size = 8;
  const auto rotated = [&](const std::string& expression) {
    return run(
        "#extension GL_KHR_shader_subgroup_rotate : require\nlayout(local_size_x = 8) in;"
        "void main() { w[i] = " +
            expression + "; }",
        series(8, 10, 1));
  };
  EXPECT_EQ(rotated("subgroupRotate(w[i], 3)"), (Words{13, 14, 15, 16, 17, 10, 11, 12}));
  EXPECT_EQ(rotated("subgroupClusteredRotate(w[i], 1, 4)"),
            (Words{11, 12, 13, 10, 15, 16, 17, 14}));
}

TEST_F(Subgroups, QuadsVoteByThemselves) {
  EXPECT_EQ(run(R"(#extension GL_KHR_shader_subgroup_vote : require
      #extension GL_EXT_shader_quad_control : require
      layout(local_size_x = 12) in;
      void main() { bool own = w[i] != 0; w[i] = uint(subgroupQuadAny(own)) + 10 * uint(subgroupQuadAll(own)); })",
                {0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1}),
            (Words{0, 0, 0, 0, 1, 1, 1, 1, 11, 11, 11, 11}));
}

TEST_F(Subgroups, ReconvergeAsTheSourceDoes) {
  // Those that leave in one iteration count each other, and then all meet again.
  EXPECT_EQ(run(R"(#extension GL_KHR_shader_subgroup_ballot : require
      #extension GL_EXT_maximal_reconvergence : require
      layout(local_size_x = 6) in;
      uint present() { return subgroupBallotBitCount(subgroupBallot(true)); }
      void main() [[maximally_reconverges]] {
        uint leavers;
        for (uint n = 0; ; ++n) { if (n == w[i]) { leavers = present(); break; } }
        w[i] = leavers + 10 * present();
      })",
                {2, 0, 2, 1, 2, 0}),
            (Words{63, 62, 63, 61, 63, 62}));
}

TEST_F(Subgroups, GiveDerivativesToAComputeShader) {
  NEEDS_EXTENSION(NV_COMPUTE_SHADER_DERIVATIVES);
  const auto slopes = [&](const std::string& group) {
    return run(
        "#extension GL_NV_compute_shader_derivatives : require\n"
        "layout(local_size_x = 4, local_size_y = 2, " +
            group +
            ") in;"
            "void main() { float own = w[i]; w[i] = uint(dFdxFine(own) + 100 * dFdyFine(own)); }",
        {0, 1, 4, 9, 16, 25, 36, 49});
  };
  EXPECT_EQ(slopes("derivative_group_linearNV"),
            (Words{401, 801, 405, 805, 2009, 2409, 2013, 2413}));
  EXPECT_EQ(slopes("derivative_group_quadsNV"),
            (Words{1601, 2401, 3205, 4005, 1609, 2409, 3213, 4013}));
}

TEST_F(Subgroups, ChooseALevelOfDetailInAComputeShader) {
  NEEDS_EXTENSION(NV_COMPUTE_SHADER_DERIVATIVES);
  bind(1, {.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
           .bytes = bytes_of({7, 7, 7, 7, 8}),
           .side = 2,
           .levels = 2});
  EXPECT_EQ(run(R"(#extension GL_NV_compute_shader_derivatives : require
      layout(local_size_x = 8, derivative_group_linearNV) in;
      layout(binding = 1) uniform usampler2D t;
      void main() { uvec4 texel = texture(t, vec2(w[i] * 0.5, 0)); w[i] = texel.x * texel.w; })",
                {0, 1, 0, 1, 0, 2, 0, 2}),
            (Words{7, 7, 7, 7, 8, 8, 8, 8}));
}

TEST_F(Subgroups, SeeTheClockAdvance) {
  EXPECT_EQ(run(R"(#extension GL_ARB_shader_clock : require
      #extension GL_ARB_gpu_shader_int64 : require
      void main() { uint64_t start = clockARB(); atomicAdd(w[1], 1); w[0] = uint(clockARB() > start); })",
                {0, 0}),
            (Words{1, 1}));
}

TEST_F(Subgroups, WorkgroupsCountFromTheBase) {
  dispatch.first_workgroup = {3, 20, 500};
  dispatch.workgroups = {2, 1, 1};
  EXPECT_EQ(run(R"(layout(local_size_x = 2) in;
      void main() { w[gl_GlobalInvocationID.x - 6] = gl_WorkGroupID.x + gl_WorkGroupID.y + gl_WorkGroupID.z + 1000 * gl_NumWorkGroups.x; })",
                Words(4)),
            (Words{2523, 2523, 2524, 2524}));
}

}  // namespace
}  // namespace genslc::client
