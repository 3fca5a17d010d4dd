"""Runs a program on Mesa with a simulated GPU, under a wrapping command that the user can replace."""

import argparse
import os
import re
import resource
import shlex
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

WITH_MESA = Path(__file__).resolve().parent.parent / "benchmarks/peer/with-mesa"
# The limit is on private memory, since drivers reserve far more addresses than they use.
MEMORY_LIMIT = 4 << 30


@dataclass(frozen=True)
class Run:
    status: int | None  # None after a timeout, and negative after a signal.
    output: str

    @property
    def trap(self) -> str | None:
        """The simulator's first complaint. A driver may carry on after one."""
        found = re.search(r"mock-gpu error: (.*)", self.output)
        return found[1] if found else None


def add_options(parser: argparse.ArgumentParser, timeout: int) -> None:
    parser.add_argument("--target", default="skl")
    parser.add_argument("--wrapper", type=shlex.split, metavar="COMMAND",
                        help="what each run's command follows (default: with-mesa --simulate TARGET)")
    parser.add_argument("--timeout", type=int, default=timeout, metavar="SECONDS")


def command_of(options: argparse.Namespace) -> list[str]:
    return options.wrapper or [str(WITH_MESA), "--simulate", options.target]


def limit_memory() -> None:
    """Limits this process and all that it starts."""
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if hard == resource.RLIM_INFINITY or hard > MEMORY_LIMIT:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))


def run(command: Sequence[str | Path], timeout: int, variables: Mapping[str, str] | None = None) -> Run:
    with subprocess.Popen(command, env={**os.environ, **(variables or {})}, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace",
                          start_new_session=True) as process:
        try:
            output = process.communicate(timeout=timeout)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)  # The wrapper may have children.
            return Run(None, process.communicate()[0])
        return Run(process.returncode, output)
