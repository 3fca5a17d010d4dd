#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
layout(local_size_x = 21) in;
layout(binding = 0) readonly buffer Given { int given[]; };
layout(binding = 1) buffer Results { i64vec4 results[]; };

void main() {
  const uint self = gl_LocalInvocationIndex + 21 * (gl_WorkGroupID.x + gl_WorkGroupID.y + gl_WorkGroupID.z);
  const int x = given[self];
  if (self % 5 == 0) return;
  const int64_t wide = int64_t(x) << 30;
  results[self] = i64vec4(subgroupExclusiveMax(int16_t(x)), subgroupExclusiveMin(int8_t(x)),
                          subgroupExclusiveAdd(wide) + subgroupClusteredMax(wide, 4),
                          subgroupInclusiveMin(double(x)) + double(float16_t(wide >> 60)));
}
