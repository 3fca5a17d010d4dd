#version 450
// Found by the generator. Under forced spills, a value was read from a register that a later write
// in the same loop had not updated.
layout(std140, binding = 0) uniform Parameters { int p0, p1, p2; ivec4 p3; int table[8]; };
float tame(float x) { return floor(clamp(x, -16.0, 16.0) * 2.0) * 0.5; }
layout(location = 0) in ivec4 given;
layout(location = 0) flat out ivec4 passed;
int f0(int x, float y, inout int z) {
  return int(uint(max(x, z)) % (uint(clamp(p1, -1000, 4)) | 1u));
}
void main() {
  ivec4 seed = given * 73 + ivec4(1, 20, 300, 4000);
  int first = seed.x;
  int v7 = int((step((-2.5), (1.5)) != 0.0));
  ivec4 v8 = ivec4(greaterThan(p3.yyxz, (seed + ivec4(seed.z, 7, (16), seed.z))));
  ivec4 v9 = ivec4(int(uint(seed.y) % (uint(table[p0 & 7]) | 1u)), seed.w, int(uint(seed.y) / uint(31)), (p2 & p1));
  int v10 = seed.z;
  int v11 = ivec4((-seed.x), 3, (v7 ^ first), (seed.z >> (seed.y & 31)))[findMSB(uint((-7))) & 3];
  if ((table[p2 & 7] & 7) == 3) { ivec4 sum = ivec4(table[(256) & 7], seed.x, v10, v10); passed = sum; gl_Position = vec4(sum & 255); return; }
  if (((-3.0) < (2.0))) {
    if (((v11 & 7) > 2)) {
      int n14 = (v10 & 3) + 1;
      int i13 = 0; while (true) { if (++i13 > n14) break;
        switch (bitfieldReverse(p1) & 3) {
        case 2: {
          if (((p0 & 3) == (seed.x & 3))) {
            seed += (p3 * (p1 >> (8 & 31)));
          }
        }
        case 0: {
          if ((((p0 & 2) == 0) && ((i13 & 2) == 0))) {
            if (((table[p0 & 7] & 3) == (i13 & 3))) { continue; }
          }
          switch (p2 & 3) {
          case 1: {
            if (any(lessThan(v8, p3))) { first ^= ((table[seed.z & 7] * v7) * 8 + (table[p2 & 7] | v10)); continue; }
          } break;
          }
          int r20 = f0(v11, tame((-1.5) - (-2.0)), first);
          v7 ^= r20;
        } break;
        }
      }
    }
  }
  ivec4 sum = ivec4(0);
  sum = sum.yzwx * 31 + seed;
  sum = sum.yzwx * 31 + ivec4(first);
  sum = sum.yzwx * 31 + ivec4(v7);
  passed = sum; gl_Position = vec4(sum & 255);
}
