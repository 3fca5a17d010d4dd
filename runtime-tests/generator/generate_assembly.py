#!/usr/bin/env python3
"""Writes seeded ARB fragment programs, small enough for i915, for `genslc-run --check`.

Their swizzles and write masks are random, which gives the channel packer far more tangled work than
real shaders do.
"""

import argparse
import random
from pathlib import Path

TEMPORARIES = ["a", "b", "c", "d"]
OPERANDS = {"MOV": 1, "ABS": 1, "ADD": 2, "SUB": 2, "MUL": 2, "MIN": 2, "MAX": 2, "DP3": 2,
            "DP4": 2, "DPH": 2, "XPD": 2, "DST": 2, "SLT": 2, "SGE": 2, "MAD": 3, "LRP": 3,
            "CMP": 3}
LITERALS = ["0", "1", "-1", "0.5", "2", "0.3"]


def source(chance: random.Random) -> str:
    literal = "{" + ", ".join(chance.choice(LITERALS) for _ in range(4)) + "}"
    register = chance.choice([*TEMPORARIES * 2, f"fragment.texcoord[{chance.randrange(3)}]",
                              f"program.local[{chance.randrange(3)}]", literal])
    swizzle = chance.choice(["", "", "." + chance.choice("xyzw"),
                             "." + "".join(chance.choices("xyzw", k=4))])
    return chance.choice(["", "", "", "-"]) + register + swizzle


def destination(chance: random.Random) -> str:
    mask = "".join(channel for channel in "xyzw" if chance.random() < 0.7)
    return chance.choice(TEMPORARIES) + ("." + mask if mask else "")


def arithmetic(chance: random.Random) -> str:
    name, count = chance.choice(list(OPERANDS.items()))
    operands = ", ".join([destination(chance), *(source(chance) for _ in range(count))])
    return f"{name}{chance.choice(['', '', '', '_SAT'])} {operands};"


def program(chance: random.Random) -> str:
    lines = [arithmetic(chance) for _ in range(chance.randrange(2, 11))]
    extras = [f"{chance.choice(['TEX', 'TXP', 'TXB'])} {destination(chance)}, {source(chance)}, "
              f"texture[{unit}], 2D;" for unit in range(2)]
    extras += [f"EX2 {destination(chance)}, {chance.choice(TEMPORARIES)}.y;",
               "MOV result.depth, b;",
               f"KIL {chance.choice(TEMPORARIES)}.{chance.choice('xyzw')};"]
    for extra in chance.sample(extras, chance.randrange(len(extras) + 1)):
        lines.insert(chance.randrange(len(lines) + 1), extra)
    start = [f"MOV {name}, fragment.texcoord[{unit}];" for unit, name in enumerate(TEMPORARIES)]
    return "\n".join(["!!ARBfp1.0", f"TEMP {', '.join(TEMPORARIES)};", *start, *lines,
                      "MAD a, a, b, c;", "ADD result.color, a, d;", "END", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(arguments.count):
        (arguments.folder / f"assembly{seed}.frag").write_text(program(random.Random(seed)))


if __name__ == "__main__":
    main()
