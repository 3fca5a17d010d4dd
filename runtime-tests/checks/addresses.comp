#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_null_initializer : require
layout(local_size_x = 24) in;

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 16) buffer Node { uvec4 data; Node next; uint count; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint words[]; };
layout(buffer_reference, buffer_reference_align = 2) buffer Shorts { u16vec2 pair; uint8_t bytes[4]; };
layout(push_constant) uniform Roots { Node list; uint64_t results; };
shared uint cleared[50] = {};

void main() {
  const uint id = gl_GlobalInvocationID.x;
  Node node = list + id % 3;
  if (id % 2 == 0) node = list;
  Shorts shorts = Shorts(uint64_t(node) + 2 * id);
  Words out_words = Words(results + 8192);
  out_words.words[2 * id] = node.data.x + node.data.w + cleared[id];
  out_words.words[2 * id + 1] = uint(shorts.pair.x) + uint(shorts.pair.y) + uint(shorts.bytes[id % 4]);
  Shorts(results + 16384 + 6 * id).pair = u16vec2(id, 7);
  atomicAdd(Words(results + 24576).words[id % 5], id);
}
