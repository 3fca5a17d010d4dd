#!/usr/bin/env python3
"""Writes seeded scripts that test constant folding, for `genslc-run`.

Each case is one operator or built-in function on one type. With literals for operands it must be a
constant expression, and it must equal the same expression on the same values from a buffer.
"""

import argparse
import math
import random
import re
import struct
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Scalar:
    code: str  # For the struct module.
    name: str
    prefix: str  # As in the names of its vector and matrix types.
    from_bits: str  # Converts from a uint64_t.
    suffix: str = ""
    tolerance: str = ""  # The relative error allowed in approximate results. Empty for integers.

    @property
    def bits(self) -> int:
        return 8 * struct.calcsize(self.code)

    def of_shape(self, shape: str) -> str:
        return self.name if shape == "1" else f"{self.prefix}{'mat' if 'x' in shape else 'vec'}{shape}"


def integer(code: str) -> Scalar:
    bits = 8 * struct.calcsize(code)
    name = f"{'u' * code.isupper()}int{bits}_t"
    return Scalar(code, name, f"{'iu'[code.isupper()]}{bits}", name + "({})")


SCALARS = {scalar.code: scalar for scalar in (
    Scalar("e", "float16_t", "f16", "uint16BitsToFloat16(uint16_t({}))", "hf", "0.05"),
    Scalar("f", "float", "", "uintBitsToFloat(uint({}))", "", "0.001"),
    Scalar("d", "double", "d", "uint64BitsToDouble({})", "lf", "1e-9lf"),
    Scalar("?", "bool", "b", "bool({})"),
    *map(integer, "bBhHiIqQ"))}
FLOATS, SIGNED, INTEGERS = "efd", "bhiq", "bBhHiIqQ"

# An operand is $KIND, with :SHAPE or :TYPE or both where they are not the case's own. The kinds are:
# x, anything; m, moderate; p, positive; u, between -1 and 1; n, not zero; s, a shift; w, half a shift;
# M, a matrix that is far from singular. A case that starts with "~ " is approximate.
CASES: list[tuple[str, str]] = [
    (FLOATS + INTEGERS, """-$x; $x + $x; $x - $x; $x * $x; $x * $x:1; ($x + $x) - $x; $x == $x; $x != $x;
        ($m == $m) == false; $x:1 < $x:1; $x:1 <= $x:1; $x:1 > $x:1; $x:1 >= $x:1; lessThan($x:2, $x:2);
        lessThanEqual($x:3, $x:3); greaterThan($x:4, $x:4); greaterThanEqual($x:2, $x:2); equal($x:2, $x:2);
        notEqual($x:3, $x:3); mix($x, $x, $x:?); min($m, $m); max($m, $m:1); clamp($m, T(1), T(3));
        bool($x:1); float($x:1); double($x:1); float16_t($x:1); int($m:1); int64_t($m:1); uint8_t($p:1)"""),
    (INTEGERS, """$x / $n; $x % $n; $x & $x; $x | $x; $x ^ $x; ~$x; $x << $s; $x >> $s:1I; min($x, $x);
        max($x, $x); bitCount($x); findLSB($x); findMSB($x); int8_t($x:1); uint16_t($x:1); uint64_t($x:1)"""),
    (SIGNED, "abs($x); sign($x)"),
    ("iI", "bitfieldReverse($x); bitfieldExtract($x, $w:1i, $w:1i); bitfieldInsert($x, $x, $w:1i, $w:1i)"),
    ("bh", "bitfieldExtract($x, $w:1, $w:1); bitfieldInsert($x, $x, $w:1, $w:1)"),
    (FLOATS, """abs($x); sign($m); floor($x); ceil($x); trunc($x); round($x); roundEven($x); fract($p);
        step($m, $m); step($m:1, $m); isnan($x); isinf($x); ldexp($m, $w:i); transpose($m:2x3);
        transpose($m:4x4); matrixCompMult($m:3x2, $m:3x2); outerProduct($m:2, $m:3); $m:2x2 + $m:2x2;
        ~ $m / $p; ~ mod($p, T(16)); ~ sqrt($p); ~ inversesqrt($p); ~ fma($p, $p, $p); ~ mix($p, $p, $u);
        ~ smoothstep(T(0), $p:1, $p); ~ length($m); ~ distance($m, $m); ~ dot($p, $p); ~ normalize($p);
        ~ cross($u:3, $u:3); ~ faceforward($m, $p, $p); ~ reflect($u, $u); ~ refract($u:1, T(1), T(0.5));
        ~ determinant($M:2x2); ~ determinant($M:3x3); ~ determinant($M:4x4); ~ inverse($M:2x2);
        ~ inverse($M:3x3); ~ inverse($M:4x4); ~ $p:2x3 * $p:4x2; ~ $p:2x3 * $p:2; ~ $p:3 * $p:2x3"""),
    ("ef", """~ radians($m); ~ degrees($m); ~ sin($m); ~ cos($m); ~ tan($u); ~ asin($u); ~ acos($u); ~ atan($m);
        ~ atan($m, $p); ~ sinh($u); ~ cosh($u); ~ tanh($m); ~ asinh($p); ~ acosh($p + T(1)); ~ atanh($u);
        ~ pow($p, $u); ~ exp($u); ~ exp2($m); ~ log($p); ~ log2($p)"""),
    ("f", """floatBitsToInt($x); floatBitsToUint($x); floatBitsToInt(intBitsToFloat($x:i));
        floatBitsToUint(uintBitsToFloat($x:I)); packUnorm2x16($u:2); packSnorm2x16($m:2); packUnorm4x8($u:4);
        packSnorm4x8($u:4); packHalf2x16($m:2); ~ unpackUnorm2x16($x:1I); ~ unpackSnorm2x16($x:1I);
        ~ unpackUnorm4x8($x:1I); ~ unpackSnorm4x8($x:1I); unpackHalf2x16($x:1I)"""),
    ("d", """doubleBitsToInt64($x); doubleBitsToUint64(uint64BitsToDouble($x:Q)); int64BitsToDouble($p:q << 52);
        unpackDouble2x32($x:1); unpackDouble2x32(packDouble2x32($x:2I))"""),
    ("e", """float16BitsToInt16($x); float16BitsToUint16($x); int16BitsToFloat16($x:h); uint16BitsToFloat16($x:H);
        packFloat2x16($x:2); unpackFloat2x16($x:1I)"""),
    ("bB", "pack16($x:2); pack32($x:4)"),
    ("hH", "pack32($x:2); pack64($x:4); unpack8($x:1)"),
    ("iI", "pack64($x:2); unpack8($x:1); unpack16($x:1)"),
    ("qQ", "unpack16($x:1); unpack32($x:1)"),
    ("i", "packInt2x32($x:2); unpackInt2x32($x:1q); packInt2x16($x:2h); unpackInt2x16($x:1); packInt4x16($x:4h)"),
    ("I", "packUint2x32($x:2); unpackUint2x32($x:1Q); packUint2x16($x:2H); unpackUint4x16($x:1Q)"),
    ("?", "any($x:3); all($x:2); not($x:4); !$x:1; $x:1 ^^ $x:1; $x == $x; mix($x, $x, $x); float($x:1)"),
]


def float_value(kind: str, scalar: Scalar, chance: random.Random) -> float:
    if kind == "x" and chance.random() < 0.5:
        return chance.choice([0.0, -0.0, 0.5, 1.5, -2.5, 0.1, 2049.0, 2.0**(scalar.bits * 3 // 4), math.inf, math.nan])
    low, high = {"p": (0.25, 4), "u": (-0.9, 0.9), "M": (-0.5, 0.5)}.get(kind, (-6, 6))
    return chance.uniform(low, high)


def integer_value(kind: str, scalar: Scalar, width: int, chance: random.Random) -> int:
    if kind in "swpm":
        low, high = {"s": (0, width - 1), "w": (0, min(width, 32) // 2), "p": (1, 100)}.get(kind, (-3, 3))
        return chance.randint(max(low, 0) if scalar.code.isupper() else low, high)
    bits: int = chance.choice([0, 1, -1, 1 << chance.randrange(scalar.bits), chance.randint(-99, 99),
                               *(chance.getrandbits(scalar.bits) for _ in range(3))]) % 2**scalar.bits
    value: int = bits - 2**scalar.bits if scalar.code.islower() and bits >> scalar.bits - 1 else bits
    return 7 if kind == "n" and value in (0, -1) else value


class Script:
    def __init__(self, own: Scalar, chance: random.Random) -> None:
        self.own, self.chance = own, chance
        self.inputs: list[int] = []
        self.cases: list[tuple[str, str, bool]] = []

    def component(self, kind: str, scalar: Scalar, is_diagonal: bool) -> tuple[str, str]:
        """Returns one value, both as a literal and as a load from the buffer."""
        if scalar.tolerance:
            real = float_value(kind, scalar, self.chance) + (2 if kind == "M" and is_diagonal else 0)
            bits = int.from_bytes(struct.pack(scalar.code, real), "little")
            literal = f"({real!r}{scalar.suffix})" if math.isfinite(real) else scalar.from_bits.format(f"{bits}ul")
        else:
            whole = self.chance.randrange(2) if scalar.code == "?" else integer_value(kind, scalar, self.own.bits, self.chance)
            bits = whole % 2**64
            literal = scalar.from_bits.format(f"{bits}ul")
        self.inputs.append(bits)
        return literal, scalar.from_bits.format(f"inputs[{len(self.inputs) - 1}]")

    def add(self, case: str) -> None:
        own_shape = self.chance.choice("1234")
        pieces = re.split(r"\$(\w)(?::(\d(?:x\d)?)?([a-zA-Z?])?)?",
                          case.removeprefix("~ ").replace("T(", self.own.name + "("))
        constant = variable = pieces[0]
        for kind, shape, code, rest in zip(*(pieces[start::4] for start in (1, 2, 3, 4))):
            scalar, shape = SCALARS[code] if code else self.own, shape or own_shape
            columns, rows = int(shape[0]), int(shape[2:] or 1)
            literals, loads = zip(*(self.component(kind, scalar, column == row)
                                    for column in range(columns) for row in range(rows)))
            constant += f"{scalar.of_shape(shape)}({', '.join(literals)}){rest}"
            variable += f"{scalar.of_shape(shape)}({', '.join(loads)}){rest}"
        self.cases.append((constant, variable, case.startswith("~ ")))

    def text(self) -> str:
        lines = ["[require]", "GLSL >= 4.50", "[compute shader]", "#version 450",
                 "#extension GL_EXT_shader_explicit_arithmetic_types : require", "layout(local_size_x = 1) in;",
                 "layout(std430, binding = 0) readonly buffer In { uint64_t inputs[]; };",
                 "layout(std430, binding = 1) buffer Out { uint agrees[]; };", *comparisons()]
        lines += [f"const bool is_constant{i} = ({constant}) == ({constant});"
                  for i, (constant, _, _) in enumerate(self.cases)]
        lines.append("void main() {")
        lines += [f"  agrees[{i}] = uint(same({constant}, {variable}, {str(is_rough).lower()}));"
                  for i, (constant, variable, is_rough) in enumerate(self.cases)]
        lines += ["}", "[test]", f"ssbo 0 {8 * len(self.inputs)}", f"ssbo 1 {4 * len(self.cases)}"]
        words = struct.unpack(f"{2 * len(self.inputs)}i", struct.pack(f"{len(self.inputs)}Q", *self.inputs))
        lines += [f"ssbo 0 subdata int {4 * i} {word}" for i, word in enumerate(words)]
        lines.append("compute 1 1 1")
        for i, (constant, _, _) in enumerate(self.cases):
            lines += [f"# {constant}", f"probe ssbo uint 1 {4 * i} == 1"]
        return "\n".join(lines) + "\n"


def comparisons() -> list[str]:
    """The overloads of same(a, b, is_rough), for every type."""
    lines = []
    for scalar in SCALARS.values():
        test = "a == b"
        if scalar.tolerance:
            test += (" || (isnan(a) && isnan(b)) ||"
                     f" (is_rough && abs(a - b) <= {scalar.tolerance} * max(abs(a), {scalar.name}(1)))")
        lines.append(f"bool same({scalar.name} a, {scalar.name} b, bool is_rough) {{ return {test}; }}")
        matrices = [f"{columns}x{rows}" for columns in "234" for rows in "234"] if scalar.tolerance else []
        for shape in [*"234", *matrices]:
            name = scalar.of_shape(shape)
            parts = " && ".join(f"same(a[{i}], b[{i}], is_rough)" for i in range(int(shape[0])))
            lines.append(f"bool same({name} a, {name} b, bool is_rough) {{ return {parts}; }}")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=5, help="scripts for each type")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(arguments.count):
        for scalar in SCALARS.values():
            script = Script(scalar, random.Random(f"{seed}{scalar.code}"))
            for codes, cases in CASES:
                for case in cases.split(";") if scalar.code in codes else []:
                    script.add(case.strip())
            (arguments.folder / f"{scalar.name}_{seed}.shader_test").write_text(script.text())


if __name__ == "__main__":
    main()
