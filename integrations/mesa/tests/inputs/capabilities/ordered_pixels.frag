#version 460
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_ARB_post_depth_coverage : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
layout(pixel_interlock_ordered, post_depth_coverage) in;
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) buffer Sum { vec4 sum; };

void main() {
  vec4 texel;
  bool is_resident = sparseTexelsResidentARB(sparseTextureClampARB(plane, gl_FragCoord.xy, 1, texel));
  beginInvocationInterlockARB();
  if (is_resident) sum += texel * gl_SampleMaskIn[0];
  endInvocationInterlockARB();
}
