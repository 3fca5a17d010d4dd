#!/usr/bin/env python3
"""Compares i915 programs with Intel's decoder.

Each must pass genslc's checker, and intel_dump_decode must print it as genslc does. The programs are
compiled from shaders. With --dumped they are *.bin files that another compiler wrote.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CMP, MAD = 0x0D, 0x04


def decode(packet: bytes) -> list[str]:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(packet)
        text = subprocess.run(["intel_dump_decode", "--devid=0x2582", "--binary", file.name],
                              check=True, capture_output=True, text=True, timeout=60).stdout
    return [" ".join(line.split()) for line in re.findall(r"PS\d+: (.*)", text)]


def their_lines(packet: bytes) -> list[str]:
    """The decoder leaves out CMP's third source, so that is read from a copy that has MAD."""
    copy = bytearray(packet)
    copy[7::12] = bytes(MAD if opcode == CMP else opcode for opcode in packet[7::12])
    return [f"{line},{as_mad.rsplit(',', 1)[1]}" if line.startswith("CMP") else line
            for line, as_mad in zip(decode(packet), decode(bytes(copy)))]


def agree(ours: str, theirs: str) -> bool:
    # The decoder does not know TEXKILL.
    return ours == theirs or (ours.startswith("TEXKILL") and theirs == "unknown")


def fault_of(packet: Path, genslc_db: Path) -> str | None:
    run = subprocess.run([genslc_db, "disassemble", "--target=i915", packet], capture_output=True,
                         text=True, timeout=60)
    decoded = their_lines(packet.read_bytes())
    for ours, theirs in zip([*run.stdout.splitlines(), ""], [*decoded, ""]):
        if not agree(ours, theirs):
            return f"we read '{ours}', intel_dump_decode reads '{theirs}'"
    return None if run.returncode == 0 else f"decoded alike, but {run.stderr.strip()}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--genslc-db", type=Path,
                        default=Path(__file__).parents[1] / "build/bin/genslc-db")
    parser.add_argument("--dumped", action="store_true", help="the paths are folders of packets")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        if not arguments.dumped:
            subprocess.run([arguments.genslc_db, "stats", "--target=i915", "--repeat=1",
                            f"--dump={folder}", *arguments.paths], check=True,
                           stdout=subprocess.DEVNULL)
        roots = arguments.paths if arguments.dumped else [Path(folder)]
        packets = sorted(packet for root in roots for packet in root.rglob("*.bin"))
        failures = [f"{packet}: {fault}" for packet in packets
                    if (fault := fault_of(packet, arguments.genslc_db))]
    print(*failures, f"{len(packets) - len(failures)} of {len(packets)} programs are legal and "
                     "agree with intel_dump_decode", sep="\n")
    return 1 if failures or not packets else 0


if __name__ == "__main__":
    sys.exit(main())
