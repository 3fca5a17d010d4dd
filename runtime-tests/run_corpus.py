#!/usr/bin/env python3
"""Holds a folder of real shaders to the checks that need no expected values.

Each shader must compile or be refused by name, give the same bytes at any -j, satisfy Intel's
assembler, and agree with the interpreter on the simulator.
"""

import argparse
import csv
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
BIN = HERE.parent / "build/bin"


def compile_all(corpus: Path, target: str, threads: int) -> tuple[list[dict[str, str]], dict[Path, bytes]]:
    with tempfile.TemporaryDirectory() as name:
        command = ["stats", "--target", target, "--repeat", "1", f"-j{threads}", "--dump", name, str(corpus)]
        table = subprocess.run([BIN / "genslc-db", *command], check=True, capture_output=True, text=True).stdout
        kernels = {path.relative_to(name): path.read_bytes() for path in Path(name).rglob("*.bin")}
    return list(csv.DictReader(io.StringIO(table))), kernels


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--target", default="skl")
    arguments = parser.parse_args()
    corpus: Path = arguments.corpus
    threads = max(os.cpu_count() or 1, 2)

    rows, kernels = compile_all(corpus, arguments.target, 1)
    refusals = {row["shader"]: row["status"] for row in rows if row["status"] != "ok"}
    shaders = sorted({row["shader"] for row in rows} - refusals.keys())
    print(f"{len(shaders)} shaders compile to {len(kernels)} kernels; {len(refusals)} do not")
    problems = [f"{name}: {status}" for name, status in refusals.items() if "not supported" not in status]
    if compile_all(corpus, arguments.target, threads)[1] != kernels:
        problems.append(f"the bytes differ at -j{threads}")

    sys.stdout.flush()
    if subprocess.run([HERE / "check_with_iga.py", "--target", arguments.target, "--allow-refusals", corpus]).returncode:
        problems.append("iga64 disagrees")
    check = subprocess.run([BIN / "genslc-run", "--check", "--target", arguments.target, f"-j{threads}",
                            *(corpus / name for name in shaders)], capture_output=True, text=True)
    print(*(line for line in check.stdout.splitlines() if not line.startswith("pass ")), sep="\n")
    if check.returncode:
        problems.append(f"--check fails {check.stderr}")

    for problem in problems:
        print("error:", problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
