"""Compares genslc with Mesa on each folder of shaders, in one run, and prints Markdown tables."""

import argparse
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from measuring import Key, Row, Run, run_genslc, run_mesa


@dataclass(frozen=True)
class Comparison:
    name: str
    ours: Run
    mesa: Run
    parallel_speedup: float

    def shared_shaders(self) -> set[str]:
        return self.ours.microseconds().keys() & self.mesa.microseconds().keys()

    def pairs(self, column: str) -> dict[Key, tuple[int, int]]:
        """Returns our value and Mesa's for each kernel that both compilers produce with the same stage,
        width and number of loops.
        """
        theirs = self.mesa.kernels()
        return {key: (int(row[column]), int(theirs[key][column])) for key, row in self.ours.kernels().items()
                if key in theirs and theirs[key][column]}

    def ratio(self, column: str) -> str:
        pairs = self.pairs(column).values()
        ours, theirs = (sum(side) for side in zip(*pairs))
        return f"{geometric_mean(a / b for a, b in pairs):.3f}x ({ours:,} to {theirs:,})"

    def shared_rows(self, run: Run) -> list[Row]:
        shaders = self.shared_shaders()
        return [row for row in run.rows if row["shader"] in shaders]

    def speedups(self) -> dict[str, float]:
        ours, theirs = self.ours.microseconds(), self.mesa.microseconds()
        return {shader: theirs[shader] / max(ours[shader], 1) for shader in sorted(self.shared_shaders())}

    def figures(self) -> dict[str, str]:
        sides = [self.shared_rows(run) for run in (self.ours, self.mesa)]
        spills = [sum(int(row["spills"]) + int(row["fills"]) for row in rows) for rows in sides]
        wide = [len({(row["shader"], row["stage"]) for row in rows if int(row["simd"]) >= 16}) for rows in sides]
        times = [sum(int(row["compile_us"] or 0) for row in rows) / 1e6 for rows in sides]
        slowest = [run.microseconds().most_common(1)[0][1] / 1e6 for run in (self.ours, self.mesa)]
        return {
            "Shaders that compile": f"{len(self.ours.microseconds())} to {len(self.mesa.microseconds())}",
            "Kernels compared": f"{len(self.pairs('instructions')):,}",
            "Instructions": self.ratio("instructions"),
            "Estimated cycles": self.ratio("cycles"),
            "Sends": self.ratio("sends"),
            "Spills and fills": f"{spills[0]:,} to {spills[1]:,}",
            "Shaders with SIMD16 or wider": f"{wide[0]} to {wide[1]}",
            "Compile speed": f"{geometric_mean(self.speedups().values()):.1f}x ({times[0]:.2f} s to {times[1]:.2f} s)",
            "Slowest shader": f"{slowest[0]:.3f} s to {slowest[1]:.3f} s",
            "Peak memory of the whole batch": f"{self.ours.megabytes:.0f} MB",
            "Batch at -j2, to -j1": f"{self.parallel_speedup:.2f}x",
        }

    def worst_ten(self, column: str = "instructions", title: str = "Longest") -> str:
        worst = sorted(self.pairs(column).items(), key=lambda item: -item[1][0] / item[1][1])[:10]
        lines = [f"| {title} beside Mesa in {self.name} | Kernel | genslc | Mesa |", "| --- | --- | --- | --- |"]
        lines += [f"| `{shader}` | {stage} SIMD{simd} | {ours} | {theirs} |" for (shader, stage, simd, _), (ours, theirs) in worst]
        return "\n".join(lines)


def compare(target: str, folder: Path) -> Comparison:
    seconds = [min(run_genslc(target, folder, "--repeat", "1", jobs).seconds for _ in range(3)) for jobs in ("-j1", "-j2")]
    return Comparison(folder.resolve().name, run_genslc(target, folder), run_mesa(target, folder), seconds[0] / seconds[1])


def main_table(comparisons: Sequence[Comparison]) -> str:
    columns = [comparison.figures() for comparison in comparisons]
    lines = [["genslc to Mesa", *(comparison.name for comparison in comparisons)], ["---"] * (len(columns) + 1)]
    lines += [[measure, *(column[measure] for column in columns)] for measure in columns[0]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def draw(comparisons: list[Comparison], path: Path) -> None:
    def quoted(text: str) -> str:
        return "'" + text.replace("'", "''").replace("\n", " ") + "'"

    script = ["set terminal pngcairo size 1100,420 noenhanced", "set multiplot layout 1,2", "set rmargin 4",
              "set logscale xy", "set grid"]
    for number, comparison in enumerate(comparisons):
        times = comparison.mesa.microseconds()
        script += [f"$length{number} << END", *(f"{b} {a / b}" for a, b in comparison.pairs("instructions").values()), "END"]
        script += [f"$speed{number} << END", *(f"{times[s] / 1000} {x}" for s, x in comparison.speedups().items()), "END"]
    for data, x_label, y_label in (("length", "Instructions of Mesa's kernel", "genslc's instructions, to Mesa's"),
                                   ("speed", "Mesa's compile time (ms)", "genslc's speed, to Mesa's")):
        series = (f"${data}{n} with points pointtype 7 pointsize 0.4 title {quoted(c.name)}" for n, c in enumerate(comparisons))
        script += [f"set xlabel {quoted(x_label)}", f"set ylabel {quoted(y_label)}",
                   f"plot {', '.join(series)}, 1 linecolor 'black' notitle"]
    path.write_bytes(subprocess.run(["gnuplot"], input="\n".join(script).encode(), stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("--target", default="skl")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="draw a point for each kernel and each shader")
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    arguments = parser.parse_args()

    comparisons = [compare(arguments.target, folder) for folder in arguments.folders]
    for comparison in comparisons:
        if not comparison.pairs("instructions"):
            parser.exit(1, f"error: {comparison.name} has no kernel that both compilers build\n")
    print(main_table(comparisons), *(c.worst_ten() for c in comparisons), sep="\n\n")
    if arguments.plot:
        draw(comparisons, arguments.plot)


if __name__ == "__main__":
    main()
