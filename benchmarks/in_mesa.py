#!/usr/bin/env python3
"""Compares genslc with Mesa's compiler inside one build of Mesa, and prints Markdown tables.

It needs `tools/dev mesa`. Each shader is compiled by both, one after the other, for a mocked GPU.
"""

import argparse
import subprocess
import sys
import tempfile
import zlib
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

sys.dont_write_bytecode = True
sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("benchmarks/peer", "runtime-tests")]

import mesa_log
from benchmark import Comparison, main_table
from in_mesa_measuring import Bench, Measurement
from measuring import ROOT, Run
from stats.cli import find_shaders, positive
from stats.result import Failure, Settings


@dataclass(frozen=True)
class ComparisonInMesa(Comparison):
    """Its runs have only the shaders that compile on both sides."""

    compiles: list[mesa_log.Compile]
    times: dict[str, tuple[int, int]]  # Our microseconds and Mesa's, for each shader that was timed.
    failures: dict[str, str]  # The shaders that compile only without genslc, with the reason.
    refused_by_mesa: int

    def figures(self) -> dict[str, str]:
        compared = len({row["shader"] for row in self.mesa.rows})
        ours = sum(one.is_ours for one in self.compiles)
        spills = [sum(int(row["spills"]) + int(row["fills"]) for row in run.rows) for run in (self.ours, self.mesa)]
        wide = [len({(row["shader"], row["stage"]) for row in run.rows if int(row["simd"]) >= 16})
                for run in (self.ours, self.mesa)]
        return {
            "Shaders compared": mesa_log.share(compared, compared + len(self.failures) + self.refused_by_mesa),
            "Shaders that fail with Mesa's compiler": f"{self.refused_by_mesa:,}",
            "Shaders that fail only with genslc": f"{len(self.failures):,}",
            "Stages that genslc compiled": mesa_log.share(ours, len(self.compiles)),
            "Kernels compared": f"{len(self.pairs('instructions')):,} (of {len(self.ours.rows):,} to {len(self.mesa.rows):,})",
            "Instructions": self.ratio("instructions"),
            "Estimated cycles": self.ratio("cycles"),
            "Sends": self.ratio("sends"),
            "Spills and fills": f"{spills[0]:,} to {spills[1]:,}",
            "Stages with SIMD16 or wider": f"{wide[0]} to {wide[1]}",
            "Speed of linking or pipeline creation": self.speed(),
        }

    def speed(self) -> str:
        if not self.times:
            return "not timed"
        ours, mesa = (sum(side) / 1e6 for side in zip(*self.times.values()))
        return f"{geometric_mean(b / a for a, b in self.times.values()):.2f}x ({ours:.2f} s to {mesa:.2f} s)"

    def slowest_ten(self) -> str:
        worst = sorted(self.times.items(), key=lambda item: item[1][1] / item[1][0])[:10]
        return "\n".join([f"| Slowest beside Mesa in {self.name} | genslc, ms | Mesa, ms |", "| --- | --- | --- |",
                          *(f"| `{shader}` | {ours / 1000:.2f} | {mesa / 1000:.2f} |" for shader, (ours, mesa) in worst)])

    def details(self) -> list[str]:
        share, *reasons = mesa_log.summary(self.compiles)
        reasons += [f"FAILED {shader}: {reason}" for shader, reason in self.failures.items()]
        return ["\n".join([f"In {self.name}, {share}.", "", *(f"    {line}" for line in reasons)]).rstrip(),
                self.worst_ten(), self.worst_ten("cycles", "Most cycles"), self.worst_ten("sends", "Most sends"),
                *[self.slowest_ten()] * bool(self.times)]


def compare(bench: Bench, folder: Path, one_in: int) -> ComparisonInMesa:
    results: dict[str, tuple[Measurement, Measurement]] = {}
    failures = {}
    refused_by_mesa = 0
    for path, name in find_shaders(folder):
        if zlib.crc32(name.encode()) % one_in != 0:
            continue
        try:
            mesa = bench.measure(path, name, with_genslc=False)
        except Failure:
            refused_by_mesa += 1
            continue
        try:
            results[name] = bench.measure(path, name, with_genslc=True), mesa
        except Failure as failure:
            failures[name] = failure.status()
    ours_rows = [row for ours, mesa in results.values() for row in ours.rows_with_fallbacks(mesa)]
    mesa_rows = [row for _, mesa in results.values() for row in mesa.rows]
    return ComparisonInMesa(
        folder.resolve().name, Run(ours_rows, 0, 0), Run(mesa_rows, 0, 0), 0,
        [one for ours, _ in results.values() for one in ours.compiles],
        {name: (ours.microseconds, mesa.microseconds) for name, (ours, mesa) in results.items() if ours.microseconds},
        failures, refused_by_mesa)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", default="skl")
    parser.add_argument("--sample", type=positive, default=1, metavar="N", help="take one shader in N")
    parser.add_argument("--repeat", type=positive, default=3, metavar="N", help="time the fastest of N compiles")
    parser.add_argument("--no-timing", action="store_true", help="only compare the code, which is quicker")
    parser.add_argument("--timeout", type=positive, default=120, metavar="SECONDS", help="for one shader")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the kernels, in DIR/SHADER/COMPILER/")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="holds genslc-mesa and genslc-db")
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER", help="or a single shader")
    arguments = parser.parse_args()
    for path in (arguments.bin / "genslc-mesa", arguments.bin / "genslc-db"):
        if not path.is_file():
            parser.error(f"{path} is missing: run tools/dev mesa, and tools/dev build genslc-db")
    if subprocess.run([arguments.bin / "genslc-mesa", f"--mock={arguments.target}", "true"]).returncode != 0:
        return 1  # It has said what is missing.

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="genslc-in-mesa-")))
        repeat = 0 if arguments.no_timing else arguments.repeat
        settings = Settings(arguments.target, repeat, arguments.timeout, [], False, scratch)
        bench = Bench(arguments.bin, settings, arguments.keep, stack)
        comparisons = [compare(bench, folder, arguments.sample) for folder in arguments.folders]
    for comparison in comparisons:
        if not comparison.pairs("instructions"):
            parser.exit(1, f"error: {comparison.name} has no kernel that both compilers build\n")
    print(main_table(comparisons), *(part for comparison in comparisons for part in comparison.details()), sep="\n\n")
    return 1 if any(comparison.failures for comparison in comparisons) else 0


if __name__ == "__main__":
    sys.exit(main())
