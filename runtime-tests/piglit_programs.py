"""Runs piglit's own programs, shader_runner among them, on an OpenGL driver."""

import ast
import gzip
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import wrapper
from mesa_verdicts import Outcome

PIGLIT = Path("/usr/lib/x86_64-linux-gnu/piglit")
PROGRAMS = Path(__file__).with_name("witness_programs.txt")


@dataclass(frozen=True)
class Program:
    name: str
    words: Sequence[str]  # The first is a program in piglit's bin/.
    variables: Mapping[str, str] = field(default_factory=dict)

    def run(self, launcher: Sequence[str | Path], timeout: int, piglit: Path = PIGLIT) -> Outcome:
        command = [*launcher, piglit / "bin" / self.words[0], *self.words[1:], "-auto", "-fbo"]
        variables = {"PIGLIT_PLATFORM": os.environ.get("PIGLIT_PLATFORM", "surfaceless_egl"),
                     "PIGLIT_SOURCE_DIR": str(piglit), **self.variables}
        return outcome_of(wrapper.run(command, timeout, variables))


def outcome_of(done: wrapper.Run) -> Outcome:
    if done.trap or done.status is None:
        return Outcome("fail", done.trap or "timed out", done.output)
    verdict = re.search(r'PIGLIT: {"result": "(pass|skip)"', done.output) if done.status == 0 else None
    if verdict and verdict[1] == "pass":
        return Outcome("pass", "", done.output)
    remarks = [line.strip() for line in done.output.splitlines() if not line.startswith(("mock-gpu", "PIGLIT"))]
    reason = " ".join(remarks)[:200] or f"exit status {done.status}"
    return Outcome("skip" if verdict else "fail", reason, done.output)


def script(path: Path, name: str) -> Program:
    version = re.search(r"^GL(?:SL)? ES >= (\d)", path.read_text(errors="replace"), re.MULTILINE)
    suffix = "" if not version else "_gles2" if version[1] in "12" else "_gles3"
    # The vertex input tests fill the window with one colour dozens of times, so they get a small one.
    variables = {"PIGLIT_DEFAULT_SIZE": "16x16"} if "vs_in" in path.parts else {}
    return Program(name, [f"shader_runner{suffix}", str(path)], variables)


def listed_tests(piglit: Path, pattern: str) -> list[Program]:
    """Returns the compiled tests and scripts whose names, in piglit's own lists, have the pattern."""
    programs = []
    for profile in ("opengl", "shader"):
        with gzip.open(piglit / f"tests/{profile}.xml.gz") as listing:
            tests = ElementTree.parse(listing).getroot()
        for test in tests:
            if re.search(pattern, test.attrib["name"]):
                (command,) = test.findall("option[@name='command']")
                words = [str(piglit / word) if word.endswith(".shader_test") else word
                         for word in ast.literal_eval(command.attrib["value"])]
                programs.append(Program(test.attrib["name"], words))
    return programs


def compiled_tests() -> list[Program]:
    lines = (shlex.split(line, comments=True) for line in PROGRAMS.read_text().splitlines())
    return [Program(" ".join(words), words[1:], {"GENSLC_MOCK_GPU_LENIENT": "1"}) if words[0] == "lenient"
            else Program(" ".join(words), words) for words in lines if words]
