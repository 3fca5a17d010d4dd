#version 450
// Each workgroup replaces 64 numbers with their running totals, and adds its sum to a grand total.

layout(local_size_x = 64) in;

layout(binding = 0) buffer Numbers {
  uint total;
  uint numbers[];
};

shared uint partial[gl_WorkGroupSize.x];

void main() {
  uint self = gl_LocalInvocationID.x;
  uint sum = numbers[gl_GlobalInvocationID.x];
  for (uint reach = 1; reach < gl_WorkGroupSize.x; reach *= 2) {
    partial[self] = sum;
    barrier();
    if (self >= reach) sum += partial[self - reach];
    barrier();
  }
  numbers[gl_GlobalInvocationID.x] = sum;
  if (self == gl_WorkGroupSize.x - 1) atomicAdd(total, sum);
}
