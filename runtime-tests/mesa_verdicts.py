"""Judges a test that runs under genslc-mesa.

A pass alone proves nothing, because any shader may have fallen back to Mesa's compiler. Nor does a
failure, which may be the driver's or the simulator's. So a verdict also uses the log, and a second run
with Mesa's compiler alone.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import mesa_log

MEANINGS = {
    "ours": "pass, and genslc compiled every application stage",
    "mixed": "pass, but Mesa compiled some stage",
    "failed": "FAIL with genslc, and pass with Mesa's compiler",
    "neither": "pass with neither compiler, and count neither way",
    "skipped": "are skipped, or compile no shader",
}


@dataclass(frozen=True)
class Outcome:
    status: str  # "pass", "fail" or "skip".
    reason: str = ""
    output: str = ""


# Runs a test's program, with the given words in front of its command.
Test = Callable[[Sequence[str]], Outcome]


@dataclass(frozen=True)
class Judgement:
    with_genslc: Outcome
    with_mesa: Outcome | None  # A test that passes with genslc need not be run again.
    compiles: list[mesa_log.Compile]

    @property
    def verdict(self) -> str:
        if self.with_genslc.status == "pass":
            if not self.compiles:
                return "skipped"
            return "ours" if all(one.is_ours for one in self.compiles) else "mixed"
        assert self.with_mesa
        if self.with_mesa.status == "pass":
            return "failed"
        return "skipped" if self.with_genslc.status == self.with_mesa.status == "skip" else "neither"

    @property
    def reason(self) -> str:
        if self.with_genslc.status != "pass":
            return self.with_genslc.reason
        if not self.compiles:
            return "compiled no shader"
        return "; ".join(sorted({f"{one.stage}: {one.why}" for one in self.compiles if not one.is_ours}))


def judge(genslc_mesa: Sequence[str], test: Test, always_twice: bool = False) -> Judgement:
    """`genslc_mesa` is the path of that command, and its options."""
    with tempfile.NamedTemporaryFile(prefix="genslc-mesa-log-") as log:
        ours = test([*genslc_mesa, "--no-cache", f"--log={log.name}"])
        compiles = mesa_log.application_compiles(Path(log.name))
    needs_mesa = always_twice or ours.status != "pass"
    mesa = test([*genslc_mesa, "--no-cache", "--stages=none"]) if needs_mesa else None
    return Judgement(ours, mesa, compiles)


def line_of(*fields: str) -> str:
    """Joins the fields with tabs. They may hold a program's output, so control characters are replaced."""
    return "\t".join("".join(c if c.isprintable() else " " for c in field) for field in fields)


def quoted(text: str) -> list[str]:
    """Marks each line of a program's output, so that it cannot be mistaken for a result."""
    return [line_of(f"| {line}") for line in text.splitlines()]


def summary(judgements: Sequence[Judgement]) -> list[str]:
    counts = Counter(judgement.verdict for judgement in judgements)
    counted = counts["ours"] + counts["mixed"] + counts["failed"]
    stages = mesa_log.summary(one for judgement in judgements for one in judgement.compiles)
    return [*map(line_of, stages),
            *(f"{verdict}: {mesa_log.share(counts[verdict], len(judgements))} tests {meaning}"
              for verdict, meaning in MEANINGS.items()),
            f"Of the tests that are ours, mixed or failed, {mesa_log.share(counts['ours'], counted)} are ours"]


def problems(judgements: Sequence[Judgement], least_ours: int = 1) -> list[str]:
    """Returns the reasons why the run as a whole fails."""
    counts = Counter(judgement.verdict for judgement in judgements)
    found = []
    if counts["failed"]:
        found.append(f"Tests that fail only with genslc: {counts['failed']}")
    if counts["ours"] < least_ours:
        found.append(f"Too few tests are ours: {counts['ours']}, and at least {least_ours} must be")
    return found
