#!/usr/bin/env python3
"""Runs the piglit execution tests that are old enough for i915, and counts why any are skipped.

It fails on a wrong result. Tests that Skylake is also known not to pass are counted apart.
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from run_piglit import HERE, KnownFailures, Result, find_tests

GLSL_FOLDERS = ("spec/glsl-1.10", "spec/glsl-1.20", "spec/glsl-es-1.00")


def outcome_of(line: str, is_known: bool) -> str:
    if line.startswith("pass"):
        return "pass"
    if is_known:
        return f"{line.split()[0]}, and no pass on skl either"
    if line.startswith("fail"):
        return line
    refusal = re.search(r"does not fit|not supported: .*", line)
    return f"skip: {refusal[0]}" if refusal else line


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to genslc-run.")
    parser.add_argument("--genslc-run", type=Path, default=HERE.parent / "build/bin/genslc-run")
    parser.add_argument("--piglit", type=Path, default=Path("/usr/lib/x86_64-linux-gnu/piglit"))
    parser.add_argument("--sample", type=int, default=1, metavar="N", help="run one GLSL test in N")
    arguments, others = parser.parse_known_args()
    tests = list(find_tests(arguments.piglit, GLSL_FOLDERS, arguments.sample))
    tests += sorted(str(path.relative_to(arguments.piglit)) for path in
                    arguments.piglit.glob("tests/spec/arb_*_program*/**/*.shader_test")
                    if "program]" in path.read_text(errors="replace"))
    if not tests:
        parser.error(f"no tests under {arguments.piglit}; install the package piglit")

    run = subprocess.run([arguments.genslc_run.resolve(), "--target=i915", *others, *tests],
                         cwd=arguments.piglit, stdout=subprocess.PIPE, text=True, errors="replace")
    lines = run.stdout.splitlines()
    if len(lines) != len(tests) + 1:
        print(f"genslc-run stopped with status {run.returncode} after {len(lines)} tests")
        return 1
    known = KnownFailures("i915")
    outcomes = Counter(outcome_of(line, Result.of_line(line).meets(known.expected(test)))
                       for test, line in zip(tests, lines))
    print(*(f"{count:5} {outcome}" for outcome, count in outcomes.most_common()),
          lines[-1], sep="\n")
    return 1 if any(outcome.startswith("fail ") for outcome in outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
