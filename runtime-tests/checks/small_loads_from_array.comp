#version 450
// Each channel picks its own buffer, so the loads are in a loop, and their results must leave it.
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer Small { int16_t shorts[16]; uint8_t bytes[16]; float16_t halves[16]; } small[3];
layout(binding = 1) buffer Sums { vec2 sums[]; };

void main() {
  const uint id = gl_GlobalInvocationID.x, own = id % 16;
  const int whole = int(small[nonuniformEXT(id % 3)].shorts[own]) + int(small[nonuniformEXT(id % 2)].bytes[own]);
  sums[id] = vec2(whole, small[nonuniformEXT(id % 3)].halves[own]);
}
