#version 450
// Copies connect more live variables than the coalescer compares.
layout(location = 0) in uvec4 seed;
layout(location = 0) out uint digest;

void main() {
  uint v[160];
  for (int i = 0; i < 160; ++i) v[i] = seed.x * uint(2 * i + 1);
  for (uint turn = 0u; turn < (seed.y & 7u); ++turn) {
    uint first = v[0];
    for (int i = 0; i < 159; ++i) v[i] = v[i + 1];
    v[159] = first ^ seed.z;
  }
  digest = 0u;
  for (int i = 0; i < 160; ++i) digest = 31u * digest + v[i];
}
