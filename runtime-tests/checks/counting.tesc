#version 450
// The thread's spare channels must not count.
layout(vertices = 3) out;
layout(binding = 0) buffer Tally { uint invocations; };

void main() {
  atomicAdd(invocations, 1u);
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
}
