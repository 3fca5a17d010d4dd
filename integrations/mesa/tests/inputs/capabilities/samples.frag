#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
  if (gl_SampleID == 1) demote;
  color = dFdxFine(interpolateAtSample(tint, 0)) + subpassLoad(earlier);
}
