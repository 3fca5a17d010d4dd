#pragma once

#include <random>
#include <string_view>

#include "passes/passes.h"

namespace genslc::passes {

using PassFunction = bool (*)(Shader&, const Context&);

// Expects the pass to turn `before` into `after`, ignoring dead code and names. Both must be valid,
// and give the same results on seeded inputs. Only `before` needs the declarations.
void expect_rewrite(PassFunction pass, std::string_view before, std::string_view after,
                    const Context& context = {});
void expect_unchanged(PassFunction pass, std::string_view text);
// Floats may differ by `tolerance`, relative to 1 or to their size.
void expect_same_results(const Shader& before, const Shader& after, double tolerance = 1e-5);

bool simplify_pass(Shader& shader, const Context& context);

// Returns a small number, a boundary value of the type or random bits, each as often as the others.
uint64_t interesting_bits(ir::Type type, std::mt19937_64& random);

}  // namespace genslc::passes
