"""Compiles one shader at a time with the peer's runners, on the Mesa that has genslc in it."""

import csv
import io
import shutil
import subprocess
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import mesa_log
from measuring import Row
from stats.gl import make_job
from stats.result import STAGES, Failure, Settings
from stats.runner import PEER, Answer, Line, Runner
from stats.vulkan import VulkanCompiler, check_warnings, glslc

STAGE_OF = dict(zip(("vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute"), STAGES))


@cache
def runner_path(program: str) -> str:
    """The peer builds its runners into its cache, when they are first needed."""
    return subprocess.run([PEER / "with-mesa", "cpu", "which", program], stdout=subprocess.PIPE, text=True,
                          check=True).stdout.strip()


class RunnerInMesa(Runner):
    def __init__(self, genslc_mesa: list[str], program: str, settings: Settings) -> None:
        super().__init__(program, settings, {})
        self._command = [*genslc_mesa, runner_path(program)]


class VulkanJobs(VulkanCompiler):
    def job(self, path: Path) -> tuple[str, list[Line]]:
        return self._make_job(path if path.suffix == ".spv" else glslc(path, []))


@dataclass(frozen=True)
class Job:
    program: str
    lines: list[Line]
    stages: list[str]  # These leave out the neighbours that the peer makes for a Vulkan stage.


@dataclass(frozen=True)
class Measurement:
    compiles: list[mesa_log.Compile]
    rows: list[Row]  # One for each kernel from the compiler that was asked for.
    microseconds: int

    def rows_with_fallbacks(self, mesa: "Measurement") -> list[Row]:
        fallbacks = {STAGE_OF[one.stage] for one in self.compiles if not one.is_ours}
        return [*(row for row in self.rows if row["stage"] not in fallbacks),
                *(row for row in mesa.rows if row["stage"] in fallbacks)]


def fastest_time(answer: Answer) -> int:
    """Returns the time of the whole pipeline or of the link. ARB programs have no link, and give the time
    of their compiles.
    """
    times = [int(value.split()[0]) for value in answer.all("time") + answer.all("link")]
    if not times:
        for key, value in answer.lines:
            if key == "repetition":
                times.append(0)
            elif key == "compile":
                times[-1] += int(value.split()[1])
    return max(min(times), 1)


class Bench:
    """Each compiler has one process that records its log and kernels, and another that is only timed."""

    def __init__(self, programs: Path, settings: Settings, keep: Path | None, stack: ExitStack) -> None:
        self._programs, self._settings, self._keep, self._stack = programs, settings, keep, stack
        self._log, self._kernels = settings.scratch / "log", settings.scratch / "kernels"
        self._vulkan = VulkanJobs(settings, stack)
        self._runners: dict[tuple[str, ...], Runner] = {}

    def measure(self, path: Path, name: str, with_genslc: bool) -> Measurement:
        """Raises Failure if the shader does not compile."""
        job = self._job(path)
        compiler, switches = ("genslc", []) if with_genslc else ("mesa", ["--stages=none"])
        self._log.write_text("")
        shutil.rmtree(self._kernels, ignore_errors=True)
        self._kernels.mkdir()
        self._run(job, [*switches, f"--log={self._log}", f"--kernels={self._kernels}"], 1)
        if self._keep:
            shutil.copytree(self._kernels, self._keep / name / compiler, dirs_exist_ok=True)
        compiles = [one for one in mesa_log.application_compiles(self._log) if STAGE_OF[one.stage] in job.stages]
        rows = self._rows(name, compiler, compiles)
        expected = {STAGE_OF[one.stage] for one in compiles if one.is_ours == with_genslc}
        if not compiles or expected != {row["stage"] for row in rows}:
            raise Failure("the adapter wrote no kernel for a stage")
        repeat = self._settings.repeat
        return Measurement(compiles, rows, fastest_time(self._run(job, switches, repeat)) if repeat else 0)

    def _job(self, path: Path) -> Job:
        if path.suffix == ".shader_test":
            return Job("gl-runner", *make_job(path.read_text(encoding="latin-1"), self._settings.scratch))
        stage, lines = self._vulkan.job(path)
        return Job("vk-runner", lines, [stage])

    def _run(self, job: Job, options: list[str], repeat: int) -> Answer:
        key = (job.program, *options)
        if key not in self._runners:
            command = [str(self._programs / "genslc-mesa"), f"--mock={self._settings.target}", "--no-cache", *options]
            self._runners[key] = self._stack.enter_context(closing(RunnerInMesa(command, job.program, self._settings)))
        answer = self._runners[key].run(job.lines, repeat)
        check_warnings(answer)
        answer.check()
        return answer

    def _rows(self, name: str, compiler: str, compiles: list[mesa_log.Compile]) -> list[Row]:
        """Counts from the machine code, by the same method for both compilers."""
        table = subprocess.run([self._programs / "genslc-db", "estimate", "--target", self._settings.target, self._kernels],
                               stdout=subprocess.PIPE, text=True, check=True).stdout
        wanted = {(one.shader, one.stage, compiler) for one in compiles}
        rows = []
        for row in csv.DictReader(io.StringIO(table)):
            variant, stage, _, author = row["stage"].split(".")
            if (variant.partition("-")[0], stage, author) in wanted:
                if row["status"] != "ok":
                    raise Failure(row["status"])
                rows.append(row | {"shader": name, "stage": STAGE_OF[stage]})
        return rows
