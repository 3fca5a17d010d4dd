"""The parts of a random program that depend on its stage: declarations, inputs, outputs and side effects."""

from dataclasses import dataclass, replace
from random import Random

from expressions import Variable


@dataclass(frozen=True)
class Stage:
    declarations: str
    seed: str  # An ivec4 that differs between invocations.
    store: str  # Code that stores the ivec4 `sum`.
    leave: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    exchange: str = ""  # Code that exchanges values between invocations, before any has returned.
    more_int_forms: tuple[str, ...] = ()
    variables: tuple[Variable, ...] = ()  # Inputs, or memory that only this invocation uses.
    invocations: int = 0  # The size of a workgroup.


def vertex_stage() -> Stage:
    return Stage("layout(location = 0) in ivec4 given;\nlayout(location = 0) flat out ivec4 passed;",
                 "given * 73 + ivec4(1, 20, 300, 4000)",
                 "passed = sum; gl_Position = vec4(sum & 255);")


def taken(vertices: int) -> Variable:
    return Variable(f"taken[uint(I) % {vertices}u]", "V", writable=False)


def control_stage(random: Random) -> Stage:
    size = random.choice((3, 4, 8, 11, 32))
    return Stage(
        f"""layout(vertices = {size}) out;
layout(location = 0) in ivec4 taken[];
layout(location = 0) out ivec4 passed[];
layout(location = 1) out int traded[];
layout(location = 2) patch out ivec2 whole[3];""",
        "taken[gl_InvocationID % 3] + ivec4(1, 20, 300, gl_PrimitiveID) * gl_InvocationID",
        "passed[gl_InvocationID] += sum;",
        effects=("passed[gl_InvocationID].yw = V.xy;", "passed[gl_InvocationID][I & 3] ^= I;",
                 "if (gl_InvocationID == 1) whole[uint(I) % 3u].y += I;"),
        exchange="passed[gl_InvocationID] = seed; traded[gl_InvocationID] = seed.x; "
                 "if (gl_InvocationID < 3) { whole[gl_InvocationID] = seed.zw; "
                 "gl_TessLevelOuter[gl_InvocationID] = float(seed.y & 7); } "
                 f"barrier(); seed.y ^= traded[uint(seed.z) % {size}u];",
        variables=(taken(3),))


def evaluation_stage() -> Stage:
    return Stage(
        """layout(triangles) in;
layout(location = 0) in ivec4 taken[];
layout(location = 2) patch in ivec2 whole[3];
layout(location = 0) flat out ivec4 passed;""",
        "taken[2] + ivec4(gl_TessCoord.xy * 1024.0, whole[1]) * gl_PrimitiveID",
        "passed = sum; gl_Position = vec4(sum & 255);",
        variables=(taken(3), Variable("whole[uint(I) % 3u].y", "I", writable=False)))


def geometry_stage(random: Random, inputs: tuple[str, int] | None = None) -> Stage:
    primitive, vertices = inputs or random.choice(
        (("points", 1), ("lines", 2), ("triangles", 3), ("triangles_adjacency", 6)))
    limit = random.choice((1, 4, 20, 40, 70))
    return Stage(
        f"""layout({primitive}, invocations = {random.choice((1, 1, 3, 10))}) in;
layout({random.choice(("points", "line_strip", "triangle_strip"))}, max_vertices = {limit}) out;
layout(location = 0) in ivec4 taken[];
layout(location = 0) flat out ivec4 passed;
int emitted = 0;
void emit(ivec4 value) {{
  if (emitted++ >= {limit}) return;
  passed = value; gl_Position = vec4(value & 255); EmitVertex();
}}""",
        "taken[0] * 73 + ivec4(1, 20, gl_InvocationID, gl_PrimitiveIDIn)", "emit(sum);",
        effects=("emit(V);", "emit(V); EndPrimitive();", "EndPrimitive();",
                 "for (int n = I & 31; n > 0; --n) { emit(V + n); if (n % 3 == 0) EndPrimitive(); }"),
        variables=(taken(vertices),))


def fragment_stage() -> Stage:
    return Stage("layout(location = 0) flat in ivec4 passed;\nlayout(location = 0) out ivec4 result;",
                 "passed + ivec4(gl_FragCoord.xyxy) * ivec4(1, 3, 37, 101)", "result = sum;",
                 leave=("discard;",))


def compute_stage(random: Random) -> Stage:
    width, height = random.choice(((1, 1), (5, 1), (8, 1), (4, 4), (7, 3), (32, 1), (12, 5)))
    size = width * height
    return Stage(
        f"""layout(local_size_x = {width}, local_size_y = {height}) in;
layout(std430, binding = 1) readonly buffer Given {{ ivec4 given[]; }};
layout(std430, binding = 2) buffer Results {{ int total; ivec4 results[]; }};
shared int traded[{size}];
#define SELF (gl_LocalInvocationIndex + {size}u * (gl_WorkGroupID.x + gl_WorkGroupID.y + gl_WorkGroupID.z))""",
        "given[SELF] + ivec4(gl_GlobalInvocationID, SELF) * 37", "results[SELF + 128u] = sum;",
        effects=("results[SELF].x += I;", "results[SELF].zw = V.xy;", "atomicAdd(total, I);"),
        exchange=f"traded[gl_LocalInvocationIndex] = seed.x; barrier(); "
                 f"seed.y ^= traded[uint(seed.z) % {size}u];",
        invocations=size)


def with_sized_storage(stage: Stage) -> Stage:
    """Adds buffer members of 8, 16 and 64 bits. The floats are only written, because `genslc-run --check`
    fills them with values on which arithmetic is not exact.
    """
    return replace(
        stage,
        declarations=stage.declarations + """
layout(std430, binding = 3) buffer Sized {
  uint8_t bytes[128]; int16_t shorts[128]; i16vec3 triples[128]; int64_t longs[128];
  float16_t halves[128]; dvec3 doubles[128];
};
shared uint8_t traded_bytes[64];
shared int64_t traded_longs[64];""",
        variables=(Variable("bytes[SELF]", "C"), Variable("shorts[SELF]", "S"),
                   Variable("triples[SELF].y", "S"), Variable("longs[SELF]", "Q")),
        effects=(*stage.effects, "halves[SELF] = H;", "doubles[SELF].zx = dvec2(D, D);",
                 "triples[SELF] = i16vec3(S, S, S);"),
        exchange="traded_bytes[gl_LocalInvocationIndex] = uint8_t(seed.z); "
                 "traded_longs[gl_LocalInvocationIndex] = packInt2x32(seed.xw); "
                 f"{stage.exchange} uint other = uint(seed.x) % {stage.invocations}u; "
                 "seed.w += int(traded_longs[other] >> 9) * int(traded_bytes[other]);")
