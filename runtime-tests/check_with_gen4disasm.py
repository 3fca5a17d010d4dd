#!/usr/bin/env python3
"""Compiles shaders for GM45 to Haswell, and compares every kernel with intel-gen4disasm.

Each instruction must decode as genslc prints it. The tool cannot read compacted instructions, so it is
given the expanded kernel. Instructions that it marks as unknown are skipped if it is known to lack
them. For a send, only the registers and the message lengths are compared.
"""

import argparse
import re
import struct
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from kernel_dumps import Disagreement, compare_all

GENERATIONS = {"hsw": 7, "ivb": 7, "snb": 6, "ilk": 5, "g45": 4}
UNKNOWN_TO_THE_TOOL = {"lrp", "bfe", "bfi1", "bfi2", "bfrev", "fbh", "fbl", "cbit", "addc", "subb",
                       "f32to16", "f16to32", "dim", "send", "sendc"}
BRANCHES = {"if", "else", "endif", "while", "break", "cont", "halt"}
THEIR_NAMES = {"eq": "e", "gt": "g", "lt": "l", "sqt": "sqrt", "rsqt": "rsq", "iqot": "intdiv",
               "irem": "intmod"}
THEIR_OPTIONS = {"EOT": "EOT", "NoDDClr": "NoDDClr", "NoDDChk": "NoDDChk", "Switch": "switch",
                 "Compr4": "compr4", "Align16": "align16", "AccWrEn": "AccWrEnable"}

OUR_LINE = re.compile(
    r"(?:\((?P<no_mask>W)?&?(?P<predicate>~?f[^)]*)?\) )?(?P<opcode>\w+)(?:\.(?P<function>\w+))?"
    r"(?: \((?P<size>\d+)\|M(?P<offset>\d+)\))?(?: \((?P<condition>\w\w?)\)(?P<flag>f\d\.\d))?"
    r"(?P<operands>[^{/]*)(?:\{(?P<options>.*)\})? ?(?://.*?(?P<out>\d+) out, (?P<back>\d+) back)?")
OUR_OPERAND = re.compile(
    r"(?P<modifiers>-?(?:\(abs\))?)(?P<name>[a-z]+\d*)(?:\.(?P<element>\d+))?"
    r"<(?P<region>[^>]*)>(?:\.(?P<channels>[xyzw]*))?:(?P<type>\w+)")


@dataclass
class Instruction:
    text: str
    parts: dict[str, str]
    operands: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        return self.parts[name]

    def is_scalar_mad(self) -> bool:
        """A scalar mad is encoded with four channels, of which one is written. We print it as iga64 would."""
        return self["opcode"] == "mad" and self["size"] == "1"


def parse_ours(listing: str) -> list[Instruction]:
    instructions = []
    for line in listing.splitlines():
        text = " ".join(line.split())
        if text.endswith(":"):
            continue
        match = OUR_LINE.match(text)
        if not match:
            raise Disagreement(f"cannot read '{text}'")
        parts = match.groupdict("")
        instructions.append(
            Instruction(text, parts, parts["operands"].split(), parts["options"].split(",")))
    return instructions


def flag_pattern(flag: str, opcode: str) -> str:
    """The tool omits a flag subregister of 0, and reads the flag of a mad from the wrong bits."""
    return r"f\d(\.\d)?" if opcode == "mad" else re.escape(flag.replace(".0", "", 1))


def immediate_pattern(value: str, kind: str) -> str:
    if kind == "vf":
        return "Vector Float"
    if kind == "f":
        number = (struct.unpack("<f", struct.pack("<I", int(value, 16)))[0]
                  if value.startswith("0x") else struct.unpack("f", struct.pack("f", float(value)))[0])
        return "-?" + re.escape(f"{number:g}F") if number != number else re.escape(f"{number:g}F")
    number = int(value, 0)
    if kind in ("d", "w"):
        return f"{number}{kind.upper()}"
    return f"0x0*{number:x}{kind.upper()}"


def operand_pattern(text: str, instruction: Instruction, is_destination: bool) -> str:
    if text.startswith(("r[", "-r[")):
        return r"-?g\[a0[^\]]*\]\S+"
    match = OUR_OPERAND.fullmatch(text.removeprefix("(sat)"))
    if not match:
        return immediate_pattern(*text.split(":"))
    name, region, channels = match["name"], match["region"], match["channels"] or ""
    if name == "null":
        return "null"
    name = {"ce": "mask0"}.get(name, re.sub(r"^r", "g", name))
    kind = match["type"].upper()
    element = int(match["element"] or 0) 
    if is_destination and instruction.is_scalar_mad():
        element, channels = element & ~3, "xyzw"[element % 4]
    start = re.escape(match["modifiers"] + name + (f".{element}" if element else ""))
    if is_destination:
        dot = "." if channels or match["channels"] is not None else ""
        return start + re.escape(f"<{region}>{dot}{channels}{kind}")
    swizzle = "" if channels in ("", "xyzw") else "." + (channels[0] if len(set(channels)) == 1
                                                         else channels)
    if instruction["opcode"] == "mad":
        return start + re.escape(f"<4,1,1>{kind}{'.x' if region.startswith('0') else swizzle}")
    if "Align16" in instruction.options:
        return start + re.escape(f"<{region},4,1>{swizzle}{kind}")
    return start + re.escape(f"<{region.replace(';', ',')}>{kind}")


def open_ifs(code: list[Instruction], index: int) -> int:
    """Counts the `if`s that are open at `index`, within the innermost loop."""
    depths = [0]
    for opcode in (instruction["opcode"] for instruction in code[:index]):
        if opcode == "do":
            depths.append(0)
        elif opcode == "while":
            depths.pop()
        depths[-1] += (opcode == "if") - (opcode == "endif")
    return depths[-1]


def branch_pattern(code: list[Instruction], index: int, generation: int) -> tuple[str, str]:
    """Returns the opcode and a pattern for the operands, with jump distances as the generation encodes
    them.
    """
    opcode = code[index]["opcode"]
    targets = [int(label[1:]) - index for label in code[index].operands]
    jip, uip = targets[0], targets[-1]
    if generation >= 6:
        if opcode in ("break", "cont", "halt") or (opcode == "if" and generation == 7):
            return opcode, rf"{2 * (uip + (opcode == 'break' and generation == 6))} {2 * jip} .*"
        return opcode, rf"{2 * jip} .*"
    if opcode == "halt":
        return opcode, "ip"
    if opcode == "if" and code[index + jip - 1]["opcode"] != "else":
        opcode = "iff"
    distance = {"if": jip - 1, "iff": jip + 1, "else": jip + 1, "endif": 0, "while": jip,
                "break": uip + 1}.get(opcode, uip)
    pops = open_ifs(code, index) if opcode in ("break", "cont") else opcode in ("else", "endif")
    return opcode, rf"[a-z ]+ {pops << 16 | distance * (generation - 3) & 0xFFFF}D"


def send_pattern(instruction: Instruction, generation: int) -> str:
    destination, payload = instruction.operands[:2]
    response = "null" if destination.startswith("null") else "g" + re.split("[.:]", destination)[0][1:] + r"<\S+"
    lengths = (rf".* mlen {instruction['out']} rlen {instruction['back']}" if instruction["out"]
               else ".*")
    if generation >= 6:
        return rf"{response} {payload.replace('r', 'g')}<\S+ {lengths}"
    base, _, moved = payload.partition("=")
    source = operand_pattern(moved, instruction, False) if moved else "null"
    return f"{base[1:]} {response} {source} {lengths}"


def expected_pattern(code: list[Instruction], index: int, generation: int) -> str:
    instruction = code[index]
    opcode = instruction["opcode"]
    if opcode in ("nop", "wait", "do"):
        return opcode + ".*"
    if opcode in BRANCHES:
        opcode, operands = branch_pattern(code, index, generation)
    elif opcode.startswith("send"):
        operands = send_pattern(instruction, generation)
    else:
        operands = " ".join(operand_pattern(text, instruction, i == 0)
                            for i, text in enumerate(instruction.operands))
        if opcode == "math" and len(instruction.operands) == 2:
            operands += " null"
    if "(sat)" in instruction.text:
        opcode += r"\.sat"
    if function := instruction["function"]:
        opcode += " " + THEIR_NAMES.get(function, function)
    if condition := instruction["condition"]:
        flag = flag_pattern(instruction["flag"], instruction["opcode"])
        opcode += rf"\.{THEIR_NAMES.get(condition, condition)}(\.{flag})?"
    predicate = instruction["predicate"]
    sign = "-" if predicate.startswith("~") else r"\+"
    flag = flag_pattern(predicate.lstrip("~"), instruction["opcode"])
    guard = rf"\({sign}{flag}\) " if predicate else ""
    size = "4" if instruction.is_scalar_mad() else instruction["size"]
    return rf"{guard}{opcode}\({size}\) {operands}"


def has_same_options(instruction: Instruction, theirs: list[str], generation: int) -> bool:
    ours = set(instruction.options) | ({"Align16"} if instruction["opcode"] == "mad" else set())
    offset, size = int(instruction["offset"] or 0), int(instruction["size"] or 0)
    if generation < 6:
        has_channels = ("sechalf" in theirs) == (offset == 8)
    else:
        has_channels = size not in (8, 16) or f"{offset // size + 1}{'Q' if size == 8 else 'H'}" in theirs
    return (has_channels and bool(instruction["no_mask"]) == bool({"WE_all", "nomask"} & {*theirs})
            and all((name in ours) == (their in theirs) for name, their in THEIR_OPTIONS.items()))


def compare(kernel: Path, arguments: argparse.Namespace) -> None:
    generation = GENERATIONS[arguments.target]
    expanded, words = kernel.with_suffix(".expanded"), kernel.with_suffix(".hex")
    code = parse_ours(subprocess.run(
        [arguments.genslc_db, "disassemble", "--target", arguments.target, "--expand", expanded,
         kernel], check=True, stdout=subprocess.PIPE, text=True).stdout)
    words.write_text("".join(" ".join(f"0x{word:08x}" for word in four) + "\n"
                             for four in struct.iter_unpack("<4I", expanded.read_bytes())))
    decoded = subprocess.run(["intel-gen4disasm", "-g", str(generation), words], check=True,
                             stdout=subprocess.PIPE, text=True, errors="replace").stdout
    lines = [" ".join(line.split()) for line in decoded.split(";\n")[:-1]]
    if len(lines) != len(code):
        raise Disagreement(f"we print {len(code)} instructions, and the tool {len(lines)}")
    for index, (instruction, line) in enumerate(zip(code, lines)):
        if "***" in line and instruction["opcode"] in UNKNOWN_TO_THE_TOOL:
            continue
        body, _, options = line.partition(" {")
        if not (re.fullmatch(expected_pattern(code, index, generation), body)
                and has_same_options(instruction, re.split("[ ,]", options), generation)):
            raise Disagreement(f"we print '{instruction.text}', and the tool '{line}'")


if __name__ == "__main__":
    sys.exit(compare_all("intel-gen4disasm", __doc__, GENERATIONS, compare))
