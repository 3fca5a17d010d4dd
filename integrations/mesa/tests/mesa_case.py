"""What the tests of the adapter share: running OpenGL and Vulkan programs under genslc-mesa."""

import os
import subprocess
import sys
import tempfile
import unittest
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[3]
sys.path += [str(ROOT / folder) for folder in ("runtime-tests", "benchmarks", "benchmarks/peer")]

import mesa_log
from in_mesa_measuring import VulkanJobs
from piglit_programs import PIGLIT
from stats.result import Settings

BIN = Path(os.environ.get("GENSLC_BIN", ROOT / "build/bin")).resolve()
FAULTY_LIBRARY = str(BIN.parent / "tests/libfaulty_library.so")
MULTIPLY = Path(__file__).resolve().parent / "inputs/multiply.shader_test"
PASS = 'PIGLIT: {"result": "pass" }'


def fault(name: str) -> dict[str, str]:
    return {"GENSLC_MESA_LIBRARY": FAULTY_LIBRARY, "GENSLC_TEST_FAULT": name}


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    compiles: list[mesa_log.Compile]

    def stages(self, ours: bool) -> set[str]:
        return {one.stage for one in self.compiles if one.is_ours == ours}

    def hash_of(self, stage: str) -> str:
        (shader,) = {one.shader for one in self.compiles if one.stage == stage}
        return shader


class MesaCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="mesa test ")))
        self.cache = self.folder / "cache"

    def run_command(self, *command: str | Path, stdin: str = "", **variables: str) -> subprocess.CompletedProcess[str]:
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("GENSLC_", "MESA_"))}
        environment |= {"MESA_SHADER_CACHE_DIR": str(self.cache), **variables}
        return subprocess.run(command, cwd=self.folder, env=environment, input=stdin, timeout=600, text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def run_logged(self, *words: str | Path, stdin: str = "", **variables: str) -> Run:
        log = self.folder / "log"
        log.write_text("")
        done = self.run_command(BIN / "genslc-mesa", "--log=log", *words, stdin=stdin, **variables)
        return Run(done.returncode, done.stdout, mesa_log.application_compiles(log))

    def run_script(self, *options: str, script: str | Path = MULTIPLY, **variables: str) -> Run:
        return self.run_logged(*options, PIGLIT / "bin/shader_runner", script, "-auto", "-fbo", **variables)

    def draw(self, *options: str, target: str = "skl", **variables: str) -> Run:
        """Expects the right picture, with the caches off."""
        run = self.run_script(f"--simulate={target}", "--no-cache", *options, **variables)
        self.assertEqual(run.status, 0, run.output)
        self.assertIn(PASS, run.output)
        return run

    def vulkan_jobs(self, shaders: list[str]) -> str:
        with ExitStack() as stack, mock.patch("stats.vulkan.CACHE", self.folder):
            maker = VulkanJobs(Settings("skl", 1, 60, [], False, self.folder), stack)
            jobs = [maker.job(ROOT / shader)[1] for shader in shaders]
        return "".join("".join(f"{key} {value}\n" for key, value in job) + "\n" for job in jobs)

    def create_pipelines(self, target: str, shaders: list[str], *options: str, **variables: str) -> Run:
        run = self.run_logged(f"--mock={target}", *options, BIN.parent / "tests/eight_threads",
                              stdin=self.vulkan_jobs(shaders), **variables)
        self.assertEqual(run.status, 0, run.output)
        self.assertIn(f"created {8 * len(shaders)} pipelines", run.output)
        return run
