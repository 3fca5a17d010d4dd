#version 450
layout(lines, invocations = 11) in;
layout(points, max_vertices = 20) out;
layout(location = 0) in vec3 position[];
layout(location = 0) out vec3 moved;

void main() {
  for (int i = 0; i < 2 * gl_InvocationID; ++i) {
    gl_Position = vec4(position[i & 1], gl_PrimitiveIDIn);
    gl_Layer = gl_InvocationID;
    moved = position[gl_InvocationID & 1] + float(i);
    if (i % 3 == 0) EmitStreamVertex(0); else if (i % 3 == 1) EmitStreamVertex(2); else EmitStreamVertex(3);
  }
}
