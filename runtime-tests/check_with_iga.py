#!/usr/bin/env python3
"""Compiles shaders and holds every kernel to Intel's own assembler.

iga64 must decode the kernel's bytes, and must assemble genslc's text, under -Wall and without a
warning, to the same instructions.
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

PLATFORMS = {"bdw": "8", "skl": "9", "kbl": "9", "icl": "11", "tgl": "12p1"}


class Disagreement(Exception):
    pass


def iga(platform: str, *arguments: str | Path) -> str:
    run = subprocess.run(["iga64", f"-p={platform}", *arguments], capture_output=True, text=True,
                         errors="replace", timeout=300)
    complaint = run.stderr + (run.stdout if "-a" in arguments else "")
    if run.returncode != 0 or complaint.strip():
        raise Disagreement(f"iga64 {arguments[0]}: {' '.join(complaint.split())[:300]}")
    return run.stdout


def fault_of(kernel: Path, platform: str) -> str | None:
    rebuilt = kernel.with_suffix(".iga")
    try:
        ours = iga(platform, "-d", kernel)
        iga(platform, "-a", "-Wall", kernel.with_suffix(".asm"), "-o", rebuilt)
        if rebuilt.read_bytes() == kernel.read_bytes():
            return None
        theirs = iga(platform, "-d", rebuilt)  # Bits that mean nothing may differ.
    except Disagreement as disagreement:
        return str(disagreement)
    for our_line, their_line in zip([*ours.splitlines(), ""], [*theirs.splitlines(), ""]):
        if our_line != their_line:
            return f"our bytes hold '{our_line.strip()}', our text gives '{their_line.strip()}'"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to genslc-db.")
    parser.add_argument("--genslc-db", default=Path(__file__).parents[1] / "build/bin/genslc-db")
    parser.add_argument("--target", default="skl", choices=PLATFORMS)
    parser.add_argument("--allow-refusals", action="store_true",
                        help="count shaders that do not compile, but do not fail for them")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a shader or a folder")
    arguments, others = parser.parse_known_args()

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        table = subprocess.run(
            [arguments.genslc_db, "stats", "--target", arguments.target, "--repeat=1",
             f"--dump={folder}", *others, *arguments.paths],
            check=True, stdout=subprocess.PIPE, text=True, errors="replace").stdout
        refused = {row["shader"]: row["status"] for row in csv.DictReader(io.StringIO(table))
                   if row["status"] != "ok"}
        kernels = sorted(Path(folder).rglob("*.bin"))
        faults = pool.map(lambda kernel: fault_of(kernel, PLATFORMS[arguments.target]), kernels)
        failures = [f"{kernel.relative_to(folder)}: {fault}"
                    for kernel, fault in zip(kernels, faults) if fault]

    problems = failures + [f"{name}: {status}" for name, status in refused.items()
                           if not arguments.allow_refusals]
    print(*problems, f"{len(kernels) - len(failures)} of {len(kernels)} kernels agree with iga64; "
                     f"{len(refused)} shaders did not compile", sep="\n")
    return 1 if problems or not kernels else 0


if __name__ == "__main__":
    sys.exit(main())
