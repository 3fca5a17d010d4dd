#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Results { int64_t count; float least; } results[];
layout(binding = 1) uniform Scales { float scale; } scales[];
layout(binding = 2) uniform sampler2D planes[];
layout(binding = 3, r32f) uniform image2D images[];
layout(binding = 4) uniform samplerBuffer texels[];
layout(binding = 5, r32f) uniform imageBuffer numbers[];

void main() {
  uint first = gl_WorkGroupID.x;
  nonuniformEXT uint n = gl_LocalInvocationIndex;
  vec4 sum = texture(planes[n], vec2(scales[n].scale)) + imageLoad(images[n], ivec2(0)) + texelFetch(texels[n], 0) +
             imageLoad(numbers[n], 0) + texelFetch(texels[first], 1) + imageLoad(numbers[first], 1);
  atomicMin(results[n].least, sum.x);
  atomicAdd(results[n].count, 1l);
}
