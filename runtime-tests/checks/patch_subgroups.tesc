#version 450
// On some targets a subgroup holds neighbours in a patch, and on others one vertex of each patch.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(vertices = 5) out;
layout(location = 0) in uint weight[];
layout(location = 0) out uvec3 sums[];

void main() {
  sums[gl_InvocationID] = uvec3(subgroupAdd(weight[gl_InvocationID % 3]),
                                subgroupBallotBitCount(subgroupBallot(true)),
                                subgroupBroadcastFirst(gl_PrimitiveID));
}
