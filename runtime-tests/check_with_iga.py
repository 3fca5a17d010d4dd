#!/usr/bin/env python3
"""Compiles shaders, and compares every kernel with Intel's assembler, iga64.

iga64 must decode the kernel's bytes. It must also assemble genslc's text to the same instructions, with
no warning under -Wall. Haswell kernels are skipped if they use a form that iga64 does not know.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from kernel_dumps import BeyondTheTool, Disagreement, compare_all

PLATFORMS = {"skl": "9", "hsw": "7p5", "bdw": "8", "kbl": "9", "icl": "11", "tgl": "12p1"}
# iga64 has no syntax for Align16. It also applies the rules of later chips to two forms that Haswell's manual
# allows and Mesa uses: unsigned factors before a mach, and source modifiers on math.
BEYOND_IT_ON_HASWELL = re.compile(r"Align16|mul \S+ +acc0\S+:ud |math\..* (-r|\(abs\))")


def iga(platform: str, *arguments: str | Path) -> str:
    run = subprocess.run(["iga64", f"-p={platform}", *arguments], capture_output=True, text=True,
                         errors="replace", timeout=300)
    complaint = run.stderr + (run.stdout if "-a" in arguments else "")
    if run.returncode != 0 or complaint.strip():
        raise Disagreement(f"iga64 {arguments[0]}: {' '.join(complaint.split())[:300]}")
    return run.stdout


def compare(kernel: Path, arguments: argparse.Namespace) -> None:
    platform = PLATFORMS[arguments.target]
    text, rebuilt = kernel.with_suffix(".asm"), kernel.with_suffix(".iga")
    if arguments.target == "hsw" and BEYOND_IT_ON_HASWELL.search(text.read_text()):
        raise BeyondTheTool
    ours = iga(platform, "-d", kernel)
    iga(platform, "-a", "-Wall", text, "-o", rebuilt)
    if rebuilt.read_bytes() == kernel.read_bytes():
        return
    theirs = iga(platform, "-d", rebuilt)  # Unused bits may differ.
    for our_line, their_line in zip([*ours.splitlines(), ""], [*theirs.splitlines(), ""]):
        if our_line != their_line:
            raise Disagreement(
                f"our bytes hold '{our_line.strip()}', our text gives '{their_line.strip()}'")


if __name__ == "__main__":
    sys.exit(compare_all("iga64", __doc__, PLATFORMS, compare))
