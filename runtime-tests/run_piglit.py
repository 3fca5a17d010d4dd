#!/usr/bin/env python3
"""Runs piglit's shader tests, from Debian's package, and compares with the known failures.

An execution test draws or dispatches something. Of the other tests, a link-error test expects that its
program does not link, and a link test expects that it does.

The run fails if an unlisted test does not pass, or if a listed test passes or fails for another reason
than the list gives. Any error would satisfy a link-error test, so the error must come from the linker
or be listed.
"""

import argparse
import os
import re
import subprocess
import sys
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

HERE = Path(__file__).parent
FAILURES = HERE / "piglit_failures.txt"
OUTCOMES = ("passed", "refused", "skipped", "failed")
KINDS = {"execution": r"(draw|xfb draw|compute) ", "link-error": "link error", "link": "link success"}
LINK_ERROR = "cannot link: "
TESTS_PER_PROCESS = 2000  # Their names must fit on a command line.


@dataclass(frozen=True)
class Result:
    outcome: str
    reason: str = ""

    @staticmethod
    def of_line(line: str) -> "Result":
        """Parses a line of genslc-run's output. It reports a skip both when the compiler lacks a feature
        and when the runner does.
        """
        reason = line.partition(".shader_test: ")[2]
        if line.startswith("skip"):
            return Result("skipped" if "the runner lacks" in reason else "refused", reason)
        return Result("passed" if line.startswith("pass") else "failed", reason)

    def meets(self, expected: "Result") -> bool:
        return self.outcome == expected.outcome and expected.reason in self.reason

    def __str__(self) -> str:
        return f"{self.outcome}: {self.reason}" if self.reason else self.outcome


class KnownFailures:
    """The contents of piglit_failures.txt. The first lines of that file describe its format."""

    def __init__(self, target: str, path: Path = FAILURES) -> None:
        self.entries: list[tuple[str, Result]] = []
        expected = None
        for line in path.read_text().splitlines():
            outcome, _, reason = line.partition(": ")
            if outcome in OUTCOMES and reason.strip():
                expected = Result(outcome, reason)
            elif line and not line.startswith("#"):
                if expected is None or not line.startswith("  "):
                    raise ValueError(f"neither a reason nor a test below one: {line}")
                pattern, *targets = line.split()
                if not targets or target in targets:
                    self.entries.append((f"*tests/spec/{pattern}.shader_test", expected))

    def expected(self, test: str) -> Result:
        return next((result for pattern, result in self.entries if fnmatchcase(test, pattern)),
                    Result("passed"))

    def unused_patterns(self, tests: Sequence[str]) -> list[str]:
        return [pattern for pattern, _ in self.entries
                if not any(fnmatchcase(test, pattern) for test in tests)]


def kind_of(test: Path) -> str | None:
    text = test.read_text(errors="replace")
    kinds = ("link-error", "execution", "link")  # Nothing is drawn after a link error.
    return next((kind for kind in kinds if re.search(rf"^\s*{KINDS[kind]}", text, re.MULTILINE)), None)


def judge_link_error(result: Result, expected: Result) -> Result:
    is_known = LINK_ERROR in result.reason or (expected.reason != "" and result.meets(expected))
    if result.outcome != "passed" or is_known:
        return result
    return Result("failed", f"not an error of the linker: {result.reason}")


def language_folders(piglit: Path, version: str) -> list[str]:
    """Returns the test folders of GLSL up to `version`, and of the ES versions that it includes."""
    desktop_of = {"es-1.00": "1.20", "es-3.00": "3.30", "es-3.10": "4.30"}
    names = {path.name.removeprefix("glsl-") for path in piglit.glob("*tests/spec/glsl-*")}
    return [f"spec/glsl-{name}" for name in names if desktop_of.get(name, name)[:4] <= version]


def script_names(piglit: Path, folders: Sequence[str]) -> list[str]:
    paths = (path for top in ("tests", "generated_tests") for folder in folders
             for path in (piglit / top / folder).rglob("*.shader_test"))
    return sorted(str(path.relative_to(piglit)) for path in paths)


def find_tests(piglit: Path, folders: Sequence[str], one_in: int,
               wanted: Collection[str] = ("execution",)) -> dict[str, str]:
    """Returns the kind of each test. A sample is chosen by a hash of the name, so that new tests do not
    change it. The folders of link tests are never sampled, since those tests are few and quick.
    """
    tests = {}
    for name in script_names(piglit, folders):
        is_sampled = zlib.crc32(name.encode()) % one_in == 0
        kind = kind_of(piglit / name) if is_sampled or "/linker/" in name else None
        if kind is not None and kind in wanted and (is_sampled or kind != "execution"):
            tests[name] = kind
    return tests


def run_tests(command: Sequence[str | Path], tests: list[str], piglit: Path) -> dict[str, Result]:
    results: dict[str, Result] = {}
    for first in range(0, len(tests), TESTS_PER_PROCESS):
        batch = tests[first:first + TESTS_PER_PROCESS]
        run = subprocess.run([*command, *batch], cwd=piglit, stdout=subprocess.PIPE, text=True,
                             errors="replace")
        lines = run.stdout.splitlines()
        if len(lines) != len(batch) + 1:
            sys.exit(f"genslc-run stopped with status {run.returncode} after {len(lines)} tests "
                     f"from {batch[0]} on")
        results |= zip(batch, map(Result.of_line, lines))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to genslc-run.")
    parser.add_argument("--genslc-run", type=Path, default=HERE.parent / "build/bin/genslc-run")
    parser.add_argument("--piglit", type=Path, default=Path("/usr/lib/x86_64-linux-gnu/piglit"))
    parser.add_argument("--failures", type=Path, default=FAILURES, help="the list of known ones")
    parser.add_argument("--target", default="skl")
    parser.add_argument("--sample", type=int, default=1, metavar="N", help="run one test in N")
    parser.add_argument("--only", choices=KINDS, action="append", help="run only tests of this kind")
    parser.add_argument("--glsl", metavar="N.NN", help="run all glsl-* folders up to this, alone")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    arguments, others = parser.parse_known_args()
    folders = language_folders(arguments.piglit, arguments.glsl) if arguments.glsl else ["."]
    kinds = find_tests(arguments.piglit, folders, arguments.sample, arguments.only or KINDS)
    tests = list(kinds)
    if not tests:
        parser.error(f"no tests under {arguments.piglit}; install the package piglit")

    # The vertex input tests fill the window with one colour dozens of times, so they get a small window.
    small = [test for test in tests if "/vs_in/" in test]
    results: dict[str, Result] = {}
    for batch, window in ((sorted(set(tests) - set(small)), 250), (small, 16)):
        command = [arguments.genslc_run.resolve(), f"-j{arguments.jobs}", f"--window={window}"]
        results |= run_tests([*command, "--target", arguments.target, *others], batch, arguments.piglit)
    known = KnownFailures(arguments.target, arguments.failures)
    results |= {test: judge_link_error(result, known.expected(test))
                for test, result in results.items() if kinds[test] == "link-error"}
    surprises = [f"{test}: {result} (expected {known.expected(test)})"
                 for test, result in results.items() if not result.meets(known.expected(test))]
    if arguments.sample == 1 and not arguments.glsl and not arguments.only:
        surprises += [f"{pattern} is listed, but is no test" for pattern in known.unused_patterns(tests)]
    tallies = []
    for kind in KINDS:
        counts = Counter(result.outcome for test, result in results.items() if kinds[test] == kind)
        if counts:
            tally = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES)
            tallies.append(f"{counts.total()} {kind} tests: {tally}")
    print(*surprises, *tallies, f"{len(surprises)} unexpected", sep="\n")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
