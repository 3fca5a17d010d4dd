#version 120
// Sampling straight into the colour would lose a channel that a later instruction reads.
uniform sampler2D image;
varying vec2 at;

void main() {
  vec4 texel = texture2D(image, at);
  gl_FragColor = vec4(exp2(texel.g), exp2(texel.r), texel.ba);
}
