#version 450
// Found by the generator. A move into a scan was joined with another under NoMask, and so
// overwrote the identity in the channels that a small workgroup leaves disabled.
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(std140, binding = 0) uniform Parameters { int p0, p1, p2; ivec4 p3; int table[8]; };
float tame(float x) { return floor(clamp(x, -16.0, 16.0) * 2.0) * 0.5; }
layout(local_size_x = 1, local_size_y = 1) in;
layout(std430, binding = 1) readonly buffer Given { ivec4 given[]; };
layout(std430, binding = 2) buffer Results { int total; ivec4 results[]; };
#define SELF (gl_LocalInvocationIndex + 1u * (gl_WorkGroupID.x + gl_WorkGroupID.y + gl_WorkGroupID.z))
void main() {
  ivec4 seed = given[SELF] + ivec4(gl_GlobalInvocationID, SELF) * 37;
  int first = seed.x;
  int v0 = (min(p2, seed.y) - bitCount(seed.x));
  bool v1 = (bitfieldReverse(p2) != int(((p0 & 2) == 0)));
  float v3 = float(((p0 & 2) == 0));
  int v5 = int(subgroupElect());
  int v7 = ((v1 ? seed.z : p0) - subgroupMul(int(v3 * v3) | 1));
  int v10 = v7;
  float v11 = trunc(tame(mix(v3, v3, fract(v3))));
  float a12[32] = float[](v11, v3, (2.0), v11, v3, v11, v11, v11, v3, v3, (2.5), v11, v11, v3, v3, v11, v11, v11, (4.0), v11, v3, (-3.0), v11, v11, v11, v3, v11, v3, (-0.5), v3, v3, v3);
  int a13[8] = int[]((305419896), v5, seed.x, seed.y, (4), first, (65535), p0);
  int n17 = 2;
  int i16 = 0; while (i16++ < n17) {
    a13[0] *= (v0 + int(subgroupMax(uint(int(uint(seed.x) >> 16))))) | 1;
  }
  ivec4 sum = ivec4(0);
  sum = sum.yzwx * 31 + seed;
  sum = sum.yzwx * 31 + ivec4(v7);
  sum = sum.yzwx * 31 + ivec4(v10);
  sum = sum.yzwx * 31 + ivec4(v11 * 2.0);
  sum = sum.yzwx * 31 + ivec4(a12[v7 & 31] * 2.0);
  sum = sum.yzwx * 31 + ivec4(a13[(65536) & 7]);
  results[SELF + 128u] = sum;
}
