// Rewrite rules for float arithmetic, for the transcendental functions and for clamps.

#include "passes/algebraic/groups.h"

namespace genslc::passes {
namespace pattern {
namespace {

// clang-format off
constexpr Rule arithmetic[] = {
    {fneg(fneg(a)),           a},
    {fabs(fneg(a)),           fabs(a)},
    {fabs(fabs(a)),           fabs(a)},
    {fabs(non_negative(a)),   a,       if_finite},
    {fadd(a, -0.0),           a},
    {fadd(a, 0.0),            a,       if_finite},
    {fmul(a, 1.0),            a},
    {fmul(a, -1.0),           fneg(a)},
    {fmul(a, 0.0),            0.0,     if_finite},
    {fmul(a, -0.0),           0.0,     if_finite},
    {fmul(fneg(a), K),        fmul(a, fneg(K))},
    {fmul(fneg(a), fneg(a)),  fmul(a, a)},
    {fmul(fabs(a), fabs(a)),  fmul(a, a)},
    {fmul(fsign(a), fabs(a)), a,       if_finite},
    {fmul(fsign(a), a),       fabs(a), if_finite},
    {fadd(fneg(a), fneg(b)),  fneg(fadd(a, b)), if_finite},
    // fuse_multiply_add forms it again.
    {ffma(a, b, c),           fadd(fmul(a, b), c), over_reals},

    // Reassociation moves constants outwards until they meet and can be folded.
    {fmul(fmul(a, K), L),                        fmul(a, fmul(K, L)),                over_reals},
    {fmul(fneg(fmul(a, K)), L),                  fmul(a, fneg(fmul(K, L))),          over_reals},
    {fadd(fadd(a, K), L),                        fadd(a, fadd(K, L)),                over_reals},
    {fsub(L, fadd(a, K)),                        fsub(fsub(L, K), a),                over_reals},
    {fmul(once(fadd(once(fmul(a, K)), L)), M),   fadd(fmul(a, fmul(K, M)), fmul(L, M)), over_reals},
    {fadd(once(fmul(once(fadd(a, K)), L)), M),   fadd(fmul(a, L), fadd(fmul(K, L), M)), over_reals},
    {fadd(once(fmul(a, K)), once(fmul(a, L))),   fmul(a, fadd(K, L)),                over_reals},
    {fadd(once(fmul(a, K)), a),                  fmul(a, fadd(K, 1.0)),              over_reals},
    {fsub(fadd(a, b), b),                        a,                                  over_reals},
    {fadd(fsub(a, b), b),                        a,                                  over_reals},

    {flrp(a, b, 0.0),        a,                  if_finite},
    {flrp(a, b, 1.0),        b,                  if_finite},
    {flrp(a, a, t),          a,                  over_reals},
    {flrp(0.0, b, t),        fmul(b, t),         if_finite},
    {flrp(a, b, b2f(c)),     select(c, b, a),    if_finite},
    {flrp(a, b, fsub(1.0, t)),         flrp(b, a, t),          over_reals},
    {flrp(a, once(fadd(a, b)), t),     fadd(a, fmul(b, t)),    over_reals},
    {fadd(once(fmul(once(fsub(b, a)), t)), a),                 flrp(a, b, t), over_reals},
    {fadd(once(fmul(a, fsub(1.0, t))), once(fmul(b, t))),      flrp(a, b, t), over_reals},

    {ffloor(integral(a)),      a},
    {fceil(integral(a)),       a},
    {ftrunc(integral(a)),      a},
    {fround_even(integral(a)), a},
    {ffract(integral(a)),      0.0,       if_finite},
    {ffract(ffract(a)),        ffract(a)},
    {fsub(a, ffloor(a)),       ffract(a), over_reals},
    {fsub(a, ffract(a)),       ffloor(a), over_reals},
    {fmod(a, 1.0),             ffract(a), over_reals},
    {f2i(ftrunc(a)),           f2i(a)},
    {f2u(ftrunc(a)),           f2u(a)},
    {f2u(ffloor(a)),           f2u(a)},
    {f2i(ffloor(non_negative(a))), f2i(a)},
    {f2i(fadd(u2f(word(a)), bits32(K))),    a,      exact, feq(K, 0.5)},  // A pixel's centre.
    {f2u(fadd(u2f(word(a)), bits32(K))),    a,      exact, feq(K, 0.5)},
    {ffloor(fadd(u2f(word(a)), bits32(K))), u2f(a), exact, feq(K, 0.5)},
    {i2f(b2i(a)),              b2f(a)},
    {u2f(b2i(a)),              b2f(a)},
    {f2i(b2f(a)),              b2i(a)},
    {f2u(b2f(a)),              b2i(a)},
};

constexpr Rule functions[] = {
    {frcp(frcp(a)),                  a,                    over_reals},
    {frcp(fneg(a)),                  fneg(frcp(a))},
    {frcp(fsqrt(a)),                 frsq(a),              over_reals},
    {frcp(frsq(a)),                  fsqrt(a),             over_reals},
    {frcp(once(fexp2(a))),           fexp2(fneg(a)),       over_reals},
    {frcp(once(fpow(a, b))),         fpow(a, fneg(b)),     over_reals},
    {fsqrt(fmul(a, a)),              fabs(a),              over_reals},
    {fmul(fsqrt(a), fsqrt(a)),       a,                    over_reals},
    {fexp2(flog2(a)),                a,                    over_reals},
    {flog2(fexp2(a)),                a,                    over_reals},
    {fexp2(once(fmul(once(flog2(a)), b))),      fpow(a, b),        over_reals},
    {fmul(once(fexp2(a)), once(fexp2(b))),      fexp2(fadd(a, b)), over_reals},
    {flog2(once(fsqrt(a))),          fmul(flog2(a), 0.5),  over_reals},
    {flog2(once(frcp(a))),           fneg(flog2(a)),       over_reals},
    {flog2(once(fpow(a, b))),        fmul(flog2(a), b),    over_reals},
    {fpow(a, 0.0),                   1.0,                  over_reals},
    {fpow(a, 1.0),                   a,                    over_reals},
    {fpow(a, 2.0),                   fmul(a, a),           over_reals},
    {fpow(a, 3.0),                   fmul(fmul(a, a), a),  over_reals},
    {fpow(a, 4.0),                   fmul(fmul(a, a), fmul(a, a)), over_reals},
    {fpow(a, 0.5),                   fsqrt(a),             over_reals},
    {fpow(a, -0.5),                  frsq(a),              over_reals},
    {fpow(a, -1.0),                  frcp(a),              over_reals},
    {fpow(2.0, a),                   fexp2(a),             over_reals},
    {fcos(fneg(a)),                  fcos(a)},
    {fcos(fabs(a)),                  fcos(a)},
};

// A clamp that could be there to remove a NaN is kept.
constexpr Rule clamps[] = {
    {fmin(a, a),                               a},
    {fmax(a, a),                               a},
    {fmin(fmax(a, 0.0), 1.0),                  fsat(a),                if_finite},
    {fmax(fmin(a, 1.0), 0.0),                  fsat(a),                if_finite},
    {fmin(non_negative(a), 1.0),               fsat(a),                if_finite},
    {fmax(number(non_negative(a)), 0.0),       a,                      if_finite},
    {fmax(at_most_one(a), 0.0),                fsat(a),                if_finite},
    {fsat(number(non_negative(at_most_one(a)))), a,                    if_finite},
    {fsat(fmax(a, 0.0)),                       fsat(a),                if_finite},
    {fsat(fmin(a, 1.0)),                       fsat(a),                if_finite},
    {fmin(fmin(a, K), L),                      fmin(a, fmin(K, L)),    if_finite},
    {fmax(fmax(a, K), L),                      fmax(a, fmax(K, L)),    if_finite},
    {fmin(fmin(a, b), b),                      fmin(a, b),             if_finite},
    {fmax(fmax(a, b), b),                      fmax(a, b),             if_finite},
    {fmin(once(fmax(a, 0.0)), K),              fmin(fsat(a), K),       if_finite, fge(1.0, K)},
    {fmin(once(fmax(a, K)), 1.0),              fmax(fsat(a), K),       if_finite, iand(fge(K, 0.0), fge(1.0, K))},
    {fmax(a, fneg(a)),                         fabs(a),                if_finite},
    {fmin(a, fneg(a)),                         fneg(fabs(a)),          if_finite},
    {fmin(fneg(a), fneg(b)),                   fneg(fmax(a, b)),       if_finite},
    {fmax(fneg(a), fneg(b)),                   fneg(fmin(a, b)),       if_finite},
    {fsat(fsign(a)),                           b2f(flt(0.0, a)),       if_finite},
};
// clang-format on

}  // namespace
}  // namespace pattern

constexpr RuleGroup float_rules{"float-algebra", early, pattern::arithmetic};
constexpr RuleGroup function_rules{"float-algebra", early, pattern::functions};
constexpr RuleGroup clamp_rules{"float-algebra", early, pattern::clamps};

}  // namespace genslc::passes
