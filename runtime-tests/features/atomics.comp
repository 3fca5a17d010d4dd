#version 460
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 32) in;
struct Item { uint64_t wide, old; float sum, least; };
layout(binding = 0) buffer Items { Item items[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t old = atomicAdd(items[i].wide, uint64_t(i) * 0x1F0000001ul);
  if (i % 3 != 0) old ^= atomicCompSwap(items[i].wide, old, 5ul);
  items[i].old = old;
  atomicMin(items[i].least, atomicAdd(items[i].sum, 0.5));
}
