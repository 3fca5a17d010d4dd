#!/usr/bin/env python3
"""Runs piglit's shader tests, from Debian's package, and compares with the known failures.

The execution tests are those with GLSL, a probe, and no expected link error. It fails if one that is
not listed does not pass, or if a listed one does.
"""

import argparse
import os
import re
import subprocess
import sys
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).parent
FOLDERS = ("glsl-1.10", "glsl-1.20", "glsl-1.30", "glsl-1.40", "glsl-1.50", "glsl-3.30",
           "glsl-4.00", "glsl-4.30", "glsl-es-1.00", "glsl-es-3.00", "arb_arrays_of_arrays",
           "arb_compute_shader", "arb_enhanced_layouts", "arb_gpu_shader5", "arb_gpu_shader_fp64",
           "arb_gpu_shader_int64", "arb_shader_atomic_counters", "arb_shader_bit_encoding",
           "arb_shader_image_load_store", "arb_shader_storage_buffer_object",
           "arb_shader_texture_lod", "arb_shading_language_packing", "arb_tessellation_shader",
           "arb_uniform_buffer_object")


def is_execution_test(text: str) -> bool:
    def has(pattern: str) -> bool:
        return re.search(pattern, text, re.MULTILINE) is not None

    return has(r"^\[.* shader") and has(r"^\s*(relative )?probe") and not has(r"^\s*link error")


def language_folders(piglit: Path, version: str) -> list[str]:
    """Those of GLSL up to a version, and of the versions of ES that it includes."""
    desktop_of = {"es-1.00": "1.20", "es-3.00": "3.30", "es-3.10": "4.30"}
    names = {path.name.removeprefix("glsl-") for path in piglit.glob("*tests/spec/glsl-*")}
    return [f"glsl-{name}" for name in names if desktop_of.get(name, name)[:4] <= version]


def find_tests(piglit: Path, folders: Sequence[str], one_in: int) -> list[str]:
    """A sample goes by a hash of the name, so that new tests do not reshuffle it."""
    paths = (path for top in ("tests", "generated_tests") for folder in folders
             for path in (piglit / top / "spec" / folder).rglob("*.shader_test"))
    names = sorted(str(path.relative_to(piglit)) for path in paths)
    return [name for name in names if zlib.crc32(name.encode()) % one_in == 0
            and is_execution_test((piglit / name).read_text(errors="replace"))]


def known_failures(target: str) -> set[str]:
    lines = (HERE / "piglit_failures.txt").read_text().splitlines()
    entries = (line.split() for line in lines if line and not line.startswith("#"))
    return {test for test, *targets in entries if not targets or target in targets}


def run_tests(command: list[str | Path], tests: list[str], piglit: Path) -> dict[str, str]:
    if not tests:
        return {}
    run = subprocess.run([*command, *tests], cwd=piglit, stdout=subprocess.PIPE, text=True,
                         errors="replace")
    lines = run.stdout.splitlines()
    if len(lines) != len(tests) + 1:
        sys.exit(f"genslc-run stopped with status {run.returncode} after {len(lines)} tests")
    return dict(zip(tests, lines))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to genslc-run.")
    parser.add_argument("--genslc-run", type=Path, default=HERE.parent / "build/bin/genslc-run")
    parser.add_argument("--piglit", type=Path, default=Path("/usr/lib/x86_64-linux-gnu/piglit"))
    parser.add_argument("--target", default="skl")
    parser.add_argument("--sample", type=int, default=1, metavar="N", help="run one test in N")
    parser.add_argument("--glsl", metavar="N.NN", help="run all glsl-* folders up to this, alone")
    arguments, others = parser.parse_known_args()
    folders = language_folders(arguments.piglit, arguments.glsl) if arguments.glsl else FOLDERS
    tests = find_tests(arguments.piglit, folders, arguments.sample)
    if not tests:
        parser.error(f"no tests under {arguments.piglit}; install the package piglit")

    # Those of vertex inputs fill the window with one colour, dozens of times each.
    small = [test for test in tests if "/vs_in/" in test]
    results: dict[str, str] = {}
    for batch, window in ((sorted(set(tests) - set(small)), 250), (small, 16)):
        command = [arguments.genslc_run.resolve(), f"-j{os.cpu_count()}", f"--window={window}"]
        results |= run_tests([*command, "--target", arguments.target, *others], batch, arguments.piglit)
    known = known_failures(arguments.target)
    surprises = [line + (" (listed as a failure)" if test in known else "")
                 for test, line in results.items() if line.startswith("pass") == (test in known)]
    counts = Counter(line[:4] for line in results.values())
    print(*surprises, f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped; "
          f"{len(surprises)} unexpected", sep="\n")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
