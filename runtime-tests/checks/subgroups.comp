#version 450
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
// Exchanges that need every invocation running; the generated programs cover the others.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Given { int given[]; };
layout(std430, binding = 1) writeonly buffer Results { ivec4 results[]; };

void main() {
  uint self = gl_LocalInvocationIndex;
  int x = given[self] * 7 + int(self);
  int up = subgroupShuffleUp(x, 2);
  ivec4 quads = ivec4(subgroupQuadSwapHorizontal(x), subgroupQuadSwapVertical(x), subgroupQuadSwapDiagonal(x), subgroupQuadBroadcast(x, 2));
  ivec4 others = ivec4(subgroupShuffleXor(x, 5), subgroupBroadcast(x, 3), gl_SubgroupInvocationID < 2 ? 0 : up, subgroupClusteredAdd(x, 16));
  if (gl_WorkGroupID != uvec3(0)) return;
  results[2 * self] = quads;
  results[2 * self + 1] = others;
}
