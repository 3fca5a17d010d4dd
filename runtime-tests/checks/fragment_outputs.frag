#version 450
// Depth, a second blend source, partial outputs and the inputs that come in the payload.

layout(location = 0, component = 1) in vec2 low;
layout(location = 0, component = 3) in float high;
layout(location = 1) noperspective centroid in vec3 screen;
layout(location = 5) flat in uvec2 counts;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;

void main() {
  if (low.x * float(counts.x) > 1.9) discard;
  color = vec4(low, high, gl_FrontFacing ? screen.x : screen.y) * gl_FragCoord.w;
  weight = vec4(dFdxFine(screen.z * screen.x), dFdyFine(high * high), dFdyCoarse(low.y), counts.y);
  gl_FragDepth = gl_FragCoord.z * 0.5;
}
