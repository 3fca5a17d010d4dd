#version 460
#extension GL_ARB_shader_ballot : require
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_NV_compute_shader_derivatives : require
spirv_instruction(extensions = ["SPV_INTEL_shader_integer_functions2"], capabilities = [5584], id = 5587)
uint distance_of(int a, int b);
layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsNV) in;
layout(binding = 0) buffer Results { int8_t byte; float16_t small; int64_t wide; double real; };
layout(binding = 1) uniform Factors { i8vec4 bytes; i16vec2 words; };
layout(push_constant) uniform Pushed { int8_t pushed_byte; int16_t pushed_word; };
shared Block { int8_t common_byte; int16_t common_word; };

void main() {
  common_byte = byte + pushed_byte;
  common_word = pushed_word * words.x;
  barrier();
  wide *= dotEXT(bytes, bytes) + dotEXT(words, words) + distance_of(common_byte, common_word);
  wide += int64_t(ballotARB(byte > 0));
  small *= float16_t(dFdy(float(gl_LocalInvocationIndex)));
  real *= real;
}
