"""Runs piglit's own programs, shader_runner among them, on an OpenGL driver."""

import os
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mesa_verdicts import Outcome

PIGLIT = Path("/usr/lib/x86_64-linux-gnu/piglit")
PROGRAMS = Path(__file__).with_name("witness_programs.txt")


@dataclass(frozen=True)
class Program:
    name: str
    words: Sequence[str]  # The first is a program in piglit's bin/.
    environment: Mapping[str, str] = field(default_factory=dict)

    def run(self, launcher: Sequence[str | Path], timeout: int, piglit: Path = PIGLIT) -> Outcome:
        command = [*launcher, piglit / "bin" / self.words[0], *self.words[1:], "-auto", "-fbo"]
        environment = {"PIGLIT_PLATFORM": "surfaceless_egl", **os.environ,
                       "PIGLIT_SOURCE_DIR": str(piglit), **self.environment}
        try:
            done = subprocess.run(command, env=environment, timeout=timeout, stdin=subprocess.DEVNULL,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        except subprocess.TimeoutExpired as error:
            return Outcome("fail", "timed out", (error.output or b"").decode(errors="replace"))
        return outcome_of(done.stdout.decode(errors="replace"), done.returncode)


def outcome_of(output: str, exit_status: int) -> Outcome:
    if error := re.search(r"mock-gpu error: (.*)", output):
        return Outcome("fail", error[1], output)
    verdict = re.search(r'PIGLIT: {"result": "(pass|skip)"', output) if exit_status == 0 else None
    if verdict and verdict[1] == "pass":
        return Outcome("pass", "", output)
    remarks = [line.strip() for line in output.splitlines() if not line.startswith(("mock-gpu", "PIGLIT"))]
    reason = " ".join(remarks)[:200] or f"exit status {exit_status}"
    return Outcome("skip" if verdict else "fail", reason, output)


def script(path: Path, name: str) -> Program:
    version = re.search(r"^GLSL ES >= (\d)", path.read_text(errors="replace"), re.MULTILINE)
    suffix = "" if not version else "_gles2" if version[1] == "1" else "_gles3"
    # The vertex input tests fill the window with one colour dozens of times, so they get a small one.
    environment = {"PIGLIT_DEFAULT_SIZE": "16x16"} if "vs_in" in path.parts else {}
    return Program(name, [f"shader_runner{suffix}", str(path)], environment)


def compiled_tests() -> list[Program]:
    lines = (shlex.split(line, comments=True) for line in PROGRAMS.read_text().splitlines())
    return [Program(" ".join(words), words[1:], {"GENSLC_MOCK_GPU_LENIENT": "1"}) if words[0] == "lenient"
            else Program(" ".join(words), words) for words in lines if words]
