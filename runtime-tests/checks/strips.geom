#version 450
// A count, cuts and input vertices that differ between channels, over two words of control data.
layout(triangles_adjacency) in;
layout(line_strip, max_vertices = 40) out;
layout(location = 0) in Vertex { vec4 color; ivec2 steps; float weights[3]; } inputs[];
layout(location = 0) out vec4 color;
layout(location = 3) flat out int late;

void main() {
  for (int i = 0; i < 30 + inputs[0].steps.x * 4 % 16; ++i) {
    const int vertex = (i + inputs[1].steps.y & 0xFF) % 6;
    gl_Position = gl_in[vertex].gl_Position;
    gl_ClipDistance[1] = inputs[5].weights[i % 3];
    gl_CullDistance[0] = float(i);
    gl_PrimitiveID = gl_PrimitiveIDIn + i;
    color = inputs[vertex].color;
    EmitVertex();
    late = i;  // For the next vertex.
    if ((i + inputs[2].steps.x) % 3 == 0) EndPrimitive();
  }
}
