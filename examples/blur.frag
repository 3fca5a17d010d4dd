#version 120
// One direction of a Gaussian blur, in the OpenGL GLSL of 2006: loose uniforms and built-in varyings.

uniform sampler2D image;
uniform vec2 texel_step;

const float weights[3] = float[](0.375, 0.25, 0.0625);

void main() {
  vec2 centre = gl_TexCoord[0].xy;
  vec4 sum = weights[0] * texture2D(image, centre);
  for (int i = 1; i < 3; ++i) {
    vec2 reach = float(i) * texel_step;
    sum += weights[i] * (texture2D(image, centre - reach) + texture2D(image, centre + reach));
  }
  gl_FragColor = sum;
}
