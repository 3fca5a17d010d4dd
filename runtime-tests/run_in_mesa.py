#!/usr/bin/env python3
"""Runs tests on Mesa with genslc as its compiler, on the simulator: by default, piglit's execution scripts.
Needs `tools/dev mesa`.

It prints a line for each test, with tabs between the verdict, the name and the reason. The run fails if a
test fails only with genslc, or if too few tests are ours.
"""

import argparse
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import mesa_suites
import mesa_verdicts
import piglit_programs
import wrapper
from mesa_verdicts import MEANINGS, Judgement, Test

ROOT = Path(__file__).resolve().parent.parent


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    verdicts = "\n".join(f"  {verdict:8} Tests that {meaning}" for verdict, meaning in MEANINGS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"verdicts:\n{verdicts}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--target", default="skl")
    parser.add_argument("--zink", action="store_true", help="run OpenGL through Zink, on the Vulkan driver")
    parser.add_argument("--sample", type=positive, metavar="N",
                        help="run one test in N (default: 10 for piglit's scripts, otherwise 1)")
    suites = parser.add_mutually_exclusive_group()
    for name, suite in (("--programs", mesa_suites.CompiledTests), ("--amber", mesa_suites.Amber),
                        ("--feedback", mesa_suites.Feedback), ("--windows", mesa_suites.Windows)):
        suites.add_argument(name, dest="suite", action="store_const", const=suite, help=suite.__doc__)
    parser.set_defaults(suite=mesa_suites.Scripts)
    parser.add_argument("--rerun", type=Path, metavar="FILE",
                        help="run the tests in a list of names, or in an earlier run's output")
    parser.add_argument("--those", action="append", choices=MEANINGS, metavar="VERDICT",
                        help="with --rerun, only the tests that had this verdict; may be repeated")
    parser.add_argument("--floor", type=int, default=1, metavar="N", help="the least count that is ours")
    parser.add_argument("--show-output", action="store_true", help="print the output of failed tests")
    parser.add_argument("--genslc-mesa", type=Path, default=ROOT / "build/bin/genslc-mesa")
    parser.add_argument("--piglit", type=Path, default=piglit_programs.PIGLIT)
    parser.add_argument("--timeout", type=positive, default=120, metavar="SECONDS", help="for one test")
    parser.add_argument("-j", "--jobs", type=positive, default=os.cpu_count())
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only these tests, or folders of scripts")
    options = parser.parse_intermixed_args()
    if options.those and not options.rerun:
        parser.error("--those needs --rerun")
    if not options.genslc_mesa.is_file():
        parser.error(f"{options.genslc_mesa} is missing: run tools/dev mesa")
    return options


def names_in(path: Path, verdicts: list[str] | None) -> list[str]:
    lines = path.read_text().splitlines()
    results = [fields for fields in (line.split("\t") for line in lines)
               if len(fields) == 3 and fields[0] in MEANINGS]
    if results or verdicts:
        return [name for verdict, name, _ in results if verdict in (verdicts or MEANINGS)]
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


def find_tests(options: argparse.Namespace) -> dict[str, Test]:
    suite: mesa_suites.Suite = options.suite(options)
    if options.rerun or options.names:
        names = [*options.names, *(names_in(options.rerun, options.those) if options.rerun else [])]
        names = [name for given in names for name in suite.expand(given)][::options.sample]
    else:
        names = suite.sample(options.sample or suite.default_sample)
    return {name: suite.test(name) for name in names}


def run_tests(genslc_mesa: list[str], tests: dict[str, Test], options: argparse.Namespace) -> list[Judgement]:
    judgements = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for name, judgement in zip(tests, pool.map(partial(mesa_verdicts.judge, genslc_mesa), tests.values())):
            print(mesa_verdicts.line_of(judgement.verdict, name, judgement.reason), flush=True)
            if options.show_output and judgement.verdict == "failed":
                print(*mesa_verdicts.quoted(judgement.with_genslc.output), sep="\n", flush=True)
            judgements.append(judgement)
    return judgements


def main() -> int:
    options = parse_options()
    genslc_mesa = [str(options.genslc_mesa), f"--simulate={options.target}", *["--zink"] * options.zink]
    if subprocess.run([*genslc_mesa, "true"]).returncode != 0:
        return 1  # It has said what is missing.
    try:
        tests = find_tests(options)
    except (OSError, LookupError) as error:
        sys.exit(f"error: {error}")
    wrapper.limit_memory()
    judgements = run_tests(genslc_mesa, tests, options)
    problems = mesa_verdicts.problems(judgements, options.floor)
    print("", *mesa_verdicts.summary(judgements), *problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # So that a pipe into `head` ends quietly.
    sys.exit(main())
