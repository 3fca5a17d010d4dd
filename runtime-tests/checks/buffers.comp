#version 450
// Loads, stores and atomics through each layout, in a group that does not fill its last thread.

layout(local_size_x = 5, local_size_y = 2, local_size_z = 2) in;

struct Particle {
  vec3 position;
  bool alive;
  mat3x2 frame;
  int history[3];
};

layout(binding = 0) uniform Settings {
  layout(row_major) mat4x3 transform;
  vec4 forces[20];
};
layout(push_constant) uniform Push { int rounds; };
layout(binding = 1) readonly buffer Before { Particle before[]; };
layout(binding = 2) writeonly buffer After { Particle after[]; };
layout(binding = 3) buffer Totals {
  int lowest;
  uint any_bits, all_bits, count;
};
layout(binding = 4, r32ui) uniform uimage2D histogram;
layout(binding = 5, rgba16f) uniform image3D field;

shared uint arrivals;

void main() {
  uvec3 group = gl_WorkGroupID;
  uint self = gl_LocalInvocationIndex + 20 * (group.x + group.y + group.z);
  if (gl_LocalInvocationIndex == 0) arrivals = gl_NumWorkGroups.x;
  barrier();

  Particle particle = before[self];
  particle.position += transform * forces[gl_LocalInvocationIndex];
  for (int i = 0; i < rounds; ++i) particle.history[(self + i) % 3] += i;
  particle.frame[self % 3] *= imageLoad(field, ivec3(gl_GlobalInvocationID)).xw;
  particle.alive = !particle.alive;
  after[self] = particle;
  imageStore(field, ivec3(gl_GlobalInvocationID), forces[self % 20]);

  atomicMin(lowest, -particle.history[1]);
  atomicOr(any_bits, 1u << self % 32);
  atomicAnd(all_bits, ~self);
  imageAtomicAdd(histogram, ivec2(self % 3, 1), self);
  if (particle.alive) atomicAdd(arrivals, 1);
  barrier();
  if (gl_LocalInvocationIndex == 19) atomicAdd(count, arrivals);
}
