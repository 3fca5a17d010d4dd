// Rewrite rules for selects and for logic operations.

#include "passes/algebraic/groups.h"

namespace genslc::passes {
namespace pattern {
namespace {

// clang-format off
constexpr Rule selects[] = {
    {select(inot(c), a, b),               select(c, b, a)},
    {select(c, select(c, a, b), d),       select(c, a, d)},
    {select(c, a, select(c, b, d)),       select(c, a, d)},
    {select(c, once(select(t, a, b)), b), select(iand(c, t), a, b)},
    {select(c, a, once(select(t, a, b))), select(ior(c, t), a, b)},
    {select(c, boolean(a), false),        iand(c, a)},
    {select(c, true, boolean(a)),         ior(c, a)},
    {select(c, false, boolean(a)),        iand(inot(c), a)},
    {select(c, boolean(a), true),         ior(inot(c), a)},
    {select(c, a, c),                     iand(c, a)},
    {select(c, c, a),                     ior(c, a)},
    {select(flt(a, b), a, b),             fmin(a, b), if_finite},
    {select(flt(b, a), a, b),             fmax(a, b), if_finite},
    {select(fge(b, a), a, b),             fmin(a, b), if_finite},
    {select(fge(a, b), a, b),             fmax(a, b), if_finite},
    {select(flt(a, 0.0), fneg(a), a),     fabs(a),    if_finite},
    {select(fge(a, 0.0), a, fneg(a)),     fabs(a),    if_finite},
    {select(ilt(a, b), a, b),             imin(a, b)},
    {select(ilt(b, a), a, b),             imax(a, b)},
    {select(ige(b, a), a, b),             imin(a, b)},
    {select(ige(a, b), a, b),             imax(a, b)},
    {select(ult(a, b), a, b),             umin(a, b)},
    {select(ult(b, a), a, b),             umax(a, b)},
    {select(uge(b, a), a, b),             umin(a, b)},
    {select(uge(a, b), a, b),             umax(a, b)},
    {select(ieq(a, b), a, b),             b},
    {select(ine(a, b), a, b),             a},

    {fmul(b2f(a), b2f(b)),                b2f(iand(a, b))},
    {fmin(b2f(a), b2f(b)),                b2f(iand(a, b))},
    {fmax(b2f(a), b2f(b)),                b2f(ior(a, b))},
    {fsat(fadd(b2f(a), b2f(b))),          b2f(ior(a, b))},
    {fsub(1.0, b2f(a)),                   b2f(inot(a))},
    {fmul(once(select(c, K, L)), M),      select(c, fmul(K, M), fmul(L, M))},
    {fadd(once(select(c, K, L)), M),      select(c, fadd(K, M), fadd(L, M))},
    {iadd(once(select(c, K, L)), M),      select(c, iadd(K, M), iadd(L, M))},
    {imul(once(select(c, K, L)), M),      select(c, imul(K, M), imul(L, M))},
    {ishl(once(select(c, K, L)), M),      select(c, ishl(K, M), ishl(L, M))},
};

// These apply to booleans and integers alike. For an integer, `true` means all ones.
constexpr Rule logic[] = {
    {inot(inot(a)),               a},
    {iand(a, a),                  a},
    {iand(a, true),               a},
    {iand(a, false),              false},
    {iand(a, inot(a)),            false},
    {ior(a, a),                   a},
    {ior(a, false),               a},
    {ior(a, true),                true},
    {ior(a, inot(a)),             true},
    {ixor(a, a),                  false},
    {ixor(a, false),              a},
    {ixor(a, true),               inot(a)},
    {ixor(ixor(a, b), b),         a},
    {iand(iand(a, b), b),         iand(a, b)},
    {ior(ior(a, b), b),           ior(a, b)},
    {iand(ior(a, b), b),          b},
    {ior(iand(a, b), b),          b},
    {ior(iand(a, inot(b)), b),    ior(a, b)},
    {iand(ior(a, inot(b)), b),    iand(a, b)},
    {iand(inot(a), inot(b)),      inot(ior(a, b))},
    {ior(inot(a), inot(b)),       inot(iand(a, b))},
    {iand(iand(a, K), L),         iand(a, iand(K, L))},
    {ior(ior(a, K), L),           ior(a, ior(K, L))},
    {ixor(ixor(a, K), L),         ixor(a, ixor(K, L))},
    {ior(once(iand(a, b)), once(iand(a, c))), iand(a, ior(b, c))},
};
// clang-format on

}  // namespace
}  // namespace pattern

constexpr RuleGroup select_rules{"logic-algebra", early, pattern::selects};
constexpr RuleGroup logic_rules{"logic-algebra", early, pattern::logic};

}  // namespace genslc::passes
