"""The sets of tests that run_in_mesa.py can run. Each raises LookupError if something is missing."""

import argparse
import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import piglit_programs
import run_amber
import run_piglit
import run_windows
from mesa_verdicts import Outcome, Test


class Suite(ABC):
    default_sample = 1

    def __init__(self, options: argparse.Namespace) -> None:
        self.timeout: int = options.timeout

    @abstractmethod
    def sample(self, one_in: int) -> list[str]:
        """Returns the names of one test in so many, and always the same ones."""

    @abstractmethod
    def test(self, name: str) -> Test: ...

    def expand(self, name: str) -> list[str]:
        """Returns the tests that the user means by a name."""
        names = self.sample(1)
        found = [name] if name in names else [other for other in names if other.startswith(name)]
        if not found:
            raise LookupError(f"no test's name starts with '{name}'")
        return found


class PiglitSuite(Suite):
    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(options)
        self.piglit: Path = options.piglit.resolve()
        if not (self.piglit / "bin").is_dir():
            raise LookupError(f"{self.piglit} is missing: run tools/dev install piglit")

    def test_of(self, program: piglit_programs.Program) -> Test:
        return partial(program.run, timeout=self.timeout, piglit=self.piglit)


class Scripts(PiglitSuite):
    """A script's name is absolute, or relative to piglit's folder."""

    default_sample = 10

    def sample(self, one_in: int) -> list[str]:
        return list(run_piglit.find_tests(self.piglit, ["."], one_in))

    def expand(self, name: str) -> list[str]:
        path = self.piglit / name if (self.piglit / name).exists() else Path(name).resolve(strict=True)
        scripts = sorted(path.rglob("*.shader_test")) if path.is_dir() else [path]
        return [str(script).removeprefix(f"{self.piglit}/") for script in scripts
                if run_piglit.kind_of(script) == "execution"]

    def test(self, name: str) -> Test:
        return self.test_of(piglit_programs.script(self.piglit / name, name))


class CompiledTests(PiglitSuite):
    """run piglit's compiled tests that witness_programs.txt lists"""

    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(options)
        self.programs = {program.name: program for program in self.find_programs()}

    def find_programs(self) -> list[piglit_programs.Program]:
        return piglit_programs.compiled_tests()

    def sample(self, one_in: int) -> list[str]:
        return list(self.programs)[::one_in]

    def test(self, name: str) -> Test:
        return self.test_of(self.programs[name])


class Feedback(CompiledTests):
    """run all of piglit's tests of transform feedback and framebuffer fetch"""

    def find_programs(self) -> list[piglit_programs.Program]:
        return piglit_programs.listed_tests(self.piglit, "feedback|xfb|framebuffer_fetch")


class Amber(Suite):
    """run the Amber scripts in the folder $AMBER_SCRIPTS, with the program $AMBER"""

    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(options)
        amber, scripts = (os.environ.get(name, "") for name in ("AMBER", "AMBER_SCRIPTS"))
        if not os.path.isfile(amber) or not os.path.isdir(scripts):
            raise LookupError("AMBER must name the amber program, and AMBER_SCRIPTS the scripts' folder")
        self.options = {"amber": Path(amber).resolve(), "scripts": Path(scripts), "timeout": self.timeout,
                        "names": [], "list": None, "lenient": False, "logs": None}
        self.names = run_amber.script_names(argparse.Namespace(**self.options))

    def sample(self, one_in: int) -> list[str]:
        return self.names[::one_in]

    def test(self, name: str) -> Test:
        return lambda launcher: Outcome(
            *run_amber.run_script(argparse.Namespace(**self.options, wrapper=list(launcher)), name))


class Windows(Suite):
    """run vkcube and glmark2 in windows, and compare their pictures with those of Mesa's CPU drivers"""

    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(options)
        if not all(map(shutil.which, ("Xvfb", "vkcube", "glmark2"))):
            raise LookupError("a program is missing: run tools/dev install xvfb vulkan-tools glmark2-x11")
        self.cases = {case.name: case for case in run_windows.all_cases()}

    def sample(self, one_in: int) -> list[str]:
        return list(self.cases)[::one_in]

    def test(self, name: str) -> Test:
        return partial(self.compare, self.cases[name])

    def compare(self, case: run_windows.Case, launcher: Sequence[str]) -> Outcome:
        options = argparse.Namespace(wrapper=list(launcher), timeout=self.timeout, pictures=None)
        passes, reason = run_windows.run_case(case, options)
        return Outcome("pass" if passes else "fail", reason)
