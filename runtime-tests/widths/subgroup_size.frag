#version 450
// The SIMD16 kernel that comes with SIMD32 reports subgroups of 32 too.
#extension GL_KHR_shader_subgroup_ballot : require
layout(location = 0) out uvec4 color;
void main() { color = uvec4(gl_SubgroupSize, gl_SubgroupInvocationID, gl_SubgroupGeMask.x, 1); }
