#version 450
layout(location=0) in vec4 v;
layout(binding=0) uniform sampler2D s;
layout(location=0) out vec4 c;
void main() {
  c = vec4(float(v.x < v.y), float(v.y < v.z), 0, 0);  // Writes flags that only the branch may read.
  c.xy = texture(s, c.xy).xy;
  if (c.x > 0.0) { c = textureLod(s, v.zw, 0.0); c.x = c.y > 0.5 ? c.z : v.x; c.y = c.w > 0.5 ? c.z : v.y; c.z = c.w > 0.7 ? v.z : v.y;  c.w = c.x > 0.7 ? v.z : v.w; }
}
