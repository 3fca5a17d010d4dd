#version 460
layout(isolines, point_mode) in;

void main() { gl_PointSize = gl_in[0].gl_PointSize; }
