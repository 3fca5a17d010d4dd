#version 460
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Words { uvec4 w[]; };
layout(push_constant) uniform Weights { uint weights; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec4 u = w[i] * 0x9E3779B1u;
  ivec4 s = ivec4(u);
  w[i] = uvec4(dotPacked4x8EXT(u.x, u.y) + dotPacked4x8EXT(u.z, weights) + dotPacked4x8EXT(u.w, 0x01020304u),
               dotPacked4x8EXT(s.x, s.y) - dotPacked4x8EXT(s.z, u.w), dotPacked4x8AccSatEXT(u.x, u.y, u.z | 0xFFFE0000u),
               dotPacked4x8AccSatEXT(s.x, s.y, s.z ^ 0x7FFF0000) ^ dotPacked4x8AccSatEXT(s.w, u.y, -0x7FFFF000));
}
