#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Uniform and divergent indices into arrays of resources, some past the first sixteen samplers.
layout(binding = 0) uniform sampler2D few[3];
layout(binding = 1) uniform sampler2D many[20];
layout(binding = 2) uniform texture2D textures[];
layout(binding = 3) uniform sampler samplers[2];
layout(binding = 4) uniform Block { vec4 tint; uint choice; } blocks[4];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  uint same = blocks[0].choice;
  uint own = uint(gl_FragCoord.x) * 7u + uint(gl_FragCoord.y);
  color = textureLod(few[same % 3u], uv, 0.0) + textureLod(many[nonuniformEXT(own % 20u)], uv, 0.0);
  color += textureLod(sampler2D(textures[nonuniformEXT(own & 3u)], samplers[same & 1u]), uv, 0.0);
  color += blocks[same & 3u].tint * blocks[nonuniformEXT(own & 3u)].tint;
}
