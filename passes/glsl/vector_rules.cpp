// Rewrite rules on whole vectors and matrices. These identities can no longer be seen after
// scalarisation.

#include "passes/algebraic/groups.h"

namespace genslc::passes {
namespace pattern {
namespace {

// clang-format off
// Moves negations out of products. Equal products can then be shared, and the remaining negation
// becomes a source modifier.
constexpr Rule negate_chains[] = {
    {fmul(fneg(a), fneg(b)),          fmul(a, b)},
    {fmul(fneg(a), variable_only(b)), fneg(fmul(a, b))},
    {fdot(fneg(a), b),                fneg(fdot(a, b)),   if_finite},
    {matmul(fneg(vector(a)), b),      fneg(matmul(a, b)), if_finite},
    {matmul(a, fneg(vector(b))),      fneg(matmul(a, b)), if_finite},
};

constexpr Rule vectors[] = {
    {fneg(fneg(a)),                            a},
    {fmul(fmul(a, K), L),                      fmul(a, fmul(K, L)), over_reals},
    {fadd(fadd(a, K), L),                      fadd(a, fadd(K, L)), over_reals},
    {fnormalize(fnormalize(a)),                fnormalize(a),       over_reals},
    {fnormalize(fneg(a)),                      fneg(fnormalize(a))},
    {flength(fneg(a)),                         flength(a)},
    {flength(fabs(a)),                         flength(a)},
    {flength(fnormalize(a)),                   1.0,                 over_reals},
    {fdot(fnormalize(a), fnormalize(a)),       1.0,                 over_reals},
    {fmul(flength(a), flength(a)),             fdot(a, a),          over_reals},
    {fcross(fneg(a), b),                       fcross(b, a),        if_finite},
    {fcross(a, fneg(b)),                       fcross(b, a),        if_finite},
    {transpose(transpose(a)),                  a},
};

// With 4x4 matrices, two matrix-vector products take 32 multiplies, and the other order takes 80.
constexpr Rule matrix_chains[] = {
    {matmul(once(matmul(matrix(a), matrix(b))), vector(c)), matmul(a, matmul(b, c)), over_reals},
    {matmul(vector(c), once(matmul(matrix(a), matrix(b)))), matmul(matmul(c, a), b), over_reals},
};
// clang-format on

}  // namespace
}  // namespace pattern

constexpr RuleGroup negate_chain_rules{"negate-chains", whole, pattern::negate_chains};
constexpr RuleGroup vector_rules{"vector-algebra", whole, pattern::vectors};
constexpr RuleGroup matrix_chain_rules{"matrix-chains", whole, pattern::matrix_chains};

}  // namespace genslc::passes
