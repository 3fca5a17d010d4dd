#version 460
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0, stream = 1, xfb_buffer = 1, xfb_offset = 0) out float size;

void main() {
  gl_PointSize = size = gl_in[0].gl_PointSize;
  gl_ViewportIndex = 1;
  EmitStreamVertex(1);
}
