// The kernel changes its rounding mode between singles and halves, in a loop and in a branch.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4464], 4459, 32);  // DenormPreserve
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4468], 4463, 16);  // RoundingModeRTZ
layout(local_size_x = 32) in;
layout(binding = 0) buffer Numbers { vec2 v[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  precise float single = v[i].x;
  precise float16_t small = float16_t(v[i].y);
  for (uint n = 0; n < i % 3; ++n) {
    single = single * 0.7 + 0.1;
    if (n == 1) small = fma(small, small, float16_t(single));
  }
  v[i] = vec2(single, small);
}
