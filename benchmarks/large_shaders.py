#!/usr/bin/env python3
"""Prints a fragment shader of any size, in one of the shapes that large real shaders have."""

import argparse
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

HEAD = """#version 450
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 o;
layout(binding = 0) uniform U { vec4 u[64]; int n; int mode; };
layout(binding = 1) uniform sampler2D t;"""

Lines = Iterator[str]


class Numbers(random.Random):
    def real(self, digits: int = 2) -> str:
        """Returns a random float literal. With two digits the literals often repeat; with six they rarely
        do.
        """
        return f"{self.uniform(-1, 1):.{digits}f}"

    def reals(self, count: int, digits: int = 2) -> str:
        return ", ".join(self.real(digits) for _ in range(count))

    def vec4(self) -> str:
        return f"vec4({self.reals(4)})"


@dataclass(frozen=True)
class Shape:
    write: Callable[[int, Numbers], Lines]
    # A size that takes long enough to measure. Ten times this size is still within the compiler's limits.
    size: int

    def source(self, size: int) -> str:
        return "\n".join([HEAD, *self.write(size, Numbers(1)), ""])


SHAPES: dict[str, Shape] = {}


def shape(size: int) -> Callable[[Callable[[int, Numbers], Lines]], None]:
    def register(write: Callable[[int, Numbers], Lines]) -> None:
        SHAPES[write.__name__] = Shape(write, size)
    return register


def total(prefix: str, count: int) -> str:
    return " + ".join(f"{prefix}{i}" for i in range(count))


def table(declaration: str, element: str, values: Iterable[str]) -> str:
    return f"{declaration} = {element}[](" + ",\n".join(values) + ");"


# Shapes without control flow.

@shape(1000)
def straight(n: int, r: Numbers) -> Lines:
    yield "void main() { vec4 a = uv, b = uv.yzwx, c = u[0], d = u[1];"
    for i in range(n):
        x, y, z = r.sample("abcd", 3)
        yield f"{x} = {r.choice(['sin', 'fract', 'abs', ''])}({x} * {y}.wxyz + {z} * {r.real()}) + u[{i % 64}];"
    yield "o = a + b + c + d; }"


@shape(512)
def calls(n: int, r: Numbers) -> Lines:
    """A distance field: a tree of calls with n leaves."""
    yield "float f1(vec3 p) { return length(max(abs(p) - u[0].xyz, 0.)) - u[0].w; }"
    sizes = {part for depth in range(n.bit_length()) for part in (n >> depth, -(-n >> depth))}
    for i, size in enumerate(sorted(sizes - {1}), 1):
        yield (f"float f{size}(vec3 p) {{ return min(f{size // 2}(p * {r.real()} + u[{i % 64}].xyz), "
               f"f{size - size // 2}(p.yzx - u[{(i + 20) % 64}].xyz)); }}")
    yield f"void main() {{ o = vec4(f{n}(uv.xyz)); }}"


@shape(1000)
def taps(n: int, r: Numbers) -> Lines:
    yield "void main() { vec4 a = vec4(0);"
    for i in range(n):
        yield f"a += texture(t, uv.xy + vec2({i % 64}., {i // 64}.) * u[0].xy) * {r.real()};"
    yield "o = a; }"


@shape(400)
def cnn(n: int, r: Numbers) -> Lines:
    """A convolution, as upscalers have: a matrix of weights for each tap."""
    yield "void main() { vec4 r = vec4(0);"
    for i in range(n):
        tap = f"texture(t, uv.xy + vec2({i // 2 % 9}., {i // 18}.) * u[0].xy)"
        yield f"r += mat4({r.reals(16, 6)}) * max({'-' * (i & 1)}{tap}, 0.);"
    yield "o = r; }"


@shape(200)
def siren(n: int, r: Numbers) -> Lines:
    """A neural distance field, with about n matrices in each of three dense layers."""
    width = round(n ** 0.5)
    yield "void main() {"
    for j in range(width):
        yield f"vec4 f0_{j} = sin(uv.x * {r.vec4()} + uv.y * {r.vec4()} + {r.vec4()});"
    for layer in 1, 2, 3:
        for j in range(width):
            products = " +\n".join(f"mat4({r.reals(16, 3)}) * f{layer - 1}_{i}" for i in range(width))
            yield f"vec4 f{layer}_{j} = sin({products} + {r.vec4()});"
    yield f"o = {total('f3_', width)}; }}"


@shape(1000)
def stores(n: int, _: Numbers) -> Lines:
    yield "layout(binding = 2) buffer B { float m[]; };\nvoid main() { int b = int(uv.x);"
    for i in range(n):
        yield f"m[b + {i}] = m[b + {i} + n] * uv.y + m[{i * 2}];"
    yield "o = uv; }"


@shape(300)
def dbl(n: int, _: Numbers) -> Lines:
    yield "void main() { dvec2 z = dvec2(uv.xy), c = dvec2(uv.zw);"
    yield from ["z = dvec2(z.x * z.x - z.y * z.y, 2. * z.x * z.y) / (1. + dot(z, z)) + c;"] * n
    yield "o = vec4(z, 0, 1); }"


@shape(300)
def sha(n: int, _: Numbers) -> Lines:
    yield """uint rr(uint x, int k) { return (x >> k) | (x << (32 - k)); }
void main() {
uint a = uint(uv.x), b = a + 1u, c = a + 2u, d = a + 3u, e = a + 4u, f = a + 5u, g = a + 6u, h = a + 7u, w[16];
for (int i = 0; i < 16; i++) w[i] = floatBitsToUint(u[i].x) + a;"""
    for i in range(n):
        now, soon, later = (f"w[{(i + ahead) & 15}]" for ahead in (0, 1, 9))
        key = i % 64 * 2654435761 % 2**32
        yield f"""{{ {now} += (rr({soon}, 7) ^ rr({soon}, 18) ^ ({soon} >> 3)) + {later};
uint t1 = h + (rr(e, 6) ^ rr(e, 11) ^ rr(e, 25)) + ((e & f) ^ (~e & g)) + {key}u + {now};
uint t2 = (rr(a, 2) ^ rr(a, 13) ^ rr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
h = g; g = f; f = e; e = d + t1; d = c; c = b; b = a; a = t1 + t2; }}"""
    yield "o = vec4(a ^ e, b ^ f, c ^ g, d ^ h); }"


@shape(300)
def uber(n: int, r: Numbers) -> Lines:
    """An ubershader in which all variants but one are dead code."""
    yield "#ifndef FEATURE\n#define FEATURE 1\n#endif"
    for i in range(n):
        yield f"#if FEATURE == {i}\nvec4 shade(vec4 a) {{"
        for j in range(20):
            yield f"  a = mix(a, a.yzwx * {r.real(6)} + u[{j}], {r.real(6)});"
        yield "return a; }\n#endif"
    yield "void main() { o = shade(uv); }"


# Branches and loops.

@shape(500)
def branch(n: int, r: Numbers) -> Lines:
    yield "void main() { vec4 a = uv, b = u[0];"
    for i in range(n):
        yield (f"if (a.{'xyzw'[i % 4]} > {r.real()}) a = a * {r.real()} + textureLod(t, b.xy, 0.); "
               f"else b = b.yzwx * {r.real()} + a;")
    yield "o = a + b; }"


@shape(100)
def loops(n: int, r: Numbers) -> Lines:
    yield "void main() { vec4 a = uv;"
    for _ in range(n):
        yield f"for (int i = 0; i < 16; i++) a = fract(a * u[i] + a.yzwx * {r.real()});"
    yield "o = a; }"


@shape(300)
def dynloops(n: int, r: Numbers) -> Lines:
    yield "void main() { vec4 a = uv;"
    for _ in range(n):
        yield f"for (int i = 0; i < n; i++) {{ a = fract(a * u[i] + a.yzwx * {r.real()}); if (a.x > .9) break; }}"
    yield "o = a; }"


@shape(500)
def discards(n: int, r: Numbers) -> Lines:
    yield "void main() { vec4 a = uv;"
    for _ in range(n):
        yield f"a = a * {r.real()} + texture(t, a.xy); if (a.x < {r.real()}) discard;"
    yield "o = a; }"


@shape(500)
def minmax(n: int, r: Numbers) -> Lines:
    """The nearest of n spheres."""
    yield "void main() { float d = 1e9; int id = 0;"
    for i in range(n):
        yield f"{{ float e = length(uv.xyz - vec3({r.reals(3)})) + {r.real()}; if (e < d) {{ d = e; id = {i}; }} }}"
    yield "o = vec4(d, id, 0, 1); }"


@shape(1000)
def ors(n: int, _: Numbers) -> Lines:
    ranges = " || ".join(f"(c >= {i * 7} && c <= {i * 7 + 3})" for i in range(n))
    yield f"void main() {{ int c = int(uv.x); o = vec4({ranges}); }}"


@shape(410)
def switch(n: int, r: Numbers) -> Lines:
    yield "void main() { vec4 a = uv; switch (int(uv.w)) {"
    for i in range(n):
        yield f"case {i}: a = a * {r.vec4()} + u[{i % 64}]; break;"
    yield "} o = a; }"


@shape(1000)
def switchret(n: int, r: Numbers) -> Lines:
    yield "vec4 glyph(int c) { switch (c) {"
    for i in range(n):
        yield f"case {i}: return {r.vec4()};"
    yield "} return vec4(0); }\nvoid main() { o = glyph(int(uv.w)); }"


@shape(1000)
def ifret(n: int, r: Numbers) -> Lines:
    yield "vec4 glyph(int c) {"
    for i in range(n):
        yield f"if (c == {i}) return {r.vec4()};"
    yield "return vec4(0); }\nvoid main() { o = glyph(int(uv.w)); }"


@shape(410)
def vm(n: int, r: Numbers) -> Lines:
    """An interpreter with n instructions."""
    yield "void main() { vec4 a = uv, b = uv.yxwz, c = u[0], d = u[1];"
    yield "for (int pc = 0; pc < n; pc++) { switch (int(u[pc].x + a.x)) {"
    for i in range(n):
        x, y, z = r.sample("abcd", 3)
        yield f"case {i}: {x} = {y} * {r.real()} + {z}; if ({x}.x > 9.) continue; {z} = sin({x}); break;"
    yield "} a += b; } o = a + b + c + d; }"


@shape(410)
def regs(n: int, r: Numbers) -> Lines:
    """An emulated program of n steps, on 32 registers."""
    yield "void main() {"
    yield from (f"float r{i} = uv.x * {i}.;" for i in range(32))
    yield "int pc = 0; while (pc >= 0) { switch (pc) {"
    for i in range(n):
        to, x, y = (f"r{r.randrange(32)}" for _ in range(3))
        yield (f"case {i}: {to} = {x} * {y} + {r.real()}; "
               f"pc = r{r.randrange(32)} > 0. ? {r.randrange(n)} : {r.randrange(-1, n)}; break;")
    yield f"}} }} o = vec4({total('r', 32)}); }}"


# More live values than registers.

@shape(200)
def pressure(n: int, _: Numbers) -> Lines:
    yield "void main() {"
    yield from (f"vec4 v{i} = texture(t, uv.xy * {i}.);" for i in range(n))
    yield "for (int i = 0; i < n; i++) {"
    yield from (f"v{i} = v{i} * v{(i * 7 + 3) % n} + u[{i % 64}];" for i in range(n))
    yield f"}} o = {total('v', n)}; }}"


@shape(500)
def kept(n: int, _: Numbers) -> Lines:
    """Every value is used in a forward pass and again in a backward pass, so all are live at once."""
    yield "void main() { vec4 x = uv;"
    yield from (f"x = sin(x.yzwx + {i}.5); vec4 v{i} = x;" for i in range(n))
    yield from (f"x = cos(x.wxyz * v{i});" for i in reversed(range(n)))
    yield "o = x; }"


@shape(400)
def state(n: int, _: Numbers) -> Lines:
    """Each variable changes under its own branch."""
    yield "void main() {"
    yield from (f"float v{i} = uv.x * {i}.;" for i in range(n))
    yield "for (int i = 0; i < n; i++) {"
    for i in range(n):
        yield f"if (v{(i * 7 + 1) % n} > uv.y) v{i} += textureLod(t, vec2(v{i}), 0.).x;"
    yield f"}} o = vec4({total('v', n)}); }}"


@shape(400)
def exits(n: int, _: Numbers) -> Lines:
    """A loop with as many exits as it has variables."""
    yield "void main() {"
    yield from (f"float v{i} = uv.x * {i}.;" for i in range(n))
    yield "for (int i = 0; i < n; i++) {"
    yield from (f"v{i} += sin(v{(i + 1) % n}); if (v{i} > uv.y) break;" for i in range(n))
    yield f"}} o = vec4({total('v', n)}); }}"


# Tables and arrays.

@shape(6553)
def lut(n: int, _: Numbers) -> Lines:
    yield table(f"const float L[{n}]", "float", (f"{(i / n) ** (1 / 2.2):.7f}" for i in range(n)))
    yield f"void main() {{ o = vec4(L[int(uv.x * {n - 1}.)]); }}"


@shape(6553)
def lut8(n: int, r: Numbers) -> Lines:
    """A blue-noise table, which has few distinct values."""
    yield table(f"const uint L[{n}]", "uint", (f"{r.randrange(256)}u" for _ in range(n)))
    yield f"void main() {{ o = vec4(L[int(uv.x * {n - 1}.)]); }}"


@shape(3600)
def lut3d(n: int, r: Numbers) -> Lines:
    """A lookup table of n colours."""
    side = round(n ** (1 / 3))
    yield table(f"const vec3 L[{n}]", "vec3", (f"vec3({r.reals(3, 6)})" for _ in range(n)))
    yield f"void main() {{ ivec3 i = ivec3(uv.xyz * {side - 1}.); o = vec4(L[i.x + {side} * (i.y + {side} * i.z)], 1); }}"


@shape(6553)
def glob(n: int, r: Numbers) -> Lines:
    """A table that is not declared `const`."""
    yield table(f"float L[{n}]", "float", (r.real() for _ in range(n)))
    yield "void main() { o = vec4(L[int(uv.x)]); }"


@shape(6553)
def constarg(n: int, r: Numbers) -> Lines:
    yield table(f"const float L[{n}]", "float", (r.real() for _ in range(n)))
    yield f"float look(float T[{n}], float x) {{ int i = int(x); return mix(T[i], T[i + 1], fract(x)); }}"
    yield "void main() { o = vec4(look(L, uv.x), look(L, uv.y), look(L, uv.z), look(L, uv.w)); }"


@shape(500)
def tabcalls(n: int, r: Numbers) -> Lines:
    """A function with a table of its own, called n times."""
    yield "float noise(vec4 p) {"
    yield table("int perm[512]", "int", (str(r.randrange(256)) for _ in range(512)))
    yield "return float(perm[perm[int(p.x) & 255] + (int(p.y) & 255)]); }\nvoid main() { vec4 a = uv;"
    yield from ["a = a.yzwx + noise(a);"] * n
    yield "o = a; }"


@shape(1000)
def tabuse(n: int, r: Numbers) -> Lines:
    """One table, read at n places."""
    yield table("const float T[4096]", "float", (r.real() for _ in range(4096)))
    yield "void main() { float a = uv.x;"
    yield from (f"a += T[int(a) + {i}];" for i in range(n))
    yield "o = vec4(a); }"


@shape(1600)
def local(n: int, _: Numbers) -> Lines:
    yield f"""void main() {{ float a[{n}];
for (int i = 0; i < {n}; i++) a[i] = uv.x * float(i);
for (int i = 0; i < n; i++) a[(i * 7 + mode) % {n}] += a[i];
o = vec4(a[int(uv.y)]); }}"""


@shape(500)
def copy(n: int, _: Numbers) -> Lines:
    """An array that is passed and returned by value."""
    yield f"""struct S {{ float a[{n}]; }};
S advance(S s, int i) {{ s.a[i] += uv.x; return s; }}
void main() {{ S s;
for (int i = 0; i < {n}; i++) s.a[i] = uv.x * float(i);
for (int i = 0; i < n; i++) s = advance(s, i);
o = vec4(s.a[int(uv.y)]); }}"""


@shape(50)
def arrays(n: int, _: Numbers) -> Lines:
    """A median filter, called n times."""
    yield """float median(vec4 p) { float a[9];
for (int i = 0; i < 9; i++) a[i] = textureLod(t, p.xy + float(i) * p.zw, 0.).x;
for (int i = 0; i < 9; i++) for (int j = 0; j < 8 - i; j++)
  if (a[j] > a[j + 1]) { float x = a[j]; a[j] = a[j + 1]; a[j + 1] = x; }
return a[4]; }
void main() { vec4 a = uv;"""
    yield from ["a = a.yzwx + median(a);"] * n
    yield "o = a; }"


@shape(200)
def scratch(n: int, _: Numbers) -> Lines:
    """A function that walks a tree with a small stack, called n times."""
    yield """float trace(vec4 p) { int st[64]; int sp = 0; st[sp++] = 0; float d = 0.;
while (sp > 0) {
  int k = st[--sp]; d += u[k & 63].x * p.x;
  if (u[k & 63].y > p.y && sp < 62) { st[sp++] = 2 * k + 1; st[sp++] = 2 * k + 2; }
}
return d; }
void main() { vec4 a = uv;"""
    yield from ["a = a.yzwx + trace(a);"] * n
    yield "o = a; }"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("size", type=int)
    arguments = parser.parse_args()
    print(SHAPES[arguments.shape].source(arguments.size), end="")


if __name__ == "__main__":
    main()
