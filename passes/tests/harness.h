#pragma once

#include <random>
#include <string_view>

#include "passes/passes.h"

namespace genslc::passes {

using PassFunction = bool (*)(Shader&, const Context&);

// The pass turns the first text into the second, but for dead code and names; both are valid, and
// both give the same results on seeded inputs. Declarations need stand only in the first.
void expect_rewrite(PassFunction pass, std::string_view before, std::string_view after,
                    const Context& context = {});
void expect_unchanged(PassFunction pass, std::string_view text);
// Floats may differ by this much, relative to 1 or to their size.
void expect_same_results(const Shader& before, const Shader& after, double tolerance = 1e-5);

bool simplify_pass(Shader& shader, const Context& context);

// Small numbers, edges of the type and random bits, in equal parts.
uint64_t interesting_bits(ir::Type type, std::mt19937_64& random);

}  // namespace genslc::passes
