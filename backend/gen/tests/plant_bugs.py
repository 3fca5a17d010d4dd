#!/usr/bin/env python3
"""Plants one bug at a time in the Gen back end, and checks that its own tests catch each.

The source tree is not changed. A copy of one file gets the bug, and is linked into a copy of
gen_backend_tests, which has no simulator in it.

usage: plant_bugs.py [BUILD_FOLDER] [NAME_PART]
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
TESTS = "gen_backend_tests"


class Bug(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str


BUGS = [
    Bug("allocator: a live range ends inside its loop", "mir/live_ranges.cpp",
        "range.end = loops[l].extent.end;", ""),
    Bug("allocator: a loop's result starts inside it", "mir/live_ranges.cpp",
        "range.start = loops[l].extent.start;", ""),
    Bug("allocator: a pair takes one register", "allocate/assign.cpp",
        "Registers::run(first, program_.registers_in(reg))", "Registers::run(first, 1)"),
    Bug("allocator: the last send goes anywhere", "allocate/assign.cpp",
        "if (!group.ends_thread && !assign(group))", "if (!assign(Group{group.members, group.low}))"),
    Bug("allocator: a payload is copied after its send", "allocate/assign.cpp",
        "(copy.is_after ? 1 : 0)", "1"),
    Bug("allocator: group members may overlap", "allocate/groups.cpp",
        "live_ranges_[member.reg].overlaps(range)", "range.is_empty()"),
    Bug("allocator: a packed scalar outlives its register", "allocate/singles.cpp",
        "first.range.end = std::max(first.range.end, range.end);", ""),
    Bug("allocator: coalescing ignores the thread's path", "allocate/coalesce.cpp",
        "jump(open.back().after, true, instr.divergent)", "jump(open.back().after, true, false)"),
    Bug("allocator: coalescing ignores the back edge", "allocate/coalesce.cpp",
        "known = live_;", "grew = false;"),
    Bug("spiller: a masked value is stored with NoMask", "messages/spill_code.cpp",
        "is_store && info.masked", "is_store && info.first_lane != 0"),
    Bug("spiller: a fill serves another arm", "allocate/spill.cpp",
        "must_break || !arms_.is_open(spilled_[reg].arm)", "must_break"),
    Bug("spiller: a partial write needs no fill", "allocate/spill.cpp",
        "k >= instr.def_count || instr.partial", "k >= instr.def_count"),
    Bug("spiller: slots overlap", "allocate/spill.cpp",
        "slot = program_.scratch_bytes;", "slot = program_.scratch_bytes / 2 & -32;"),
    Bug("spiller: the payload is not stored", "allocate/spill.cpp",
        "spilled_[reg].piece = reg; store(reg);", "spilled_[reg].piece = reg;"),
    Bug("spiller: a value with two writes is moved again", "allocate/spill.cpp",
        "candidates_[reg].writes == 1 &&", ""),
    Bug("spiller: r0 is not restored", "allocate/spill.cpp",
        "spill_code_.restore_thread_header();", "{}"),
    Bug("scoreboard: a loop is swept once", "finish/scoreboard.cpp",
        "return has_changed;", "return false;"),
    Bug("scoreboard: a jump brings nothing", "finish/scoreboard.cpp",
        "certain_.merge(jumps->second);", ""),
    Bug("scoreboard: a dropped wait is trusted", "finish/scoreboard.cpp",
        "is_conditional_[index] && !in.no_mask", "false"),
    Bug("scoreboard: a send's distance is lost", "finish/scoreboard.cpp",
        "return {static_cast<uint8_t>(distance), in.dependencies.token, takes};",
        "return {0, in.dependencies.token, takes};"),
    Bug("scoreboard: no sync waits for sources", "finish/scoreboard.cpp",
        "on_first(waits.sources, awaits_sources))));", "(waits.sources &= waits.sources - 1, Dependencies{}))));"),
    Bug("scoreboard: a jump skips a sync", "finish/scoreboard.cpp",
        "instr.hw.jip = moved_to[instr.hw.jip];", "instr.hw.jip = moved_to[instr.hw.jip + 1] - 1;"),
]


def with_bug(bug: Bug) -> str:
    """The text of the bug's file. White space in the right code need not match."""
    source = (ROOT / "backend/gen" / bug.file).read_text()
    pattern = r"\s*".join(map(re.escape, bug.right.split()))
    planted, count = re.subn(pattern, lambda _: bug.wrong, source)
    if count != 1:
        sys.exit(f"{bug.file} has {count} places for the bug '{bug.name}', and should have one")
    return planted


def first_failure(bug: Bug, build: Path, folder: Path) -> str | None:
    commands = json.loads((build / "compile_commands.json").read_text())
    command = next(c["command"] for c in commands if c["file"].endswith(f"backend/gen/{bug.file}"))
    flags = shlex.split(command.split(" -o ")[0])
    (folder / "bug.cpp").write_text(with_bug(bug))
    subprocess.run([*flags, "-O0", "-w", "-c", folder / "bug.cpp", "-o", folder / "bug.o"], check=True)

    # An object that comes before a library takes the place of the library's own.
    steps = subprocess.check_output(["ninja", "-t", "commands", "-s", f"tests/{TESTS}"], cwd=build, text=True)
    link = steps.replace(f"-o tests/{TESTS}", f"{folder / 'bug.o'} -o {folder / TESTS}")
    subprocess.run(link, shell=True, cwd=build, check=True)
    try:
        run = subprocess.run([folder / TESTS, "--gtest_fail_fast"], capture_output=True, text=True, timeout=300)
    except subprocess.TimeoutExpired:
        return None
    if run.returncode == 0:
        return None
    failed = re.search(r"^\[ +FAILED +\] ([\w/.]+)", run.stdout, re.MULTILINE)
    return failed[1] if failed else "a crash"


def main() -> int:
    build = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build").resolve()
    bugs = [bug for bug in BUGS if len(sys.argv) < 3 or sys.argv[2] in bug.name]
    subprocess.run(["ninja", "--quiet", TESTS], cwd=build, check=True)
    subprocess.run([build / "tests" / TESTS], stdout=subprocess.DEVNULL, check=True)
    missed = 0
    for bug in bugs:
        with tempfile.TemporaryDirectory() as folder:
            failed = first_failure(bug, build, Path(folder))
        missed += not failed
        print(f"{bug.name}: " + (f"caught by {failed}" if failed else "MISSED"), flush=True)
    print(f"{len(bugs) - missed} of {len(bugs)} planted bugs were caught")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
