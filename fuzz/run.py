#!/usr/bin/env python3
"""Runs the libFuzzer programs one after another, seeded with this repository's own shaders."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The --emit kind that genslc is run with to make each fuzzer's seeds.
SEED_KINDS = {"spirv": "spirv", "ir": "ir", "object": "object", "decoder": "raw", "arb": None}
TARGETS = "i915", "g45", "ilk", "snb", "hsw", "skl", "icl", "tgl"  # One for each encoding.
SHADER_SUFFIXES = {".vert", ".tesc", ".tese", ".geom", ".frag", ".comp", ".shader_test"}


def shaders(scratch: Path) -> list[Path]:
    generator = ROOT / "runtime-tests/generator/generate_assembly.py"
    subprocess.run([sys.executable, "-B", generator, scratch, "--count", "10"], check=True)
    folders = ROOT / "examples", ROOT / "runtime-tests", scratch
    return sorted(path for folder in folders for path in folder.rglob("*")
                  if path.suffix in SHADER_SUFFIXES)


def seeds(kind: str | None, genslc: Path, sources: list[Path]) -> Iterator[bytes]:
    for source in sources:
        if kind is None:
            yield from re.findall(rb"!!ARB.*?\bEND\b", source.read_bytes(), re.DOTALL)
            continue
        for options in ["--target=skl", "-g"], *([f"--target={name}"] for name in TARGETS):
            # Not every shader suits every target or kind of output.
            command: list[str | Path] = [genslc, *options, f"--emit={kind}", source, "-o-"]
            if output := subprocess.run(command, capture_output=True).stdout:
                yield output


def fuzz(name: str, build: Path, genslc: Path, seconds: int) -> bool:
    folder = build / "fuzzing" / name
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(set(seeds(SEED_KINDS[name], genslc, shaders(folder / "arb")))):
        (corpus / f"seed-{number}").write_bytes(seed)
    log = folder / "log.txt"
    with log.open("wb") as output:
        run = subprocess.run(
            [build / "bin" / f"fuzz-{name}", corpus, f"-max_total_time={seconds}", "-timeout=25",
             "-max_len=16384", "-print_final_stats=1", f"-artifact_prefix={folder}/"], stderr=output)
    executions = re.findall(r"number_of_executed_units: (\d+)", log.read_text(errors="replace"))
    outcome = "no fault" if run.returncode == 0 else f"FAULT, see {log}"
    print(f"{name}: {executions[0] if executions else 0} executions, {outcome}", flush=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build-fuzz")
    parser.add_argument("--genslc", type=Path, default=ROOT / "build/bin/genslc",
                        help="the compiler that makes the seeds")
    parser.add_argument("--seconds", type=int, default=900, help="for each fuzzer")
    parser.add_argument("--only", action="append", choices=SEED_KINDS, help="may be repeated")
    arguments = parser.parse_args()
    passed = [fuzz(name, arguments.build, arguments.genslc, arguments.seconds)
              for name in arguments.only or SEED_KINDS]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
