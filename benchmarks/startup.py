#!/usr/bin/env python3
"""Times one cold `genslc -c` against one cold `glslc -c`, in turns, by the CPU time of the process.

It prints the medians over the shaders that both compile.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
STAGES = (".vert", ".tesc", ".tese", ".geom", ".frag", ".comp")


def cpu_milliseconds(program: str, shader: Path, output: str) -> float | None:
    """Returns None if the shader does not compile."""
    child = os.posix_spawnp(program, [program, "-c", "--target-env=vulkan1.3", str(shader), "-o", output], os.environ,
                            file_actions=[(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
    _, status, usage = os.wait4(child, 0)
    return 1000 * float(usage.ru_utime + usage.ru_stime) if status == 0 else None


def time_both(genslc: str, shader: Path, output: str, repeat: int) -> tuple[float, float] | None:
    ours, theirs = [], []
    for _ in range(repeat):
        one, other = cpu_milliseconds(genslc, shader, output), cpu_milliseconds("glslc", shader, output)
        if one is None or other is None:
            return None
        ours.append(one)
        theirs.append(other)
    return statistics.median(ours), statistics.median(theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT / "examples"], help="shaders or folders")
    parser.add_argument("--genslc", default=str(ROOT / "build/bin/genslc"))
    parser.add_argument("--repeat", type=int, default=3)
    arguments = parser.parse_args()
    shaders = [file for path in arguments.paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
               if file.suffix in STAGES]
    with tempfile.TemporaryDirectory() as folder:
        pairs = [pair for shader in shaders
                 if (pair := time_both(arguments.genslc, shader, f"{folder}/out", arguments.repeat))]
    if not pairs:
        raise SystemExit("no shader compiles with both")
    ours, theirs = (statistics.median(times) for times in zip(*pairs))
    ratios = sorted(one / other for one, other in pairs)
    print("| Shaders | genslc | glslc | Median ratio | Ninth decile |\n| --- | --- | --- | --- | --- |")
    print(f"| {len(pairs)} of {len(shaders)} | {ours:.1f} ms | {theirs:.1f} ms | {statistics.median(ratios):.2f}x "
          f"| {ratios[len(ratios) * 9 // 10]:.2f}x |")


if __name__ == "__main__":
    main()
