#version 450
// Every kind of sampler message, each into an output of its own or a sum of few.

layout(binding = 0) uniform sampler1DArray strip;
layout(binding = 1) uniform sampler2D flat_map;
layout(binding = 2) uniform sampler3D volume;
layout(binding = 3) uniform samplerCube sky;
layout(binding = 4) uniform samplerCubeArray skies;
layout(binding = 5) uniform sampler2DArrayShadow cascades;
layout(binding = 6) uniform samplerCubeShadow point_shadow;
layout(binding = 7) uniform isampler2DArray ids;
layout(binding = 8) uniform samplerBuffer list;
layout(binding = 9) uniform texture2D separate[2];
layout(binding = 10) uniform sampler filters;
layout(binding = 11) uniform sampler2DShadow shadow;

layout(location = 0) in vec4 p;
layout(location = 1) in vec4 q;
layout(location = 0) out vec4 results[7];
layout(location = 7) out ivec4 integers;

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  results[0] = texture(strip, p.xy) + textureOffset(flat_map, p.zw, ivec2(-3, 2), q.x);
  results[1] = textureLod(volume, p.xyz, q.y) + textureGrad(flat_map, p.xy, q.xy * 0.1, q.zw * 0.1);
  results[2] = texture(sky, p.xyz - 0.3) + textureLod(skies, q, p.w);
  results[3] = vec4(texture(cascades, p), texture(point_shadow, q), textureProj(shadow, p + 5.0),
                    textureLod(shadow, q.xyz, 0.0));
  results[4] = textureGather(flat_map, p.xy, 2) + textureGatherOffset(flat_map, q.xy, at & 3) +
               textureGather(shadow, p.xy, q.z);
  results[5] = texelFetch(list, at.x) + texture(sampler2D(separate[1], filters), q.zw);
  results[6] = vec4(textureQueryLod(flat_map, p.xy * 9.0), 0, 0) +
               textureGrad(sky, q.xyz, p.xyz * 0.2, p.wzy * 0.2);
  integers = texelFetch(ids, ivec3(at / 2, 1), 1) + ivec4(textureSize(skies, 1), textureQueryLevels(volume));
}
