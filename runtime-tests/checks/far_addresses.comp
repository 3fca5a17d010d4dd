#version 450
// The channels of one access differ in the upper halves of their addresses (rule S19).
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(push_constant) uniform Roots { uint64_t start; };
layout(binding = 0) buffer Results { uint results[]; };

void main() {
  const uint id = gl_GlobalInvocationID.x;
  results[id] = Word(start + (uint64_t(id % 3) << 32) + 4 * id).value;
}
