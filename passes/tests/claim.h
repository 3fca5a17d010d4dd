// A claim is an algebraic rule instantiated with one choice of types, as IR that both Z3 and the
// interpreter can evaluate.

#pragma once

#include <vector>

#include "ir/shader.h"
#include "passes/algebraic/rule.h"

namespace genslc::passes {

// The shader's inputs are the variables' components. Output 0 is the rule's guard and its
// variables' requirements together; after it, the two sides' components alternate.
struct Claim {
  Shader shader;
  Exactness exactness;
  std::string types;
};

// Returns a claim for each way in which the left-hand side can be typed: floats of 16, 32 and 64
// bits, and integers of 8 to 64. Rules over the reals do not depend on the size, and take the
// widest.
std::vector<Claim> claims_of(const Rule& rule);

enum class Verdict : uint8_t { holds, fails, unknown };

Verdict prove(const Claim& claim);
// Tests the claim on boundary and random values. Returns `unknown` if none of them met the guard.
Verdict try_samples(const Claim& claim);

}  // namespace genslc::passes
