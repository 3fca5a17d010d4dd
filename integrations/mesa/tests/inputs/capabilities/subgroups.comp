#version 460
#extension GL_ARB_shader_clock : require
#extension GL_ARB_shader_group_vote : require
#extension GL_EXT_expect_assume : require
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_shader_quad_control : require
#extension GL_EXT_shared_memory_block : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_NV_compute_shader_derivatives : require
#pragma use_vulkan_memory_model
#pragma use_replicated_composites
layout(local_size_x = 8, derivative_group_linearNV) in;
layout(binding = 0) buffer Words { uvec2 w[]; };
shared Block { uint common_word; };

void main() {
  uint x = atomicLoad(w[gl_LocalInvocationIndex].x, gl_ScopeDevice, 0, 0);
  common_word = subgroupAdd(x) + subgroupBallot(x > 1).x + subgroupClusteredMax(x, 2) + subgroupQuadSwapDiagonal(x) +
                subgroupShuffle(x, 1) + subgroupShuffleUp(x, 1) + subgroupRotate(x, 1) + uint(subgroupAny(x > 2)) +
                uint(anyInvocationARB(x > 3)) + uint(subgroupQuadAll(x > 4)) + uint(dFdx(float(x)));
  w[x] = uvec2(expectEXT(common_word, 0u) + dotPacked4x8EXT(x, x) + clock2x32ARB().x);
}
