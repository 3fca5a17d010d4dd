"""What the comparisons with outside decoders share: compiling shaders, and the report."""

import argparse
import csv
import io
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


class Disagreement(Exception):
    pass


class BeyondTheTool(Exception):
    """The kernel has something that the outside decoder is known to get wrong."""


Comparison = Callable[[Path, argparse.Namespace], None]


def dump_kernels(arguments: argparse.Namespace, others: list[str], folder: str) -> dict[str, str]:
    """Returns why each shader that did not compile was refused."""
    table = subprocess.run(
        [arguments.genslc_db, "stats", "--target", arguments.target, "--repeat=1",
         f"--dump={folder}", *others, *arguments.paths],
        check=True, stdout=subprocess.PIPE, text=True, errors="replace").stdout
    return {row["shader"]: row["status"] for row in csv.DictReader(io.StringIO(table))
            if row["status"] != "ok"}


def compare_all(tool: str, description: str | None, targets: Iterable[str],
                compare: Comparison) -> int:
    parser = argparse.ArgumentParser(description=description,
                                     epilog="Other options go to genslc-db.")
    parser.add_argument("--genslc-db", default=Path(__file__).parents[1] / "build/bin/genslc-db")
    choices = list(targets)
    parser.add_argument("--target", default=choices[0], choices=choices)
    parser.add_argument("--allow-refusals", action="store_true",
                        help="count shaders that do not compile, but do not fail for them")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a shader or a folder")
    arguments, others = parser.parse_known_args()

    def outcome_of(kernel: Path) -> Exception | None:
        try:
            compare(kernel, arguments)
        except (Disagreement, BeyondTheTool) as outcome:
            return outcome
        return None

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        refused = dump_kernels(arguments, others, folder)
        kernels = sorted(Path(folder).rglob("*.bin"))
        outcomes = list(pool.map(outcome_of, kernels))
        failures = [f"{kernel.relative_to(folder)}: {outcome}"
                    for kernel, outcome in zip(kernels, outcomes)
                    if isinstance(outcome, Disagreement)]

    agreed = outcomes.count(None)
    left_out = len(kernels) - agreed - len(failures)
    problems = failures + [f"{name}: {status}" for name, status in refused.items()
                           if not arguments.allow_refusals]
    print(*problems, f"{agreed} of {len(kernels) - left_out} kernels agree with {tool}; "
                     f"{left_out} more are beyond it; {len(refused)} shaders did not compile",
          sep="\n")
    return 1 if problems or not agreed else 0
