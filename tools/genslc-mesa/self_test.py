"""The body of `genslc-mesa --self-test`: runs piglit's scripts under both compilers, and writes one file."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import mesa_verdicts
import piglit_programs
import run_piglit
from mesa_verdicts import Judgement, Test, line_of, quoted

TIMEOUT_SECONDS = 60
# Thousands of piglit's scripts are near copies that test vertex formats.
VERTEX_INPUT_TESTS_ONE_IN = 50
# The variables that change what the drivers do. Others may be private, so they stay out of the file.
DRIVER_VARIABLES = ("GENSLC_", "INTEL_", "MESA_", "ANV_", "ZINK_", "DRI_PRIME", "PIGLIT_")


def evenly_spaced(names: list[str], count: int) -> list[str]:
    count = min(count, len(names))
    return [names[(2 * i + 1) * len(names) // (2 * count)] for i in range(count)]


def choose_scripts(piglit: Path, count: int) -> list[str]:
    """Takes half from the generated scripts. They are nine in ten of all, but test fewer things."""
    names = run_piglit.script_names(piglit, ["."])
    vertex_inputs = [name for name in names if "/vs_in/" in name]
    names = sorted({*names} - {*vertex_inputs} | {*vertex_inputs[::VERTEX_INPUT_TESTS_ONE_IN]})
    names = [name for name in names if run_piglit.kind_of(piglit / name) == "execution"]
    generated = evenly_spaced([name for name in names if name.startswith("generated_")], count // 2)
    return evenly_spaced([name for name in names if name.startswith("tests/")], count - len(generated)) + generated


def describe_machine(genslc_mesa: Sequence[str], piglit: Path) -> list[str]:
    version = subprocess.run([*genslc_mesa, "--version"], stdout=subprocess.PIPE, text=True, errors="replace")
    driver = piglit_programs.Program("glinfo", ["glinfo"]).run(genslc_mesa, TIMEOUT_SECONDS, piglit)
    strings = [line for line in driver.output.splitlines() if line.startswith(("GL_RENDERER", "GL_VERSION"))]
    lines = [*version.stdout.splitlines(),
             *(strings or [f"OpenGL does not start: {driver.reason}"]),
             f"Kernel: {platform.system()} {platform.release()} {platform.version()} {platform.machine()}",
             f"System: {platform.freedesktop_os_release()['PRETTY_NAME']}",
             *(f"{name}={value}" for name, value in sorted(os.environ.items())
               if name.startswith(DRIVER_VARIABLES))]
    return [line_of(line) for line in lines]


def result_line(name: str, judgement: Judgement) -> str:
    assert judgement.with_mesa
    return line_of(judgement.verdict, judgement.with_genslc.status, judgement.with_mesa.status, name,
                   judgement.reason)


def describe_failure(genslc_mesa: Sequence[str], name: str, test: Test, judgement: Judgement) -> list[str]:
    """Runs the script once more, to save its shaders."""
    lines = ["", line_of(f"== Failure: {name}"), *quoted(judgement.with_genslc.output)]
    with tempfile.TemporaryDirectory() as folder:
        test([*genslc_mesa, f"--save={folder}"])
        for file in sorted(Path(folder).iterdir()):
            lines += [f"-- {file.name}", *quoted(file.read_text(errors="replace"))]
    return lines


def write_whole(path: Path, text: str) -> None:
    """Leaves an earlier file as it was, if the write fails."""
    if path.exists() and not path.is_file():
        path.write_text(text)
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".genslc-") as folder:
        (Path(folder) / "new").write_text(text)
        (Path(folder) / "new").replace(path)


def parse_options() -> tuple[argparse.Namespace, list[str]]:
    """Also returns the options that are for genslc-mesa."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of genslc-mesa")
    parser.add_argument("--scripts", type=int, default=400)
    parser.add_argument("--piglit", type=Path, default=piglit_programs.PIGLIT)
    parser.add_argument("--output", type=Path, required=True)
    return parser.parse_known_args()


def main() -> int:
    options, others = parse_options()
    genslc_mesa = [options.program, *others]
    names = choose_scripts(options.piglit, options.scripts)
    if not names or not (options.piglit / "bin/shader_runner").is_file():
        sys.exit(f"genslc-mesa: error: the self-test needs piglit, which is not in {options.piglit}; "
                 "run: sudo apt install piglit")

    machine = describe_machine(genslc_mesa, options.piglit)
    print(*machine, sep="\n", flush=True)
    judgements, results, failures = [], [], []
    # One script runs at a time, since a GPU hang in one could fail another.
    for number, name in enumerate(names, 1):
        script = piglit_programs.script(options.piglit / name, name)
        test = partial(script.run, timeout=TIMEOUT_SECONDS, piglit=options.piglit)
        judgement = mesa_verdicts.judge(genslc_mesa, test, always_twice=True)
        print(line_of(f"{number}/{len(names)} {judgement.verdict} {name}"), flush=True)
        judgements.append(judgement)
        results.append(result_line(name, judgement))
        if judgement.verdict == "failed":
            failures += describe_failure(genslc_mesa, name, test, judgement)

    problems = mesa_verdicts.problems(judgements)
    summary = [*mesa_verdicts.summary(judgements), *problems,
               "The self-test FAILED." if problems else "The self-test passed."]
    lines = ["== genslc-mesa --self-test", *machine, "", "== Summary", *summary, "",
             "== Scripts: verdict, with genslc, with Mesa's compiler, name, reason", *results, *failures]
    write_whole(options.output, "".join(f"{line}\n" for line in lines))
    print("", *summary, f"Attach {options.output} to a bug report.", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"genslc-mesa: error: {error}")
    except KeyboardInterrupt:
        sys.exit("genslc-mesa: the self-test was interrupted, and wrote no file")
