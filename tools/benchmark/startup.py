#!/usr/bin/env python3
"""Times one cold `genslc -c` against one cold `glslc -c`, in turns, by the CPU time of the process."""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def cpu_milliseconds(program: str, shader: Path, output: str) -> float:
    child = os.posix_spawnp(program, [program, "-c", str(shader), "-o", output], os.environ)
    _, status, usage = os.wait4(child, 0)
    if status != 0:
        raise SystemExit(f"{program} failed on {shader}")
    return 1000 * float(usage.ru_utime + usage.ru_stime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shaders", nargs="*", type=Path,
                        default=[ROOT / "examples" / name for name in ("mesh.vert", "mesh.frag", "prefix_sum.comp")])
    parser.add_argument("--genslc", default=str(ROOT / "build/bin/genslc"))
    parser.add_argument("--repeat", type=int, default=21)
    arguments = parser.parse_args()
    print("| Shader | genslc | glslc | Ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for shader in arguments.shaders:
            turns = [[cpu_milliseconds(program, shader, f"{folder}/out") for program in (arguments.genslc, "glslc")]
                     for _ in range(arguments.repeat)]
            ours, theirs = (statistics.median(times) for times in zip(*turns))
            print(f"| `{shader.name}` | {ours:.0f} ms | {theirs:.0f} ms | {ours / theirs:.2f}x |")


if __name__ == "__main__":
    main()
