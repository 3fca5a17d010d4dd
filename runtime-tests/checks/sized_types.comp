#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_scalar_block_layout : require
// Small and wide types in memory, at addresses that are and are not multiples of four.
layout(local_size_x = 12) in;

struct Packed {
  f16vec3 direction;
  u8vec2 flags;
  int16_t weight;
};
layout(scalar, binding = 0) readonly buffer Given { Packed given[]; };
layout(scalar, binding = 1) writeonly buffer Narrow { Packed narrow[]; };
layout(std430, binding = 2) writeonly buffer Wide { i64vec2 wide[]; };
layout(std430, binding = 3) writeonly buffer Real { vec4 real[]; };
shared u8vec4 traded[12];

void main() {
  uint self = gl_LocalInvocationIndex;
  Packed p = given[self];
  traded[self] = u8vec4(p.flags, p.weight, self);
  barrier();
  u8vec4 other = traded[11u - self];
  if (gl_WorkGroupID != uvec3(0)) return;

  narrow[self] = Packed(-abs(p.direction.zxy), other.zw * p.flags, p.weight >> (other.x & 7));
  int64_t big = int64_t(p.weight) << (self * 4u);
  wide[self] = i64vec2(big * big - 1, big / (int64_t(other.y) + 1));
  double truth = double(int(other.x > other.y));
  real[self] = vec4(1.0 / (truth + 2.0), sqrt(truth + double(self)), floor(-truth / 3.0), float16_t(p.weight < 0));
}
