#!/usr/bin/env python3
"""Gives genslc inputs of extreme size and shape. Each must compile, or be refused in clear words."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from large_shaders import SHAPES

ADDRESS_SPACE = 4 << 30
HEAD = "#version 450\nlayout(location = 0) in float x;\nlayout(location = 0) out float y;\n"


@dataclass(frozen=True)
class Case:
    name: str
    source: str | bytes
    says: str = ""  # Text that the error must contain. If it is empty, the case must compile.
    via_spirv: bool = False  # Goes through a .spv file, and so through the validator.
    options: list[str] = field(default_factory=list)


def shader(body: str, globals_: str = "") -> str:
    return f"{HEAD}{globals_}\nvoid main() {{\ny = x;\n{body}\n}}\n"


def ifs(depth: int) -> str:
    return shader("if (y < x) { y *= x;" * depth + "}" * depth)


def table(size: int, distinct: int) -> str:
    values = ",".join(f"{i % distinct}.0" for i in range(size))
    return shader("y = t[int(x)];", f"const float t[] = float[]({values});")


def long_code() -> Iterator[Case]:
    for terms, says in (20_000, ""), (50_000, ""), (2_000_000, "tokens"):
        yield Case(f"sum of {terms} terms", shader("y = x" + "+x" * terms + ";"), says)
    for count, says in (20_000, ""), (50_000, ""), (100_000, "tokens"):
        yield Case(f"{count} ifs in a row", shader("if (y < x) y = y * x;\n" * count), says)
    yield Case("100000 lines", shader("y = y * x + x;\n" * 100_000))
    yield Case("100000 distinct constants", shader("".join(f"y = y * x + {i}.5;\n" for i in range(100_000))))
    for count, says in (500, ""), (40_000, "nest more than"):
        chain = "".join(f"float f{i + 1}(float a) {{ return f{i}(a) * a; }}\n" for i in range(count))
        yield Case(f"chain of {count} calls",
                   shader(f"y = f{count}(x);", "float f0(float a) { return a; }\n" + chain), says)
    yield Case("source of 17 MiB", shader("//" + "x" * (17 << 20)), "over 16 MiB")


def large_data() -> Iterator[Case]:
    yield Case("constant array of 60000", table(60_000, 256))
    yield Case("constant array of 70000", table(70_000, 256))
    yield Case("constant array of 70000, as SPIR-V", table(70_000, 256), "over 65,532 elements",
               options=["--emit=spirv"])
    indexed = "float a[{}]; a[int(x)] = x; y = a[int(y)];"
    yield Case("local array of 2^31-1", shader(indexed.format(2**31 - 1)), "more than 1048576 elements")
    for length, says in (16_000, ""), (60_000, "local arrays need more than"):
        yield Case(f"local array of {length}", shader(indexed.format(length)), says)
    block = shader("y = after;", "layout(binding = 0) buffer B { float a[1 << 30]; float after; };")
    yield Case("block member of 4 GiB", block, "2147483648 bytes or more")
    yield Case("block member of 4 GiB, as SPIR-V", block, "2147483648 bytes or more", options=["--emit=spirv"])


def large_shapes() -> Iterator[Case]:
    for name, size, says in (("switch", 16_000, ""), ("exits", 10_000, ""), ("scratch", 5_000, ""),
                             ("constarg", 65_000, ""), ("copy", 100_000, "local arrays need more than"),
                             ("copy", 1_000_000, "instructions once its calls are inlined"),
                             ("calls", 1 << 24, "instructions once its calls are inlined")):
        yield Case(f"shape {name} at {size}", SHAPES[name].source(size), says)


def preprocessing() -> Iterator[Case]:
    yield Case("recursive include", '#version 450\n#include "case.frag"\n', "#version")
    for times in 1, 2:
        yield Case(f"file that includes itself x{times}", '#include "case.frag"\n' * times, "includes nest too")
    doubling = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(30))
    yield Case("macros doubling 30 times", shader("M30", "#define M0 y += x;\n" + doubling), "tokens")
    yield Case("the same under -E", shader("M30", "#define M0\n" + doubling), "tokens", options=["-E"])
    yield Case("argument doubling 30 times", shader("D(" * 30 + "y += x;" + ")" * 30, "#define D(a) a a"), "tokens")
    for depth, says in (100, ""), (1_000, "levels of macros"), (10_000, "levels of macros"):
        yield Case(f"macro calls {depth} deep",
                   shader("y = " + "F(" * depth + "x" + ")" * depth + ";", "#define F(a) a"), says)
    yield Case("recursive macro", shader("y = A;", "#define A B\n#define B A"), "undeclared")


def nesting() -> Iterator[Case]:
    too_deep = "nests too deeply"
    for depth, says in (5_000, ""), (20_000, too_deep):
        yield Case(f"{depth} parentheses", shader("y = " + "(" * depth + "x" + ")" * depth + ";"), says)
    for depth, says in (1_000, ""), (5_000, too_deep):
        yield Case(f"{depth} blocks", shader("{" * depth + "y += x;" + "}" * depth), says)
    for depth, says in (1_000, ""), (2_000, too_deep):
        yield Case(f"{depth} nested ifs", ifs(depth), says)
    for depth, says in (1_000, ""), (3_000, too_deep):
        yield Case(f"{depth} else ifs", shader("".join(f"if (x < {i}) y *= y; else " for i in range(depth)) + ";"), says)
    for depth, says in (300, ""), (1_000, "--no-validate"):
        yield Case(f"SPIR-V with {depth} nested ifs", ifs(depth), says, via_spirv=True)
    yield Case("the same with --no-validate", ifs(1_000), via_spirv=True, options=["--no-validate"])
    for count, says in (10_000, ""), (50_000, "--no-validate"):
        yield Case(f"SPIR-V with {count} ifs in a row", shader("if (y < x) y *= x;" * count), says, via_spirv=True)
    yield Case("recursion", shader("f();", "void f() { f(); }"), "ecursion")


def encodings() -> Iterator[Case]:
    clean = shader("y += x; // A comment.")
    yield Case("byte order mark", clean.encode("utf-8-sig"))
    yield Case("UTF-16", clean.encode("utf-16"), "UTF-16")
    yield Case("no-break space", clean.replace("y += x", "y\u00a0+= x"), "no-break space")
    yield Case("NUL", clean.replace("y += x", "y\0+= x"), "NUL byte")
    yield Case("Shift-JIS comment that ends in 0x5C", shader("// \u8868\ny += x;").encode("shift-jis"),
               "still part of the comment", options=["-Werror"])
    yield Case("CRLF", clean.replace("\n", "\r\n"))
    yield Case("CR", clean.replace("\n", "\r"))
    yield Case("Latin-1 comment", clean.replace("A comment", "Caf\u00e9").encode("latin-1"))
    yield Case("no final newline", clean.rstrip())
    yield Case("empty file", "", "entry point")


def run(case: Case, genslc: Path, capped: bool) -> bool:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (300, 300))
        if capped:
            resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        name = "case.frag"
        Path(folder, name).write_bytes(case.source if isinstance(case.source, bytes) else case.source.encode())
        if case.via_spirv:
            subprocess.run([genslc, name, "-o", name := "case.spv"], cwd=folder, check=True)
        start = time.perf_counter()
        child = subprocess.Popen([genslc, *case.options, name, "-o", "out"], cwd=folder, stderr=errors,
                                 preexec_fn=cap)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - start
        errors.seek(0)
        said = errors.read().decode(errors="replace")
        has_output = Path(folder, "out").exists()
    is_right = child.returncode == (1 if case.says else 0) and case.says in said and has_output != bool(case.says)
    print(f"{'ok' if is_right else 'WRONG':5} {usage.ru_utime + usage.ru_stime:5.2f} s CPU {seconds:6.2f} s "
          f"{usage.ru_maxrss >> 10:5} MB  exit {child.returncode}  {case.name}  {said.partition(chr(10))[0][:100]}",
          flush=True)
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--genslc", type=Path, default=Path(__file__).parents[1] / "build/bin/genslc")
    parser.add_argument("--only", default="", help="a part of the names of the cases to run")
    parser.add_argument("--no-cap", action="store_true", help="lifts the 4 GiB cap, which a sanitizer needs")
    arguments = parser.parse_args()
    results = [run(case, arguments.genslc.resolve(), not arguments.no_cap)
               for cases in (long_code, large_data, large_shapes, preprocessing, nesting, encodings)
               for case in cases() if arguments.only in case.name]
    print(f"{sum(results)} of {len(results)} as expected")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
