#version 460
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(capabilities = [4464], 4459, 64);  // DenormPreserve
spirv_execution_mode(capabilities = [4465], 4460, 32);  // DenormFlushToZero
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve
spirv_execution_mode(capabilities = [4467], 4462, 16);  // RoundingModeRTE
spirv_execution_mode(capabilities = [4468], 4463, 32);  // RoundingModeRTZ
layout(binding = 0) buffer Numbers { float single; };

void main() { single *= single; }
