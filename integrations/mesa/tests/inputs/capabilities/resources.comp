// Each kind of texture and image, and arrays of them .
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_EXT_spirv_intrinsics : require
// glslang never declares the four capabilities of dynamic indexing.
spirv_instruction(capabilities = [28, 29, 30, 31], id = 83) int copy_of(int x);
layout(binding = 0) buffer Sums { vec4 sum; } sums[2];
layout(binding = 1) uniform Scales { vec4 scale; int n; } scales[2];
layout(binding = 2) uniform sampler1D lines[2];
layout(binding = 3) uniform samplerCubeArray cubes;
layout(binding = 4) uniform samplerBuffer texels;
layout(binding = 5) uniform sampler2D plane;
layout(binding = 6, rg16f) uniform image1D rows[2];
layout(binding = 7) uniform imageCubeArray unformatted;
layout(binding = 8, r32f) uniform imageBuffer numbers;

void main() {
  int n = copy_of(scales[0].n);
  vec4 at = scales[n].scale;
  sums[n].sum = texture(lines[nonuniformEXT(n)], at.x) + texture(cubes, at) + texelFetch(texels, n) + imageLoad(rows[n], n) +
                textureGatherOffset(plane, at.xy, ivec2(n)) + textureSize(plane, n).x + imageLoad(numbers, n);
  imageStore(unformatted, ivec3(n), imageLoad(unformatted, ivec3(0)));
}
