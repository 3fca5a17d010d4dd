#version 460
#extension GL_EXT_fragment_shading_rate : require
layout(location = 0) out int rate;

void main() { rate = gl_ShadingRateEXT; }
