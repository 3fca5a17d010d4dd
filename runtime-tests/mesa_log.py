"""Reads the log that genslc's adapter writes inside Mesa, which has a line for each compile."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Compile:
    is_ours: bool
    stage: str
    shader: str  # Its hash.
    why: str  # Why Mesa compiled it.


def application_compiles(log: Path) -> list[Compile]:
    """Leaves out Mesa's internal kernels, and a last line that a killed program did not finish."""
    compiles = []
    for line in log.read_text(errors="replace").split("\n")[:-1]:
        compiler, origin, stage, reason = line.split("\t", 3)
        shader, _, why = reason.removeprefix("shader ").partition(": ")
        if origin == "application":
            compiles.append(Compile(compiler == "genslc", stage, shader, why))
    return compiles


def share(count: int, total: int) -> str:
    return f"{count:,} of {total:,}" + (f" ({count / total:.1%})" if total else "")


def summary(compiles: Iterable[Compile]) -> list[str]:
    """Gives the share of the stages that genslc compiled, and the reasons for the rest by frequency."""
    stages = list(compiles)
    reasons = Counter(f"{one.stage}: {one.why}" for one in stages if not one.is_ours)
    return [f"genslc compiled {share(len(stages) - reasons.total(), len(stages))} application stages",
            *(f"{count:6} fell back: {reason}" for reason, count in reasons.most_common())]
