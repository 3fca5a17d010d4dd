#version 450
// Halves are packed once for the whole thread, by instructions of one channel.
layout(binding = 0) uniform U { vec2 pair; };
layout(location = 0) out uint bits;

void main() { bits = packHalf2x16(pair) + uint(gl_FragCoord.x); }
