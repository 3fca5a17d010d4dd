"""Random GLSL expressions whose value is the same on every correct implementation.

Integers wrap, divisors are positive and indices are in range. Floats are multiples of 0.5 no larger
than 16, and no product has more than two factors, so float arithmetic is exact too.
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
# Q is an int64_t, S an int16_t, C a uint8_t, H a float16_t and D a double. These forms turn them into ints.
SIZED_FORMS = (
    "int(Q)", "int(Q >> 32)", "int(Q < Q)", "int(uint64_t(Q) >= uint64_t(Q))", "int(Q == Q)",
    "int(S)", "int(uint16_t(S))", "int(S < S)", "int(uint16_t(S) > uint16_t(S))", "int(C)",
    "int(int8_t(C))", "int(C >= C)", "int(int8_t(C) < int8_t(C))", "int(bool(C))", "int(bool(Q))",
    "pack32(i16vec2(S, S))", "int(pack32(u8vec4(C, C, C, C)))", "unpackInt2x32(Q)[I & 1]",
    "int(H * 2.0hf)", "int(H < H)", "int(H == H)", "int(float16BitsToInt16(abs(H)))",
    "int(packFloat2x16(abs(f16vec2(H, H))))", "int(float(S))", "int(float(Q >> 44))",
    "int(D * D * 4.0)", "int(D >= D)", "int(D != D)", "int(unpackDouble2x32(abs(D) + 1.0).y)",
    "int(uint(double(U) * 0.5))", "int(floor(double(I) / 8.0))",
    "int(sqrt(double(I & 0xFFFFF) + 0.5))", "int(dot(dvec3(D, D, D), dvec3(D, D, D)) * 4.0)")
WIDE_FORMS = (
    "(Q + Q)", "(Q - Q)", "(Q * Q)", "(Q ^ Q)", "(Q & Q)", "(Q | Q)", "(~Q)", "(-Q)",
    "(Q << (I & 63))", "(Q >> (I & 63))", "(Q << (K & 63))", "int64_t(uint64_t(Q) >> (I & 63))",
    "int64_t(uint64_t(Q) >> (K & 63))", "(Q / (int64_t(U) + 1))", "(Q / int64_t(K))", "abs(Q)",
    "sign(Q)", "int64_t(uint64_t(Q) % (uint64_t(Q) | 1ul))", "max(Q, Q)",
    "int64_t(min(uint64_t(Q), uint64_t(Q)))", "(B ? Q : Q)", "int64_t(double(Q >> 12))",
    "packInt2x32(ivec2(I, I))", "pack64(i16vec4(S, S, S, S))", "int64_t(S)", "int64_t(C)",
    "int64_t(H)", "int64_t(D * 1099511627776.0)", "(int64_t(I) * int64_t(I))",
    "int64_t(double(I) * double(I >> 12) + double(I))", "doubleBitsToInt64(abs(D))")
SHORT_FORMS = (
    "(S + S)", "(S - S)", "(S * S)", "(S ^ S)", "(-S)", "(S >> (I & 15))", "(S << (I & 15))",
    "int16_t(uint16_t(S) >> (I & 15))", "abs(S)", "sign(S)", "min(S, S)",
    "int16_t(max(uint16_t(S), uint16_t(S)))", "(S / int16_t((I & 63) + 1))",
    "int16_t(uint16_t(S) % (uint16_t(S) | 1us))", "(B ? S : S)", "int16_t(C)", "int16_t(Q)",
    "int16_t(H)", "int16_t(D)", "unpack16(I)[I & 1]", "int16_t(pack16(u8vec2(C, C)))")
BYTE_FORMS = (
    "(C + C)", "(C - C)", "(C * C)", "(C & C)", "(~C)", "(C >> (I & 7))", "(C << (I & 7))",
    "uint8_t(int8_t(C) >> (I & 7))", "max(C, C)", "uint8_t(min(int8_t(C), int8_t(C)))",
    "uint8_t(abs(int8_t(C)))", "(C % (C | uint8_t(1)))", "uint8_t(int8_t(C) / int8_t((I & 15) + 1))",
    "(B ? C : C)", "uint8_t(S)", "uint8_t(Q)", "uint8_t(int8_t(H))", "uint8_t(abs(D))",
    "unpack8(U)[I & 3]")
HALF_FORMS = (
    "(-H)", "abs(H)", "floor(H)", "ceil(H)", "trunc(H)", "roundEven(H)", "fract(H)", "max(H, H)",
    "sign(H)", "step(H, H)", "(B ? H : H)", "clamp(H + H, -16.0hf, 16.0hf)",
    "floor(clamp(H * H, -16.0hf, 16.0hf))", "floor(clamp(fma(H, H, H), -16.0hf, 16.0hf))",
    "floor(clamp(dot(f16vec2(H, H), f16vec2(H, H)), -16.0hf, 16.0hf))", "float16_t(D)",
    "float16_t(S >> 11)", "float16_t(C >> 4)", "float16_t(Q >> 59)", "float16_t(B)")
DOUBLE_FORMS = (
    "(-D)", "abs(D)", "floor(D)", "ceil(D)", "trunc(D)", "roundEven(D)", "fract(D)", "sign(D)",
    "min(D, D)", "step(D, D)", "clamp(D - D, -16.0, 16.0)", "(B ? D : D)",
    "double(tame(float(D * D + D)))", "double(tame(float(mix(D, D, fract(D)))))",
    "double(tame(float(ldexp(D, I & 3))))", "double(tame(float((dmat2(D, D, D, D) * dvec2(D, D)).x)))",
    "double(H)", "double(S >> 11)", "double(C >> 4)", "double(Q >> 59)", "double(B)")
SIZED_LEAVES = {"Q": "int64_t(I)", "S": "int16_t(I)", "C": "uint8_t(I)", "H": "float16_t(F)",
                "D": "double(F)"}
# No form reads from an invocation that may be inactive. LIVE stands for an active invocation.
SUBGROUP_FORMS = (
    "subgroupAdd(I)", "subgroupMin(I)", "int(subgroupMax(U))", "subgroupXor(I)", "subgroupMul(I | 1)",
    "subgroupAnd(V).y", "subgroupInclusiveAdd(I)", "int(subgroupInclusiveMin(U))",
    "subgroupExclusiveAdd(I)", "subgroupExclusiveMax(I)", "subgroupExclusiveMul(I)",
    "subgroupClusteredOr(I, 2)", "subgroupClusteredAdd(I, 4)", "subgroupClusteredMin(I, 8)",
    "int(subgroupAdd(F) * 2.0)", "int(subgroupInclusiveMax(F) * 2.0)", "int(subgroupAnd(B))",
    "int(subgroupExclusiveXor(B))", "int(subgroupAny(B))", "int(subgroupAll(B))",
    "int(subgroupAllEqual(I & 1))", "int(subgroupAllEqual(F))", "int(subgroupElect())",
    "int(subgroupBallot(B).x)", "int(subgroupBallotBitCount(subgroupBallot(B)))",
    "int(subgroupBallotExclusiveBitCount(subgroupBallot(B)))",
    "int(subgroupBallotInclusiveBitCount(subgroupBallot(B)))",
    "int(subgroupInverseBallot(subgroupBallot(B) >> 1))",
    "int(subgroupBallotBitExtract(subgroupBallot(B), U & 7u))", "subgroupBroadcastFirst(I)",
    "subgroupShuffle(I, B ? gl_SubgroupInvocationID : LIVE)",
    "int(gl_SubgroupLeMask.x ^ gl_SubgroupGtMask.x * 3u)")
SIZED_SUBGROUP_FORMS = (
    "int(subgroupAdd(S))", "int(subgroupInclusiveMin(S))", "int(subgroupExclusiveMax(S))",
    "int(subgroupMax(C))", "int(subgroupExclusiveMin(C))", "int(subgroupClusteredMul(C, 4))",
    "int(subgroupAdd(Q) >> 20)", "int(subgroupMin(Q) >> 20)", "int(subgroupMul(Q | 1l) >> 20)",
    "int(subgroupExclusiveAdd(Q) >> 20)", "int(subgroupInclusiveMax(uint64_t(Q)) >> 20)",
    "int(subgroupClusteredXor(Q, 2) >> 20)", "int(subgroupBroadcastFirst(Q) >> 20)",
    "int(subgroupShuffle(Q, LIVE) >> 20)", "int(subgroupAllEqual(Q >> 62))",
    "int(subgroupAdd(H) * 2.0hf)", "int(subgroupMin(H) * 2.0hf)", "int(subgroupShuffle(H, LIVE))",
    "int(subgroupInclusiveAdd(D) * 2.0)", "int(subgroupMax(D) * 2.0)", "int(subgroupAllEqual(D))")
# These forms need whole groups of eight invocations to be active together.
FULL_SUBGROUP_FORMS = (
    "subgroupShuffleXor(I, 5u)", "subgroupShuffle(I, U & 7u)", "subgroupBroadcast(I, 6u)",
    "subgroupShuffleUp(I, gl_SubgroupInvocationID & 2u)",
    "subgroupShuffleDown(I, ~gl_SubgroupInvocationID & 3u)", "subgroupQuadBroadcast(I, 2u)",
    "subgroupQuadSwapHorizontal(I)", "subgroupQuadSwapVertical(I)", "subgroupQuadSwapDiagonal(I)",
    "int(subgroupQuadSwapDiagonal(Q) >> 20)", "int(subgroupShuffleXor(D, 3u))",
    "int(subgroupQuadSwapVertical(C))")
FORMS = {"Q": WIDE_FORMS, "S": SHORT_FORMS, "C": BYTE_FORMS, "H": HALF_FORMS, "D": DOUBLE_FORMS,
         "I": INT_FORMS, "B": BOOL_FORMS, "V": VECTOR_FORMS, "F": FLOAT_FORMS}
TYPE_NAMES = {"I": "int", "B": "bool", "V": "ivec4", "F": "float", "Q": "int64_t",
              "S": "int16_t", "C": "uint8_t", "H": "float16_t", "D": "double"}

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
    more_int_forms: tuple[str, ...] = ()

    def with_variables(self, *more: Variable) -> "Scope":
        return Scope(self.random, [*self.variables, *more], self.more_int_forms)

    def kinds(self, usual: str) -> str:
        """Returns the letters of the types that a variable may have."""
        return usual + "".join(SIZED_LEAVES) * (SIZED_FORMS[0] in self.more_int_forms)

    def uniform_part(self) -> "Scope":
        return Scope(self.random, [variable for variable in self.variables if variable.uniform])

    def expression(self, kind: str, depth: int = 2) -> str:
        if kind == "U":
            return f"uint({self.expression('I', depth)})"
        if kind == "K":
            return str(self.random.choice([constant for constant in CONSTANTS if constant > 0]))
        if depth > 0 and self.random.random() < 0.8:
            if kind == "I" and self.more_int_forms and self.random.random() < 0.2:
                return self.fill(self.random.choice(self.more_int_forms), depth)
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
            pieces.append(self.expression(letter, depth) if letter in "IUBFVKQSCHD" and alone else letter)
        return "".join(pieces)

    def _leaf(self, kind: str, depth: int) -> str:
        if kind in SIZED_LEAVES:
            return self.fill(SIZED_LEAVES[kind], min(depth, 0))
        if kind == "I":
            return f"({self.random.choice(CONSTANTS)})"
        if kind == "F":
            return f"({self.random.randint(-8, 8) / 2})"
        return self.fill("((I & 2) == 0)" if kind == "B" else "ivec4(I, K, I, I)", depth)
