#version 450
// More values wait for a second use than there are registers, so they are computed again: outside
// branches, inside one, and for a derivative.
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 color;

#define FOUR(DO, k) DO(k) DO(k + 1.0) DO(k + 2.0) DO(k + 3.0)
#define SIXTEEN(DO, k) FOUR(DO, k) FOUR(DO, k + 4.0) FOUR(DO, k + 8.0) FOUR(DO, k + 12.0)
#define ALL(DO) SIXTEEN(DO, 1.0) SIXTEEN(DO, 17.0) SIXTEEN(DO, 33.0)
#define SHARED(k) ((v.xyz + (k)) * v.w)
#define HIGHEST(k) high = max(high.yzx * 0.5, SHARED(k));
#define LOWEST(k) low = min(low.zxy + 0.5, SHARED(k));

void main() {
  vec3 high = v.xyz, low = 2.0 * v.wzy;
  ALL(HIGHEST)
  if (v.x < v.y) {
    ALL(LOWEST)
  }
  low += high;
  ALL(LOWEST)
  color = vec4(low, dFdx(SHARED(1.0).x));
}
