#!/usr/bin/env python3
"""Compiles piglit's ARB assembly parser tests, which must be accepted or refused as they expect.

Those that require an NV extension are left out.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

STAGES = {"ARBvp1.0": "vert", "ARBfp1.0": "frag"}


def surprise_of(test: Path, genslc: Path) -> str | None:
    run = subprocess.run([genslc, f"-fshader-stage={STAGES[test.parent.name]}", "--stats", test],
                         capture_output=True, text=True, errors="replace", timeout=60)
    must_fail = "# FAIL" in test.read_text(errors="replace")
    if run.returncode == int(must_fail) and "internal compiler error" not in run.stderr:
        return None
    return run.stderr.strip() or f"exit status {run.returncode}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--genslc", type=Path,
                        default=Path(__file__).parents[1] / "build/bin/genslc")
    parser.add_argument("--piglit", type=Path, default=Path("/usr/lib/x86_64-linux-gnu/piglit"))
    arguments = parser.parse_args()
    found = sorted((arguments.piglit / "tests/asmparsertest/shaders").glob("*/*.txt"))
    tests = [test for test in found
             if not re.search(r"REQUIRE GL_NV", test.read_text(errors="replace"))]
    if not tests:
        parser.error(f"no tests under {arguments.piglit}; install the package piglit")
    surprises = [f"{test}: {surprise}" for test in tests
                 if (surprise := surprise_of(test, arguments.genslc))]
    print(*surprises, f"{len(tests) - len(surprises)} of {len(tests)} as expected; "
                      f"{len(found) - len(tests)} need NV extensions", sep="\n")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
