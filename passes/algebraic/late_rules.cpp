// The late rules choose the cheapest instructions. The lowering rules define the operations that a
// target may lack in terms of others.

#include <numbers>

#include "passes/algebraic/groups.h"

namespace genslc::passes {
namespace pattern {
namespace {

// clang-format off
constexpr Rule cheapest_forms[] = {
    // Negating a source is a free modifier, but negating a result that goes into a send costs a
    // move.
    {fneg(fneg(a)),                  a},
    {fneg(once(fmul(a, b))),         fmul(a, fneg(b))},
    {fneg(once(fadd(a, b))),         fadd(fneg(a), fneg(b)),    if_finite},
    {fneg(once(ffma(a, b, c))),      ffma(a, fneg(b), fneg(c)), if_finite},
    {fneg(once(fmax(a, b))),         fmin(fneg(a), fneg(b)),    if_finite},
    {fneg(once(fmin(a, b))),         fmax(fneg(a), fneg(b)),    if_finite},
    {fneg(once(frcp(a))),            frcp(fneg(a))},
    {fmul(b2f(c), a),                select(c, a, 0.0),         if_finite},

    {iand(once(ushr(bits32(a), K)), L), ubitfield_extract(a, K, bit_count(L)), exact,
     iand(ult(K, 32), is_power_of_two(iadd(L, 1)))},
};

constexpr Rule definitions[] = {
    {fdiv(a, b),    fmul(a, frcp(b)),                         over_reals},
    {fmod(a, b),    fsub(a, fmul(b, ffloor(fdiv(a, b)))),     over_reals},
    {frem(a, b),    fsub(a, fmul(b, ftrunc(fdiv(a, b)))),     over_reals},
    {flrp(a, b, t), fadd(fmul(a, fsub(1.0, t)), fmul(b, t)),  over_reals},
    {fexp(a),       fexp2(fmul(a, std::numbers::log2e)),      over_reals},
    {flog(a),       fmul(flog2(a), std::numbers::ln2),        over_reals},
    {ftan(a),       fdiv(fsin(a), fcos(a)),                   over_reals},
    {isign(a),      imax(imin(a, 1), -1)},
    {ifind_msb(bits32(a)), ufind_msb(ixor(a, ishr(a, 31)))},
};
// clang-format on

}  // namespace
}  // namespace pattern

constexpr RuleGroup late_rules{"late-algebra", late, pattern::cheapest_forms};
constexpr RuleGroup lowering_rules{"lowering", lowering, pattern::definitions};

}  // namespace genslc::passes
