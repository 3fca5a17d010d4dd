#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Far { float number; };
layout(push_constant) uniform Pushed { Far far; };

void main() { far.number *= 2; }
