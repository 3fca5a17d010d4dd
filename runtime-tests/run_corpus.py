#!/usr/bin/env python3
"""Runs a folder of real shaders through the checks that need no expected values.

Each shader must compile, or fail with an error that names an unsupported feature. It must give the same
bytes at any -j, pass the comparisons with outside decoders, and give the same results on the simulator
as on the interpreter.
"""

import argparse
import csv
import io
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from check_with_gen4disasm import GENERATIONS
from check_with_iga import PLATFORMS

HERE = Path(__file__).parent
BIN = HERE.parent / "build/bin"
DECODERS = {"check_with_gen4disasm.py": set(GENERATIONS), "check_with_iga.py": set(PLATFORMS)}


def compile_all(corpus: Path, target: str, threads: int) -> tuple[list[dict[str, str]], dict[Path, bytes]]:
    with tempfile.TemporaryDirectory() as name:
        command = ["stats", "--target", target, "--repeat", "1", f"-j{threads}", "--dump", name, str(corpus)]
        table = subprocess.run([BIN / "genslc-db", *command], check=True, capture_output=True, text=True).stdout
        kernels = {path.relative_to(name): path.read_bytes() for path in Path(name).rglob("*.bin")}
    return list(csv.DictReader(io.StringIO(table))), kernels


def optimise_spirv(corpus: Path, shaders: list[str], folder: Path) -> None:
    """Writes each Vulkan shader as spirv-opt -O leaves it, which is not how glslang writes SPIR-V."""
    def convert(name: str) -> None:
        module = folder / f"{name}.spv"
        module.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([BIN / "genslc", "-w", "--emit=spirv", "--target-env=vulkan1.2", "-o", module, corpus / name], check=True)
        subprocess.run(["spirv-opt", "-O", "-o", module, module], check=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(convert, (name for name in shaders if not name.endswith(".shader_test"))))


def check(paths: list[Path], target: str, threads: int) -> bool:
    run = subprocess.run([BIN / "genslc-run", "--check", "--target", target, f"-j{threads}", *paths],
                         stdout=subprocess.PIPE, text=True)
    print(*(line for line in run.stdout.splitlines() if not line.startswith("pass ")), sep="\n")
    return run.returncode == 0 and run.stdout.endswith(" 0 skipped\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--target", default="skl")
    parser.add_argument("--spirv-opt", action="store_true", help="check the Vulkan ones after spirv-opt -O too")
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
    for script in (script for script, targets in DECODERS.items() if arguments.target in targets):
        if subprocess.run([HERE / script, "--target", arguments.target, "--allow-refusals", corpus]).returncode:
            problems.append(f"{script} finds a disagreement")
    if not check([corpus / name for name in shaders], arguments.target, threads):
        problems.append("--check does not pass them all")
    if arguments.spirv_opt:
        with tempfile.TemporaryDirectory() as folder:
            optimise_spirv(corpus, shaders, Path(folder))
            if not check([Path(folder)], arguments.target, threads):
                problems.append("--check does not pass them all after spirv-opt -O")

    for problem in problems:
        print("error:", problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
