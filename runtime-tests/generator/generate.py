#!/usr/bin/env python3
"""Writes random GLSL programs for `genslc-run --check`. A program depends only on its number."""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random

from expressions import (FULL_SUBGROUP_FORMS, SIZED_FORMS, SIZED_SUBGROUP_FORMS, SUBGROUP_FORMS,
                         TAME, Scope, Variable)
from stages import (Stage, compute_stage, control_stage, evaluation_stage, fragment_stage,
                    geometry_stage, vertex_stage, with_sized_storage)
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


def pipeline(random: Random) -> str:
    stages = {"vertex": vertex_stage()}
    if random.random() < 0.3:
        stages["tessellation control"] = control_stage(random)
        stages["tessellation evaluation"] = evaluation_stage()
    if random.random() < 0.3:
        stages["geometry"] = geometry_stage(random, ("triangles", 3) if len(stages) > 1 else None)
    stages["fragment"] = fragment_stage()
    sections = (f"[{name} shader]\n{shader(random, stage)}" for name, stage in stages.items())
    return "[require]\nGLSL >= 4.50\n" + "".join(sections)


def program(number: int, is_plain: bool) -> tuple[str, str]:
    """Returns the file's suffix and its text."""
    random = Random(number)
    stages = {"vert": vertex_stage(), "tesc": control_stage(random), "tese": evaluation_stage(),
              "geom": geometry_stage(random), "frag": fragment_stage(), "comp": compute_stage(random)}
    suffix = random.choice((*stages, "frag", "comp", "comp", "comp", "shader_test", "shader_test"))
    if suffix == "shader_test":
        return suffix, pipeline(random)
    subgroups = [SUBGROUP_FORMS, SIZED_FORMS + SUBGROUP_FORMS + SIZED_SUBGROUP_FORMS]
    extras = random.choice([(), SIZED_FORMS, *(subgroups if suffix == "comp" else [SIZED_FORMS])])
    if is_plain:
        extras = ()
    stage = replace(stages[suffix], more_int_forms=extras)
    if suffix == "comp" and SIZED_FORMS[0] in extras and random.random() < 0.5:
        stage = with_sized_storage(stage)
    return suffix, shader(random, stage)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first program's number")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--plain", action="store_true",
                        help="without the sized types and subgroups, which older targets lack")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for number in range(arguments.first, arguments.first + arguments.count):
        suffix, text = program(number, arguments.plain)
        (arguments.folder / f"{number:05}.{suffix}").write_text(text)


if __name__ == "__main__":
    main()
