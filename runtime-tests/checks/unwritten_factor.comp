#version 450
// A variable that was never written is read, to no effect. The result must still be right.
layout(local_size_x = 8) in;
layout(binding = 0) buffer B { int values[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  int value = values[id], extra;
  if ((value & 1) != 0) extra = values[id + 16];
  values[id] = value + 1 + extra * (value & 1);
}
