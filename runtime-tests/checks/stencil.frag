#version 450
#extension GL_ARB_shader_stencil_export : require
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 targets[2];

void main() {
  targets[0] = color;
  targets[1] = gl_FragCoord + gl_SampleMaskIn[0] + gl_SamplePosition.x;
  gl_FragStencilRefARB = int(gl_FragCoord.x + gl_FragCoord.y) * 37;
  gl_FragDepth = color.x;
}
