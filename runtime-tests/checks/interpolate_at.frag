#version 450
layout(location = 0) in vec3 smooth_color;
layout(location = 1) noperspective in vec2 linear[3];
layout(location = 4) flat in float level;
layout(location = 5) flat in int pick;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
  const vec2 offset = fract(gl_FragCoord.xy * 0.25) - 0.5;
  first = vec4(interpolateAtOffset(smooth_color, offset), interpolateAtOffset(level, offset));
  second.xy = interpolateAtOffset(linear[pick % 3], vec2(0.25, -0.5));
  second.z = interpolateAtCentroid(smooth_color.y) + interpolateAtSample(linear[1].x, pick >> 20);
  second.w = interpolateAtSample(smooth_color.z, int(gl_FragCoord.x) >> 10);
}
