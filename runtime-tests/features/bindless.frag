#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D combined[];
layout(binding = 1) uniform texture2D textures[];
layout(binding = 2) uniform sampler samplers[2];
layout(binding = 3) readonly buffer Tints { vec4 tint; } tints[];
layout(binding = 4) uniform Scales { vec4 scale; } scales[];
layout(binding = 5, rgba8) readonly uniform image2D images[];
layout(location = 0) in vec2 at;
layout(location = 1) flat in uint material;
layout(location = 0) out vec4 color;

void main() {
  nonuniformEXT uint own = (uint(gl_FragCoord.x) + material) % 32;
  color = textureLod(combined[own], at, 0) + texture(combined[material % 32], at) * tints[own].tint +
          textureLod(nonuniformEXT(sampler2D(textures[own], samplers[own & 1])), at, 1) * scales[material % 32].scale +
          imageLoad(images[own], ivec2(1));
}
