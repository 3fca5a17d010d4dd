#version 120
// Texture coordinates from every kind of place, and the inputs that are not varyings.
uniform sampler1D row;
uniform sampler2D image;
uniform samplerCube cube;
uniform sampler2DShadow depths;
uniform vec2 fixed_point;
uniform vec3 direction;
varying vec4 v;

void main() {
  gl_FragColor = texture2D(image, fixed_point) + texture1D(row, v.w) + textureCube(cube, direction) +
                 texture2D(image, v.xy, fixed_point.y) + textureCube(cube, texture2D(image, v.zw).xyz) +
                 shadow2DProj(depths, v);
  if (gl_FrontFacing) gl_FragColor.xy += gl_PointCoord;
  gl_FragDepth = gl_FragCoord.z * gl_FragCoord.w;
}
