#version 450
// Several threads, the last perhaps with spare channels, that read each other's outputs.
layout(vertices = 19) out;
layout(location = 0) in vec4 position[];
layout(location = 0) out vec4 doubled[];
layout(location = 1, component = 1) out vec2 neighbours[];
layout(location = 2) patch out float corners[4];
layout(location = 6) patch out dvec3 wide;

void main() {
  const int id = gl_InvocationID;
  doubled[gl_InvocationID] = 2 * position[(id + gl_PrimitiveID) % gl_PatchVerticesIn];
  doubled[gl_InvocationID][id % 4] += 1;
  if (id < 4) corners[id] = gl_TessLevelOuter[id] = position[id].x;
  barrier();
  neighbours[gl_InvocationID] = vec2(doubled[(id + 9) % 19].y, corners[id % 4]);
  if (id == 18) wide = dvec3(doubled[0].xyz);
  gl_TessLevelInner = float[](1, corners[2]);
}
