#!/usr/bin/env python3
"""Writes random GLSL programs for `genslc-run --check`. A program depends only on its number."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from expressions import (FULL_SUBGROUP_FORMS, SIZED_FORMS, SIZED_SUBGROUP_FORMS, SUBGROUP_FORMS,
                         TAME, Scope, Variable)
from statements import Place, Writer

EXTENSIONS = "".join(f"#extension GL_{name} : require\n" for name in (
    "EXT_shader_explicit_arithmetic_types",
    *(f"EXT_shader_subgroup_extended_types_{name}" for name in ("int8", "int16", "int64", "float16")),
    *(f"KHR_shader_subgroup_{name}" for name in
      ("arithmetic", "ballot", "clustered", "quad", "shuffle", "shuffle_relative", "vote")),
)) + "#define LIVE subgroupBallotFindMSB(subgroupBallot(true))"
PRELUDE = f"""layout(std140, binding = 0) uniform Parameters {{ int p0, p1, p2; ivec4 p3; int table[8]; }};
{TAME}"""
UNIFORMS = [Variable(text, kind, writable=False, uniform=True) for text, kind in
            (("p0", "I"), ("p1", "I"), ("p2", "I"), ("p3", "V"), ("table[I & 7]", "I"))]


@dataclass(frozen=True)
class Stage:
    declarations: str
    seed: str  # An ivec4 that differs between invocations.
    store: str  # Of the ivec4 `sum`.
    leave: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    exchange: str = ""  # Lets invocations trade values before any has returned.
    more_int_forms: tuple[str, ...] = ()
    variables: tuple[Variable, ...] = ()  # In memory that is the invocation's own.
    invocations: int = 0  # In a workgroup.


def vertex_stage() -> Stage:
    return Stage("layout(location = 0) in ivec4 given;\nlayout(location = 0) flat out ivec4 passed;",
                 "given * 73 + ivec4(1, 20, 300, 4000)",
                 "passed = sum; gl_Position = vec4(sum & 255);")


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
    """The floats are only written, since the check fills them with values that are not exact."""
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


def function(writer: Writer, stage: Stage) -> list[str]:
    name = writer.name("f")
    scope = Scope(writer.random,
                  [*UNIFORMS, Variable("x", "I"), Variable("y", "F"), Variable("z", "I")],
                  stage.more_int_forms)
    writer.budget = 8
    body = writer.block(scope, Place(("return I;", *stage.leave), stage.effects, depth=2), 4)
    writer.functions.append(name)
    return [f"int {name}(int x, float y, inout int z) {{", *indented(body),
            f"  return {scope.expression('I')};", "}"]


def checksum(scope: Scope) -> list[str]:
    """Reads every variable, so that all stay live to the end."""
    as_vector = {"I": "ivec4({})", "V": "{}", "B": "ivec4({})", "F": "ivec4({} * 2.0)",
                 "Q": "unpackInt2x32({}).xyxy", "S": "ivec4({})", "C": "ivec4({})",
                 "H": "ivec4({} * 2.0hf)", "D": "ivec4({} * 2.0)"}
    return [f"sum = sum.yzwx * 31 + {as_vector[v.kind].format(scope.fill(v.text, 0))};"
            for v in scope.variables if v.writable]


def main_function(writer: Writer, stage: Stage) -> list[str]:
    random = writer.random
    lines = [f"ivec4 seed = {stage.seed};", stage.exchange, "int first = seed.x;"]
    scope = Scope(random, [*UNIFORMS, Variable("seed", "V"), Variable("first", "I"), *stage.variables,
                           *(Variable(f"seed.{c}", "I", writable=False) for c in "xyzw")],
                  stage.more_int_forms)
    if SUBGROUP_FORMS[0] in stage.more_int_forms and stage.invocations % 8 == 0:
        lines += [scope.fill(f"first ^= {form};", 1) for form in random.sample(FULL_SUBGROUP_FORMS, 2)]
    for _ in range(random.choice((3, 6, 6, 12, 25, 70))):
        scope = writer.declare(scope, random.choice(scope.kinds("IIIBFV")), lines)
    for _ in range(random.choice((0, 0, 1, 2))):
        scope = writer.declare_array(scope, lines)
    writer.budget = random.choice((5, 15, 40))
    leave = (f"ivec4 sum = V; {stage.store} return;", *stage.leave)
    lines += writer.block(scope, Place(leave, stage.effects), random.randint(3, 10))
    lines += ["ivec4 sum = ivec4(0);", *checksum(scope), stage.store]
    return ["void main() {", *indented(lines), "}"]


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def shader(random: Random, stage: Stage) -> str:
    writer = Writer(random)
    lines = ["#version 450", EXTENSIONS if stage.more_int_forms else "", PRELUDE, stage.declarations]
    for _ in range(random.randint(0, 2)):
        lines += function(writer, stage)
    return "\n".join([*lines, *main_function(writer, stage), ""])


def program(number: int) -> tuple[str, str]:
    """The file's suffix and its text."""
    random = Random(number)
    suffix = random.choice(("vert", "frag", "frag", "comp", "comp", "shader_test"))
    if suffix == "shader_test":
        return suffix, (f"[require]\nGLSL >= 4.50\n[vertex shader]\n{shader(random, vertex_stage())}"
                        f"[fragment shader]\n{shader(random, fragment_stage())}")
    stages = {"vert": vertex_stage(), "frag": fragment_stage(), "comp": compute_stage(random)}
    subgroups = [SUBGROUP_FORMS, SIZED_FORMS + SUBGROUP_FORMS + SIZED_SUBGROUP_FORMS]
    extras = random.choice([(), SIZED_FORMS, *(subgroups if suffix == "comp" else [SIZED_FORMS])])
    stage = replace(stages[suffix], more_int_forms=extras)
    if suffix == "comp" and SIZED_FORMS[0] in extras and random.random() < 0.5:
        stage = with_sized_storage(stage)
    return suffix, shader(random, stage)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first program's number")
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for number in range(arguments.first, arguments.first + arguments.count):
        suffix, text = program(number)
        (arguments.folder / f"{number:05}.{suffix}").write_text(text)


if __name__ == "__main__":
    main()
