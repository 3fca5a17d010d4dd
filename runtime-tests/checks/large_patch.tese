#version 450
layout(quads, fractional_odd_spacing, cw) in;
layout(location = 0) in vec4 position[];
layout(location = 1) in dvec4 wide[];
layout(location = 3) patch in mat3 frame;
layout(location = 0) out vec4 result;

void main() {
  const int nearest = int(gl_TessCoord.x * 30);
  gl_Position = mix(position[0], position[15], gl_TessCoord.y) + position[nearest];
  result = vec4(frame[nearest % 3], gl_TessLevelOuter[3] + gl_TessLevelInner[1] + gl_TessCoord.z) +
           vec4(wide[nearest]) + gl_PrimitiveID + gl_PatchVerticesIn;
}
