#version 130
// Integers and booleans, which are floats on i915.
uniform int divisor;
uniform vec2 table[3];
in vec4 v;

void main() {
  ivec2 n = ivec2(v.xy * 9.0);
  bool differ = (n.x == n.y) != (v.z < v.w);
  gl_FragColor = vec4(n.x / (abs(divisor) + 1) + abs(n.y) % 4 + abs(n.x) % 3, differ,
                      table[abs(n.y) % 3].y, roundEven(float(n.x) * 0.25));
}
