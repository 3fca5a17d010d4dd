#!/usr/bin/env python3
"""Compiles each shape of large_shaders.py at two sizes, and prints how time and memory grow."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from large_shaders import HEAD, SHAPES

FACTOR = 10
MOST_GROWTH = 13
# A time below this, after subtracting start-up, is mostly noise.
LEAST_MILLISECONDS = 2


@dataclass(frozen=True, order=True)
class Cost:
    milliseconds: float  # CPU time, user and system.
    megabytes: int
    object_bytes: int
    instructions: int = 0


@dataclass(frozen=True)
class Compiler:
    genslc: Path
    target: str
    via_spirv: bool
    runs: int
    counts_instructions: bool

    def prepare(self, source: str, path: Path) -> Path:
        path.write_text(source)
        if not self.via_spirv:
            return path
        subprocess.run([self.genslc, path, "-o", path.with_suffix(".spv")], check=True)
        return path.with_suffix(".spv")

    def command(self, path: Path) -> list[str | Path]:
        return [self.genslc, f"--target={self.target}", "-c", path, "-o", path.with_suffix(".o"),
                *["--no-validate"] * self.via_spirv]

    def count_instructions(self, path: Path) -> int:
        counts = path.with_suffix(".counts")
        subprocess.run(["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}",
                        *self.command(path)], check=True, stderr=subprocess.DEVNULL)
        return int(re.findall(r"^summary: (\d+)", counts.read_text(errors="replace"), re.MULTILINE)[0])

    def run(self, path: Path) -> Cost:
        child = subprocess.Popen(self.command(path))
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            raise subprocess.CalledProcessError(child.returncode, child.args)
        return Cost(1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss >> 10,
                    path.with_suffix(".o").stat().st_size)

    def measure(self, *sources: str) -> list[Cost]:
        """Returns the fastest run of each source. The runs alternate, so that load on the machine affects
        all sources equally.
        """
        with tempfile.TemporaryDirectory() as folder:
            paths = [self.prepare(source, Path(folder, f"{i}.frag")) for i, source in enumerate(sources)]
            rounds = [[self.run(path) for path in paths] for _ in range(self.runs)]
            return [replace(min(costs), instructions=self.count_instructions(path) if self.counts_instructions else 0)
                    for path, costs in zip(paths, zip(*rounds))]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def scales_well(compiler: Compiler, name: str, size: int) -> bool:
    shape = SHAPES[name]
    try:
        empty, small, large = compiler.measure(HEAD + "\nvoid main() { o = uv; }\n", shape.source(size),
                                               shape.source(FACTOR * size))
    except subprocess.CalledProcessError:
        print_row(f"`{name}`", f"{size:,}", "Does not compile", *[""] * 5)
        return False
    before, after = (max(cost.milliseconds - empty.milliseconds, 0) for cost in (small, large))
    growth = after / max(before, LEAST_MILLISECONDS)
    work = (large.instructions - empty.instructions) / max(small.instructions - empty.instructions, 1)
    print_row(f"`{name}`", f"{size:,}", f"{before:,.0f} ms", f"{after:,.0f} ms",
              f"{growth:.1f}x" if before >= LEAST_MILLISECONDS else "Too quick", f"{work:.1f}x" if work else "",
              f"{large.object_bytes / small.object_bytes:.1f}x", f"{large.megabytes} MB")
    return growth <= MOST_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE[:N]", help="all of them by default")
    parser.add_argument("--genslc", type=Path, default=Path(__file__).parents[1] / "build/bin/genslc")
    parser.add_argument("--target", default="skl")
    parser.add_argument("--spirv", action="store_true", help="starts from SPIR-V, which leaves glslang out")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--count", action="store_true", help="also counts the instructions that run, with valgrind")
    arguments = parser.parse_args()
    chosen = [text.partition(":") for text in arguments.shapes or SHAPES]
    for name, _, size in chosen:
        if name not in SHAPES or not (size or "1").isdigit():
            parser.error(f"give a size as SHAPE:N, and shapes from: {' '.join(SHAPES)}")

    compiler = Compiler(arguments.genslc, arguments.target, arguments.spirv, arguments.runs, arguments.count)
    print_row("Shape", "N", "Time at N", f"At {FACTOR}N", "Growth of time", "Of instructions run", "Of the object",
              f"Memory at {FACTOR}N")
    print_row(*["---"] * 8)
    results = [scales_well(compiler, name, int(size or SHAPES[name].size)) for name, _, size in chosen]
    print(f"\n{sum(results)} of {len(results)} take at most {MOST_GROWTH} times as long")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
