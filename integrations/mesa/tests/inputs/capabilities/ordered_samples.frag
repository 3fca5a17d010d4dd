#version 460
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_ARB_shader_stencil_export : require
layout(sample_interlock_unordered) in;
layout(binding = 0) buffer Count { int count; };

void main() {
  beginInvocationInterlockARB();
  gl_FragStencilRefARB = ++count;
  endInvocationInterlockARB();
}
