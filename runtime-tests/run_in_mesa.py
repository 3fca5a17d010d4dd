#!/usr/bin/env python3
"""Runs piglit on Mesa with genslc as its compiler, on the simulator. Needs `tools/dev mesa`.

It prints a line for each test, with tabs between the verdict, the name and the reason. The run fails if a
test fails only with genslc, or if too few tests are ours.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import mesa_verdicts
import piglit_programs
import run_piglit
from mesa_verdicts import MEANINGS, Judgement, Test

ROOT = Path(__file__).resolve().parent.parent


def parse_options() -> argparse.Namespace:
    verdicts = "\n".join(f"  {verdict:8} Tests that {meaning}" for verdict, meaning in MEANINGS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"verdicts:\n{verdicts}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--target", default="skl")
    parser.add_argument("--zink", action="store_true", help="run OpenGL through Zink, on the Vulkan driver")
    parser.add_argument("--sample", type=int, metavar="N",
                        help="run one test in N (default: 10 for piglit's scripts, otherwise 1)")
    parser.add_argument("--programs", action="store_true",
                        help=f"run those in {piglit_programs.PROGRAMS.name} instead of scripts")
    parser.add_argument("--rerun", type=Path, metavar="FILE",
                        help="run the tests in a list of names, or in an earlier run's output")
    parser.add_argument("--those", action="append", choices=MEANINGS, metavar="VERDICT",
                        help="with --rerun, only the tests that had this verdict; may be repeated")
    parser.add_argument("--floor", type=int, default=1, metavar="N", help="the least count that is ours")
    parser.add_argument("--show-output", action="store_true", help="print the output of failed tests")
    parser.add_argument("--genslc-mesa", type=Path, default=ROOT / "build/bin/genslc-mesa")
    parser.add_argument("--piglit", type=Path, default=piglit_programs.PIGLIT)
    parser.add_argument("--timeout", type=int, default=120, metavar="SECONDS", help="for one test")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("scripts", type=Path, nargs="*", help="files or folders (default: piglit's)")
    options = parser.parse_intermixed_args()
    if options.sample is None:
        options.sample = 1 if options.programs or options.rerun or options.scripts else 10
    if min(options.sample, options.jobs, options.timeout) < 1:
        parser.error("--sample, --jobs and --timeout must be positive")
    if options.those and not options.rerun:
        parser.error("--those needs --rerun")
    if not options.genslc_mesa.is_file():
        parser.error(f"{options.genslc_mesa} is missing: run tools/dev mesa")
    if not (options.piglit / "bin").is_dir():
        parser.error(f"{options.piglit} is missing: run tools/dev install piglit")
    return options


def names_in(path: Path, verdicts: list[str] | None) -> list[str]:
    lines = path.read_text().splitlines()
    results = [fields for fields in (line.split("\t") for line in lines)
               if len(fields) == 3 and fields[0] in MEANINGS]
    if results or verdicts:
        return [name for verdict, name, _ in results if verdict in (verdicts or MEANINGS)]
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


def script_names(options: argparse.Namespace) -> list[str]:
    """A name is absolute, or relative to piglit's folder."""
    if not options.scripts:
        return list(run_piglit.find_tests(options.piglit, ["."], options.sample))
    paths = (test for path in options.scripts
             for test in (sorted(path.rglob("*.shader_test")) if path.is_dir() else [path]))
    return [str(path.resolve()) for path in paths if run_piglit.kind_of(path) == "execution"][::options.sample]


def find_tests(options: argparse.Namespace) -> dict[str, Test]:
    compiled = {program.name: program for program in piglit_programs.compiled_tests()}
    if options.rerun:
        names = names_in(options.rerun, options.those)[::options.sample]
    else:
        names = list(compiled)[::options.sample] if options.programs else script_names(options)
    programs = (compiled.get(name) or piglit_programs.script(options.piglit / name, name) for name in names)
    return {program.name: partial(program.run, timeout=options.timeout, piglit=options.piglit)
            for program in programs}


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
    except OSError as error:
        sys.exit(f"error: {error}")
    judgements = run_tests(genslc_mesa, tests, options)
    problems = mesa_verdicts.problems(judgements, options.floor)
    print("", *mesa_verdicts.summary(judgements), *problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
