// Rewrite rules for integer arithmetic, for shifts and bit fields, and for byte and word extracts.

#include "passes/algebraic/groups.h"

namespace genslc::passes {
namespace pattern {
namespace {

constexpr Pattern a32 = bits32(a);
constexpr Pattern is_shift(const Pattern& count) { return ult(count, 32); }

// clang-format off
constexpr Rule arithmetic[] = {
    {iadd(a, 0),                     a},
    {isub(a, a),                     0},
    {isub(iadd(a, b), b),            a},
    {iadd(isub(a, b), b),            a},
    {ineg(ineg(a)),                  a},
    {iabs(ineg(a)),                  iabs(a)},
    {iabs(iabs(a)),                  iabs(a)},
    {iabs(non_negative(a)),          a},
    {imul(a, 0),                     0},
    {imul(a, 1),                     a},
    {imul(a, -1),                    ineg(a)},
    {imul(ineg(a), K),               imul(a, ineg(K))},
    {imul(b2i(c), a),                select(c, a, 0)},
    {imul(imul(a, K), L),            imul(a, imul(K, L))},
    {imul(ishl(a32, K), L),          imul(a, ishl(L, K))},
    {ishl(imul(a32, K), L),          imul(a, ishl(K, L))},
    {imul(a32, K),                   ishl(a, find_lsb(K)), exact, is_power_of_two(K)},
    {iadd(once(imul(a, b)), once(imul(a, c))),   imul(a, iadd(b, c))},
    {iadd(once(ishl(a, c)), once(ishl(b, c))),   ishl(iadd(a, b), c)},

    // Constants move outwards, so that neighbouring addresses share a base value.
    {iadd(iadd(a, K), L),                        iadd(a, iadd(K, L))},
    {isub(L, iadd(a, K)),                        isub(isub(L, K), a)},
    {iadd(once(iadd(a, K)), variable_only(b)),   iadd(iadd(a, b), K)},
    {imul(once(iadd(a, K)), L),                  iadd(imul(a, L), imul(K, L))},
    {ishl(once(iadd(a, K)), L),                  iadd(ishl(a, L), ishl(K, L))},

    {imin(a, a),                     a},
    {imax(a, a),                     a},
    {umin(a, a),                     a},
    {umax(a, a),                     a},
    {imax(a, ineg(a)),               iabs(a)},
    {imin(imin(a, K), L),            imin(a, imin(K, L))},
    {imax(imax(a, K), L),            imax(a, imax(K, L))},
    {umin(umin(a, K), L),            umin(a, umin(K, L))},
    {umax(umax(a, K), L),            umax(a, umax(K, L))},

    {idiv(a, 1),                     a},
    {idiv(a, -1),                    ineg(a)},
    {udiv(a32, K),                   ushr(a, find_lsb(K)),   exact, is_power_of_two(K)},
    {umod(a32, K),                   iand(a, iadd(K, -1)),   exact, is_power_of_two(K)},
    {imod(a32, non_negative(K)),     iand(a, iadd(K, -1)),   exact, is_power_of_two(K)},
    {idiv(non_negative(a), K),       udiv(a, K),             exact, ilt(0, K)},
    {irem(non_negative(a), K),       umod(a, K),             exact, ilt(0, K)},
    {imod(non_negative(a), K),       umod(a, K),             exact, ilt(0, K)},
    {imod(non_negative(a), non_negative(b)), umod(a, b)},
};

constexpr Rule bits[] = {
    {ishl(a, 0),                     a},
    {ishr(a, 0),                     a},
    {ushr(a, 0),                     a},
    {ishl(0, a),                     0},
    {ishr(0, a),                     0},
    {ushr(0, a),                     0},
    {ishl(a32, iand(b, 31)),         ishl(a, b)},
    {ishr(a32, iand(b, 31)),         ishr(a, b)},
    {ushr(a32, iand(b, 31)),         ushr(a, b)},
    {ishr(non_negative(a), b),       ushr(a, b)},
    {ishl(ishl(a32, K), L),          ishl(a, iadd(K, L)),   exact, is_shift(ior(ior(K, L), iadd(K, L)))},
    {ushr(ushr(a32, K), L),          ushr(a, iadd(K, L)),   exact, is_shift(ior(ior(K, L), iadd(K, L)))},
    {ishr(ishr(a32, K), L),          ishr(a, iadd(K, L)),   exact, is_shift(ior(ior(K, L), iadd(K, L)))},
    {ishl(ushr(a32, K), K),          iand(a, ishl(-1, K))},
    {ishl(ishr(a32, K), K),          iand(a, ishl(-1, K))},
    {ushr(ishl(a32, K), K),          iand(a, ushr(-1, K))},
    {iand(ishr(a32, K), L),          iand(ushr(a, K), L),   exact, ieq(iand(L, inot(ushr(-1, K))), 0)},
    {ubitfield_extract(a32, 0, K),   iand(a, inot(ishl(-1, K))), exact, is_shift(K)},
    {ubitfield_extract(a32, K, L),   ushr(a, K),            exact, iand(is_shift(K), ieq(iadd(K, L), 32))},
    {ibitfield_extract(a32, K, L),   ishr(a, K),            exact, iand(is_shift(K), ieq(iadd(K, L), 32))},
};

constexpr Pattern is_byte_boundary(const Pattern& count) { return ieq(iand(count, ~24), 0); }

constexpr Rule extracts[] = {
    {ushr(ishl(a32, K), 24),        extract_u8(a, isub(3, ushr(K, 3))), exact, is_byte_boundary(K)},
    {ishr(ishl(a32, K), 24),        extract_i8(a, isub(3, ushr(K, 3))), exact, is_byte_boundary(K)},
    {ushr(a32, 24),                 extract_u8(a, 3)},
    {ishr(a32, 24),                 extract_i8(a, 3)},
    {ushr(ishl(a32, 16), 16),       extract_u16(a, 0)},
    {ishr(ishl(a32, 16), 16),       extract_i16(a, 0)},
    {ushr(a32, 16),                 extract_u16(a, 1)},
    {ishr(a32, 16),                 extract_i16(a, 1)},
    {iand(ushr(a32, K), 0xff),      extract_u8(a, ushr(K, 3)),          exact, is_byte_boundary(K)},
    {iand(ishr(a32, K), 0xff),      extract_u8(a, ushr(K, 3)),          exact, is_byte_boundary(K)},
    {iand(extract_u16(a32, 1), 0xff), extract_u8(a, 2)},
    {iand(extract_i16(a32, 1), 0xff), extract_u8(a, 2)},
    {iand(a32, 0xff),               extract_u8(a, 0)},
    {iand(a32, 0xffff),             extract_u16(a, 0)},
    {ushr(extract_u16(a32, 0), 8),  extract_u8(a, 1)},
    {ushr(extract_u16(a32, 1), 8),  extract_u8(a, 3)},
    {ubitfield_extract(a32, K, 8),  extract_u8(a, ushr(K, 3)),          exact, is_byte_boundary(K)},
    {ibitfield_extract(a32, K, 8),  extract_i8(a, ushr(K, 3)),          exact, is_byte_boundary(K)},
    {ibitfield_extract(a32, 0, 16), extract_i16(a, 0)},
};
// clang-format on

}  // namespace
}  // namespace pattern

constexpr RuleGroup integer_rules{"integer-algebra", early, pattern::arithmetic};
constexpr RuleGroup bit_rules{"integer-algebra", early, pattern::bits};
// An extract hides its shift and mask from the other rules, so extracts are formed late.
constexpr RuleGroup extract_rules{"extract", late, pattern::extracts};

}  // namespace genslc::passes
