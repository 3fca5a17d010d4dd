"""How time and memory grow with the size of a shader."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from measuring import run_genslc

SMALL = 300
FACTOR = 10
HEAD = """#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D image;
void main() {
  vec4 x = given;
"""


def straight_line(size: int) -> str:
    return "".join(f"  x = sin(x.yzwx * {i + 2}.5) + given;\n" for i in range(size))


def branchy(size: int) -> str:
    return "".join(f"  if (x.w > 0.{i + 1}) x.xyz += textureLod(image, x.xy, 0.0).xyz; else x.w += x.x;\n"
                   for i in range(size))


def high_pressure(size: int) -> str:
    """Every value is needed on the way up and again on the way down."""
    up = (f"  x = sin(x.yzwx + {i}.5); vec4 kept{i} = x;\n" for i in range(size))
    down = (f"  x = cos(x.wxyz * kept{i});\n" for i in reversed(range(size)))
    return "".join([*up, *down])


def growth(target: str, body: Callable[[int], str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "shader.frag"
        runs = []
        for size in (SMALL, SMALL * FACTOR):
            path.write_text(f"{HEAD}{body(size)}  color = x;\n}}\n")
            runs.append(run_genslc(target, path, "--repeat", "9"))
            if not runs[-1].rows:
                raise RuntimeError(f"the {body.__name__} shader of size {size} does not compile")
    times = [run.microseconds().total() / 1000 for run in runs]
    sizes = [run.megabytes for run in runs]
    return [f"{large / small:.1f}x ({small:.0f} to {large:.0f} {unit})"
            for (small, large), unit in ((times, "ms"), (sizes, "MB"))]


def scaling_table(target: str) -> str:
    lines = [[f"A shader {FACTOR} times as large", "Time", "Memory of the process"], ["---"] * 3]
    lines += [[body.__name__.replace("_", " ").capitalize(), *growth(target, body)]
              for body in (straight_line, branchy, high_pressure)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
