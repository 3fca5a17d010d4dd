// Rewrite rules for comparisons.
//
// No rule here turns `!(a < b)` into `a >= b` or folds `a != a`: shaders test for NaN that way.

#include "passes/algebraic/groups.h"

namespace genslc::passes {
namespace pattern {
namespace {

// clang-format off
// Merges two comparisons with a common operand into one comparison with a min or max. The last
// block does the reverse, but only where that compares two constants. The forward rules never see
// such a comparison, because it is folded, so the two directions cannot loop.
constexpr Rule minmax_compare[] = {
    {ior(once(flt(a, b)), once(flt(a, c))),  flt(a, fmax(b, c))},
    {ior(once(flt(b, a)), once(flt(c, a))),  flt(fmin(b, c), a)},
    {ior(once(fge(a, b)), once(fge(a, c))),  fge(a, fmin(b, c))},
    {ior(once(fge(b, a)), once(fge(c, a))),  fge(fmax(b, c), a)},
    {iand(once(flt(a, b)), once(flt(a, c))), flt(a, fmin(b, c)), if_finite},
    {iand(once(flt(b, a)), once(flt(c, a))), flt(fmax(b, c), a), if_finite},
    {iand(once(fge(a, b)), once(fge(a, c))), fge(a, fmax(b, c)), if_finite},
    {iand(once(fge(b, a)), once(fge(c, a))), fge(fmin(b, c), a), if_finite},
    {ior(once(ilt(a, b)), once(ilt(a, c))),  ilt(a, imax(b, c))},
    {ior(once(ilt(b, a)), once(ilt(c, a))),  ilt(imin(b, c), a)},
    {ior(once(ige(a, b)), once(ige(a, c))),  ige(a, imin(b, c))},
    {ior(once(ige(b, a)), once(ige(c, a))),  ige(imax(b, c), a)},
    {iand(once(ilt(a, b)), once(ilt(a, c))), ilt(a, imin(b, c))},
    {iand(once(ilt(b, a)), once(ilt(c, a))), ilt(imax(b, c), a)},
    {iand(once(ige(a, b)), once(ige(a, c))), ige(a, imax(b, c))},
    {iand(once(ige(b, a)), once(ige(c, a))), ige(imin(b, c), a)},
    {ior(once(ult(a, b)), once(ult(a, c))),  ult(a, umax(b, c))},
    {ior(once(ult(b, a)), once(ult(c, a))),  ult(umin(b, c), a)},
    {ior(once(uge(a, b)), once(uge(a, c))),  uge(a, umin(b, c))},
    {ior(once(uge(b, a)), once(uge(c, a))),  uge(umax(b, c), a)},
    {iand(once(ult(a, b)), once(ult(a, c))), ult(a, umin(b, c))},
    {iand(once(ult(b, a)), once(ult(c, a))), ult(umax(b, c), a)},
    {iand(once(uge(a, b)), once(uge(a, c))), uge(a, umax(b, c))},
    {iand(once(uge(b, a)), once(uge(c, a))), uge(umin(b, c), a)},

    {flt(a, fmax(b, a)), flt(a, b), if_finite},
    {flt(fmin(a, b), a), flt(b, a), if_finite},
    {fge(a, fmin(b, a)), true,      if_finite},
    {fge(fmax(a, b), a), true,      if_finite},
    {flt(a, fmin(b, a)), false,     if_finite},
    {flt(fmax(a, b), a), false,     if_finite},
    {fge(a, fmax(b, a)), fge(a, b), if_finite},
    {fge(fmin(a, b), a), fge(b, a), if_finite},
    {ilt(a, imax(b, a)), ilt(a, b)},
    {ilt(imin(a, b), a), ilt(b, a)},
    {ige(a, imin(b, a)), true},
    {ige(imax(a, b), a), true},
    {ilt(a, imin(b, a)), false},
    {ilt(imax(a, b), a), false},
    {ige(a, imax(b, a)), ige(a, b)},
    {ige(imin(a, b), a), ige(b, a)},
    {ult(a, umax(b, a)), ult(a, b)},
    {ult(umin(a, b), a), ult(b, a)},
    {uge(a, umin(b, a)), true},
    {uge(umax(a, b), a), true},
    {ult(a, umin(b, a)), false},
    {ult(umax(a, b), a), false},
    {uge(a, umax(b, a)), uge(a, b)},
    {uge(umin(a, b), a), uge(b, a)},

    {ilt(K, imax(L, c)), ior(ilt(K, L), ilt(K, c))},
    {ilt(imin(K, b), L), ior(ilt(K, L), ilt(b, L))},
    {ige(K, imin(L, c)), ior(ige(K, L), ige(K, c))},
    {ige(imax(K, b), L), ior(ige(K, L), ige(b, L))},
    {ilt(K, imin(L, c)), iand(ilt(K, L), ilt(K, c))},
    {ilt(imax(K, b), L), iand(ilt(K, L), ilt(b, L))},
    {ige(K, imax(L, c)), iand(ige(K, L), ige(K, c))},
    {ige(imin(K, b), L), iand(ige(K, L), ige(b, L))},
    {ult(K, umax(L, c)), ior(ult(K, L), ult(K, c))},
    {ult(umin(K, b), L), ior(ult(K, L), ult(b, L))},
    {uge(K, umin(L, c)), ior(uge(K, L), uge(K, c))},
    {uge(umax(K, b), L), ior(uge(K, L), uge(b, L))},
    {ult(K, umin(L, c)), iand(ult(K, L), ult(K, c))},
    {ult(umax(K, b), L), iand(ult(K, L), ult(b, L))},
    {uge(K, umax(L, c)), iand(uge(K, L), uge(K, c))},
    {uge(umin(K, b), L), iand(uge(K, L), uge(b, L))},
};

// Simplifies comparisons of the results of seq, sne, slt and sge. Each of those is b2f of a
// comparison, so four rules cover the published sixteen. A negated comparison stays an `inot`,
// which is also right for NaN.
constexpr Rule set_compare[] = {
    {feq(b2f(a), 1.0), a},
    {fne(b2f(a), 0.0), a},
    {feq(b2f(a), 0.0), inot(a)},
    {fne(b2f(a), 1.0), inot(a)},
    {flt(K, b2f(a)),       select(a, flt(K, 1.0), flt(K, 0.0))},
    {flt(b2f(a), K),       select(a, flt(1.0, K), flt(0.0, K))},
    {fge(K, b2f(a)),       select(a, fge(K, 1.0), fge(K, 0.0))},
    {fge(b2f(a), K),       select(a, fge(1.0, K), fge(0.0, K))},
    {flt(fneg(b2f(a)), K), select(a, flt(-1.0, K), flt(0.0, K))},
    {fge(fneg(b2f(a)), K), select(a, fge(-1.0, K), fge(0.0, K))},
};

constexpr Rule comparisons[] = {
    {flt(a, a),                   false},
    {flt(fneg(a), fneg(b)),       flt(b, a)},
    {fge(fneg(a), fneg(b)),       fge(b, a)},
    {flt(fneg(a), K),             flt(fneg(K), a)},
    {fge(fneg(a), K),             fge(fneg(K), a)},
    {flt(K, fneg(a)),             flt(a, fneg(K))},
    {fge(K, fneg(a)),             fge(a, fneg(K))},
    {feq(fneg(a), K),             feq(a, fneg(K))},
    {fne(fneg(a), K),             fne(a, fneg(K))},
    {feq(fabs(a), 0.0),           feq(a, 0.0)},
    {fne(fabs(a), 0.0),           fne(a, 0.0)},
    {flt(non_negative(a), 0.0),   false},
    {fge(number(non_negative(a)), 0.0), true},
    {flt(once(fadd(a, b)), 0.0),  flt(a, fneg(b)),    if_finite},
    {fge(once(fadd(a, b)), 0.0),  fge(a, fneg(b)),    if_finite},
    {flt(0.0, once(fadd(a, b))),  flt(fneg(b), a),    if_finite},
    {fge(0.0, once(fadd(a, b))),  fge(fneg(b), a),    if_finite},
    {feq(once(fadd(a, K)), 0.0),  feq(a, fneg(K)),    if_finite},
    {fne(once(fadd(a, K)), 0.0),  fne(a, fneg(K)),    if_finite},
    {flt(0.0, once(fmax(a, 0.0))), flt(0.0, a)},
    {flt(0.0, once(fsat(a))),     flt(0.0, a)},
    {flt(once(fsqrt(a)), K),      flt(a, fmul(K, K)), over_reals, flt(0.0, K)},
    {flt(K, once(fsqrt(a))),      flt(fmul(K, K), a), over_reals, flt(0.0, K)},

    {ieq(a, a),                   true},
    {ine(a, a),                   false},
    {ilt(a, a),                   false},
    {ige(a, a),                   true},
    {ult(a, a),                   false},
    {uge(a, a),                   true},
    {ult(0, a),                   ine(a, 0)},
    {uge(0, a),                   ieq(a, 0)},
    {ieq(iadd(a, K), L),          ieq(a, isub(L, K))},
    {ine(iadd(a, K), L),          ine(a, isub(L, K))},
    {ieq(once(isub(a, b)), 0),    ieq(a, b)},
    {ine(once(isub(a, b)), 0),    ine(a, b)},
    {ieq(once(ixor(a, b)), 0),    ieq(a, b)},
    {ine(once(ixor(a, b)), 0),    ine(a, b)},
    {ieq(b2i(a), K),              select(a, ieq(K, 1), ieq(K, 0))},
    {ine(b2i(a), K),              select(a, ine(K, 1), ine(K, 0))},
    {ieq(select(a, K, L), M),     select(a, ieq(K, M), ieq(L, M))},
    {ine(select(a, K, L), M),     select(a, ine(K, M), ine(L, M))},
    {feq(select(a, K, L), M),     select(a, feq(K, M), feq(L, M))},
    {fne(select(a, K, L), M),     select(a, fne(K, M), fne(L, M))},
    {flt(select(a, K, L), M),     select(a, flt(K, M), flt(L, M))},
    {flt(M, select(a, K, L)),     select(a, flt(M, K), flt(M, L))},
    {fge(select(a, K, L), M),     select(a, fge(K, M), fge(L, M))},
    {fge(M, select(a, K, L)),     select(a, fge(M, K), fge(M, L))},

    {inot(once(feq(a, b))),       fne(a, b)},
    {inot(once(fne(a, b))),       feq(a, b)},
    {inot(once(ieq(a, b))),       ine(a, b)},
    {inot(once(ine(a, b))),       ieq(a, b)},
    {inot(once(ilt(a, b))),       ige(a, b)},
    {inot(once(ige(a, b))),       ilt(a, b)},
    {inot(once(ult(a, b))),       uge(a, b)},
    {inot(once(uge(a, b))),       ult(a, b)},
    {iand(once(ige(a, 0)), once(ilt(a, non_negative(b)))), ult(a, b)},
    {ior(once(ilt(a, 0)), once(ige(a, non_negative(b)))),  uge(a, b)},
};
// clang-format on

}  // namespace
}  // namespace pattern

constexpr RuleGroup minmax_compare_rules{"minmax-compare", early, pattern::minmax_compare};
constexpr RuleGroup set_compare_rules{"set-compare", early, pattern::set_compare};
constexpr RuleGroup compare_rules{"compare-algebra", early, pattern::comparisons};

}  // namespace genslc::passes
