#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) in dvec3 wide;
layout(location = 2) in f16vec2 half_floats;
layout(location = 3) in i16vec2 shorts;
layout(location = 4) in uint64_t big;
layout(location = 0) out dmat2x3 matrix;
layout(location = 4) out f16vec2 sums;
layout(location = 4, component = 2) out float16_t product;
layout(location = 5) out int16_t negative;
layout(location = 6, component = 2) out uint64_t shifted;

void main() {
  matrix = dmat2x3(wide, -wide.zxy);
  sums = half_floats + half_floats.yx;
  product = half_floats.x * half_floats.y;
  negative = -shorts.x - shorts.y;
  shifted = big << 33 | big;
}
