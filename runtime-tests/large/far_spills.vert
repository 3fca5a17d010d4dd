#version 450
// Spills past the 128 KiB that a scratch message reaches from one base, in and out of branches.
layout(location = 0) in uvec4 seed;
layout(location = 0) out uvec4 digest;

#define MIX(i) v[i] = (v[i] ^ v[(i + 17) % 48].yzwx) + v[(i + 31) % 48];
#define FOUR(F, i) F(i) F(i + 1) F(i + 2) F(i + 3)
#define SIXTEEN(F, i) FOUR(F, i) FOUR(F, i + 4) FOUR(F, i + 8) FOUR(F, i + 12)
#define ALL(F) SIXTEEN(F, 0) SIXTEEN(F, 16) SIXTEEN(F, 32)
#define ROUND(n) ALL(MIX) ALL(MIX) if ((v[n].x & 4u) != 0u) { ALL(MIX) }
#define START(i) v[i] = seed * uint(2 * (i) + 1);
#define GATHER(i) digest ^= v[i];

void main() {
  uvec4 v[48];
  ALL(START)
  ROUND(0) ROUND(1) ROUND(2) ROUND(3) ROUND(4) ROUND(5) ROUND(6) ROUND(7) ROUND(8) ROUND(9)
  ROUND(10) ROUND(11) ROUND(12) ROUND(13) ROUND(14) ROUND(15) ROUND(16) ROUND(17) ROUND(18) ROUND(19)
  digest = uvec4(0);
  ALL(GATHER)
}
