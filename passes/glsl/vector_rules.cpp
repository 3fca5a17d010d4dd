// The GLSL-level tier: identities that are lost once vectors and matrices are taken apart.

#include "passes/algebraic/groups.h"

namespace genslc::passes {
namespace pattern {
namespace {

// clang-format off
// Equal products can then be shared, and the sign that is left becomes a source modifier.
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

// Two products with a vector are a quarter of the work of a product of matrices and one with a vector.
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
