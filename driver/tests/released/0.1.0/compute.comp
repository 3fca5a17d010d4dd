#version 450
layout(local_size_x = 5, local_size_y = 4) in;
layout(constant_id = 3) const uint step = 2;
layout(push_constant) uniform Push { uint first; };
layout(set = 1, binding = 2) volatile buffer Data { uint total; vec2 items[]; };
layout(set = 2, binding = 4, r32ui) uniform uimage3D counts[2];
shared uint partial[20];
void main() {
  partial[gl_LocalInvocationIndex] = uint(items[first + gl_GlobalInvocationID.x].y);
  barrier();
  for (uint i = 0; i < gl_NumWorkGroups.x; i += step) atomicAdd(total, partial[i]);
  imageStore(counts[1], ivec3(gl_WorkGroupID), uvec4(total));
}
