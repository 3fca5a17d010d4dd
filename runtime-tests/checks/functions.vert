#version 450
// The built-in functions that are expanded or lowered.

layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 2) in mat4 m;
layout(location = 0) out vec4 r[12];
layout(location = 12) flat out uvec4 bits[2];

void main() {
  vec4 unit = fract(a) * 1.8 - 0.9;
  r[0] = vec4(asin(unit.x), acos(unit.y), atan(a.z), atan(a.w, b.w));
  r[1] = vec4(sin(a.x), cos(a.y), tan(unit.z), tanh(a.w));
  r[2] = vec4(sinh(a.x), cosh(a.y), asinh(a.z), atanh(unit.w));
  r[3] = vec4(pow(abs(a.x), b.x), exp(a.y), log(abs(a.z)), inversesqrt(abs(a.w)));
  r[4] = mod(a, b) + smoothstep(-abs(a), abs(b), unit) + sign(a) * step(a, b);
  r[5] = vec4(refract(normalize(a.xyz), normalize(b.xyz), 0.7), distance(a, b));
  r[6] = vec4(cross(a.xyz, b.xyz), determinant(m)) + faceforward(a, b, unit);
  r[7] = inverse(m + mat4(9.0)) * a + b * outerProduct(a, unit);
  ivec4 exponents;
  r[8] = frexp(a, exponents) + ldexp(b, exponents & 3);
  r[9] = modf(a * 3.0, r[10]) + round(b * 5.0);
  bits[0] = uvec4(packHalf2x16(a.xy), packUnorm4x8(a), packSnorm2x16(b.xy), exponents.x);
  uint any_bits = floatBitsToUint(b.z) * 2654435761u;
  r[11] = unpackSnorm4x8(any_bits) + vec4(unpackUnorm2x16(any_bits), unpackHalf2x16(any_bits & 0xBFFFBFFFu));
  bits[1] = uvec4(gl_VertexIndex, gl_InstanceIndex, isnan(a.x), isinf(b.x));
  gl_Position = m * a;
  gl_PointSize = b.y;
  gl_ClipDistance[1] = a.w;
  gl_ClipDistance[0] = b.w;
}
