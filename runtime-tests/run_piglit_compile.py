#!/usr/bin/env python3
"""Gives genslc piglit's compile-only tests, and compares its verdicts with `expect_result`.

A test counts if the extensions that it requires are offered, and those that it forbids are not.
An extension is offered if its macro is defined. The run fails if too few verdicts are right.
"""

import argparse
import os
import re
import subprocess
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

STAGES = (".vert", ".tesc", ".tese", ".geom", ".frag", ".comp")
TESTS_PER_PROCESS = 1000  # Their names must fit on a command line.


@dataclass(frozen=True)
class Test:
    path: str
    should_compile: bool
    is_es: bool
    needs: tuple[str, ...]  # A name after "!" must be missing.
    options: tuple[str, ...]


def read_test(piglit: Path, path: Path) -> Test | None:
    text = path.read_text(errors="replace")
    config = dict(re.findall(r"(\w+):[ \t]*([^\n]*)", text.partition("[config]")[2].partition("[end config]")[0]))
    if "expect_result" not in config:
        return None
    version = config["glsl_version"].strip()
    is_es = version.endswith("es") or version in ("1.00", "3.00", "3.10", "3.20")
    options = ["-c", "--emit=none"] if config.get("check_link", "").strip() == "true" else ["-fsyntax-only"]
    if is_es and "#version" not in text:
        options.append("-std=100")
    return Test(str(path.relative_to(piglit)), config["expect_result"].strip() == "pass", is_es,
                tuple(config.get("require_extensions", "").split()), tuple(options))


def find_tests(piglit: Path, one_in: int) -> Iterator[Test]:
    """Yields the tests. A sample is chosen by a hash of the name, so that new tests do not change it."""
    for path in sorted(piglit.glob("*tests/**/*")):
        if path.suffix in STAGES and zlib.crc32(path.name.encode()) % one_in == 0:
            if test := read_test(piglit, path):
                yield test


@cache
def is_offered(genslc: tuple[str, ...], extension: str, is_es: bool) -> bool:
    source = f"#version {'320 es' if is_es else '460'}\n#ifdef {extension}\noffered\n#endif\n"
    return "offered" in subprocess.run([*genslc, "-E", "-fshader-stage=frag", "-"], input=source, check=True,
                                       stdout=subprocess.PIPE, text=True).stdout


def first_errors(command: Sequence[str], paths: Sequence[str], piglit: Path) -> dict[str, str]:
    errors: dict[str, str] = {}
    for first in range(0, len(paths), TESTS_PER_PROCESS):
        run = subprocess.run([*command, *paths[first:first + TESTS_PER_PROCESS]], cwd=piglit,
                             stderr=subprocess.PIPE, text=True, errors="replace")
        if run.returncode not in (0, 1):
            sys.exit(f"genslc stopped with status {run.returncode} in the tests from {paths[first]} on")
        for path, line, message in re.findall(r"^(\S+?):(?:(\d+):)? error: (.*)", run.stderr, re.MULTILINE):
            errors.setdefault(path, f"line {line}: {message}" if line else message)
    return errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to genslc.")
    parser.add_argument("--genslc", type=Path, default=Path(__file__).parents[1] / "build/bin/genslc")
    parser.add_argument("--piglit", type=Path, default=Path("/usr/lib/x86_64-linux-gnu/piglit"))
    parser.add_argument("--sample", type=int, default=1, metavar="N", help="run one test in N")
    parser.add_argument("--at-least", type=float, default=97, metavar="PERCENT")
    parser.add_argument("--list", action="store_true", help="print each wrong verdict")
    arguments, others = parser.parse_known_args()
    genslc = (str(arguments.genslc.resolve()), "--target-env=opengl", f"-j{os.cpu_count()}", *others)

    tests = list(find_tests(arguments.piglit, arguments.sample))
    if not tests:
        parser.error(f"no tests under {arguments.piglit}; install the package piglit")
    batches: dict[tuple[str, ...], list[Test]] = defaultdict(list)
    for test in tests:
        if all(is_offered(genslc, name.lstrip("!"), test.is_es) != name.startswith("!") for name in test.needs):
            batches[test.options].append(test)

    counts: Counter[str] = Counter()
    for options, batch in batches.items():
        errors = first_errors([*genslc, *options], [test.path for test in batch], arguments.piglit)
        for test in batch:
            verdict = ("right" if (test.path in errors) != test.should_compile
                       else "wrongly refused" if test.should_compile else "wrongly accepted")
            counts[verdict] += 1
            if arguments.list and verdict != "right":
                print(f"{test.path}: {verdict}", *errors.get(test.path, "").splitlines(), sep=": ")
    share = 100 * counts["right"] / counts.total()
    print(f"{len(tests)} tests, of which {counts.total()} apply: {counts['right']} right ({share:.2f}%), "
          f"{counts['wrongly refused']} wrongly refused, {counts['wrongly accepted']} wrongly accepted")
    return 0 if share >= arguments.at_least else 1


if __name__ == "__main__":
    sys.exit(main())
