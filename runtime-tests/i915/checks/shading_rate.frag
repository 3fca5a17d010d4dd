// The rate is 0 on every target, unless the state has one.
#version 450
#extension GL_EXT_fragment_shading_rate : require
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;

void main() { color = gl_ShadingRateEXT == 0 ? tint : vec4(1); }
