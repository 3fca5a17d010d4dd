"""Runs the two compilers' statistics tools and reads their tables."""

import csv
import io
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
GENSLC_DB = ROOT / "build/bin/genslc-db"
MESA_STATS = ROOT / "benchmarks/peer/mesa-stats"

Row = dict[str, str]
Key = tuple[str, str, str, str]


@dataclass(frozen=True)
class Run:
    rows: list[Row]  # One for each kernel that compiled.
    seconds: float
    megabytes: float

    def kernels(self) -> dict[Key, Row]:
        return {(row["shader"], row["stage"], row["simd"], row["loops"]): row for row in self.rows}

    def microseconds(self) -> Counter[str]:
        times: Counter[str] = Counter()
        for row in self.rows:
            times[row["shader"]] += int(row["compile_us"] or 0)
        return times


def run(*command: str | Path) -> Run:
    with tempfile.NamedTemporaryFile("r") as memory:
        start = time.perf_counter()
        table = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", memory.name, *command], check=True,
                               stdout=subprocess.PIPE, text=True, errors="replace").stdout
        seconds = time.perf_counter() - start
        kilobytes = int(memory.read())
    return Run([row for row in csv.DictReader(io.StringIO(table)) if row["status"] == "ok"], seconds, kilobytes / 1024)


def run_genslc(target: str, path: Path, *options: str) -> Run:
    return run(GENSLC_DB, "stats", "--target", target, *options, path)


def run_mesa(target: str, folder: Path) -> Run:
    """Returns Mesa's statistics. The cycles come from our cost model, run on Mesa's machine code."""
    with tempfile.TemporaryDirectory() as dump:
        mesa = run(MESA_STATS, "--target", target, "--dump", dump, folder)
        estimates = run(GENSLC_DB, "estimate", "--target", target, dump).kernels()
    for key, row in mesa.kernels().items():
        row["cycles"] = estimates[key]["cycles"] if key in estimates else ""
    return mesa
