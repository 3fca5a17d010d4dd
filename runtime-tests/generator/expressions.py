"""Random GLSL expressions whose value is the same on every correct implementation.

Integers wrap, divisors are positive and indices are in range. Floats are halves no larger than 16,
and no product has more than two of them, so float arithmetic is exact too.
"""

from dataclasses import dataclass, field
from random import Random

CONSTANTS = (0, 1, 1, 2, 3, 4, 5, 7, 8, 16, 31, 255, 256, 1000, 32767, 65535, 65536, 0x7FFFFFFF,
             0x12345678, -1, -2, -7, -128, -32768, -65537)

# I is an int, U the same as a uint, B a bool, F a float, V an ivec4 and K a positive constant.
INT_FORMS = (
    "(I + I)", "(I + I)", "(I - I)", "(I * I)", "(I & I)", "(I | I)", "(I ^ I)", "(I ^ I)", "(-I)",
    "(~I)", "(I * K + I)", "(I << (I & 31))", "(I >> (I & 31))", "(I >> (K & 31))",
    "(I << (K & 31))", "int(U >> (I & 31))", "int((U >> 8) & 255u)", "((I << 16) >> 24)",
    "int(U >> 16)", "((I & 65535) * I)", "(I / K)", "(I / ((I & 255) + 1))", "int(U / uint(K))",
    "int(U % uint(K))", "int(U % (U | 1u))", "abs(I)", "sign(I)", "min(I, I)", "max(I, I)",
    "int(min(U, U))", "int(max(U, U))", "clamp(I, -K, K)", "(B ? I : I)", "(B ? I : I)", "int(B)",
    "bitCount(I)", "findLSB(I)", "findMSB(I)", "findMSB(U)", "bitfieldReverse(I)",
    "bitfieldExtract(I, I & 15, I & 15)", "int(bitfieldExtract(U, K & 15, K & 15))",
    "bitfieldInsert(I, I, I & 15, I & 15)", "int(F)", "int(F * F)", "V.x", "V.w", "V[I & 3]")
BOOL_FORMS = (
    "(I < I)", "(I >= I)", "((I & 3) == (I & 3))", "((I & 1) != 0)", "((I & 7) > 2)", "(U < U)",
    "(I != I)", "(F < F)", "(F >= F)", "(F == F)", "(B && B)", "(B || B)", "(B ^^ B)", "(!B)",
    "any(lessThan(V, V))", "all(notEqual(V, V))", "(step(F, F) != 0.0)")
VECTOR_FORMS = ("(V + V)", "(V ^ V)", "(V * I)", "V.wzyx", "V.yyxz", "min(V, V)", "ivec4(I, I, I, I)",
                "ivec4(V.zw, V.xy)", "(B ? V : V)", "ivec4(greaterThan(V, V))")
FLOAT_FORMS = ("(-F)", "abs(F)", "min(F, F)", "max(F, F)", "floor(F)", "ceil(F)", "trunc(F)",
               "roundEven(F)", "fract(F)", "sign(F)", "clamp(F, 0.0, 1.0)", "step(F, F)", "float(B)",
               "(B ? F : F)", "(float(I & 31) * 0.5 - 8.0)", "tame(F + F)", "tame(F - F)",
               "tame(F * F)", "tame(F * F + F)", "tame(F * 2.0 - 1.5)", "tame(mix(F, F, fract(F)))",
               "tame(dot(vec2(F, F), vec2(F, F)))", "tame((mat2(F, F, F, F) * vec2(F, F)).y)")
FORMS = {"I": INT_FORMS, "B": BOOL_FORMS, "V": VECTOR_FORMS, "F": FLOAT_FORMS}
TYPE_NAMES = {"I": "int", "B": "bool", "V": "ivec4", "F": "float"}

TAME = "float tame(float x) { return floor(clamp(x, -16.0, 16.0) * 2.0) * 0.5; }"


@dataclass(frozen=True)
class Variable:
    """`text` may hold letters that stand for expressions, as an array's index does."""

    text: str
    kind: str
    writable: bool = True
    uniform: bool = False


@dataclass
class Scope:
    random: Random
    variables: list[Variable] = field(default_factory=list)

    def with_variables(self, *more: Variable) -> "Scope":
        return Scope(self.random, [*self.variables, *more])

    def uniform_part(self) -> "Scope":
        return Scope(self.random, [variable for variable in self.variables if variable.uniform])

    def expression(self, kind: str, depth: int = 2) -> str:
        if kind == "U":
            return f"uint({self.expression('I', depth)})"
        if kind == "K":
            return str(self.random.choice([constant for constant in CONSTANTS if constant > 0]))
        if depth > 0 and self.random.random() < 0.8:
            return self.fill(self.random.choice(FORMS[kind]), depth - 1)
        candidates = [variable for variable in self.variables if variable.kind == kind
                      and (depth >= 0 or "I" not in variable.text)]
        if candidates and self.random.random() < 0.85:
            return self.fill(self.random.choice(candidates).text, -1)
        return self._leaf(kind, depth)

    def fill(self, form: str, depth: int) -> str:
        """Replaces each capital letter that stands alone with an expression."""
        pieces = []
        for i, letter in enumerate(form):
            alone = not (form[i - 1:i].isalnum() or form[i + 1:i + 2].isalnum())
            pieces.append(self.expression(letter, depth) if letter in "IUBFVK" and alone else letter)
        return "".join(pieces)

    def _leaf(self, kind: str, depth: int) -> str:
        if kind == "I":
            return f"({self.random.choice(CONSTANTS)})"
        if kind == "F":
            return f"({self.random.randint(-8, 8) / 2})"
        return self.fill("((I & 2) == 0)" if kind == "B" else "ivec4(I, K, I, I)", depth)
