#version 460
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DArray layers;
layout(location = 0) in vec3 at;
layout(location = 0) out vec4 color;

void main() {
  vec4 texel;
  bool is_resident = sparseTexelsResidentARB(sparseTextureARB(plane, at.xy, texel));
  color = (is_resident ? texel : vec4(9)) + textureClampARB(plane, at.yx, 1.5) + textureClampARB(layers, at, 1, 0.5);
}
