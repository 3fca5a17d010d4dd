#include "passes/tests/harness.h"

#include <gtest/gtest.h>

#include <cmath>

#include "ir/tests/scalar_environment.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

std::string canonical_text(Shader shader) {
  validate(shader);
  const Context context;
  // The second copy drops what the first left without users.
  for (int i = 0; i < 2; ++i) shader.code = Rewriter(shader, context, no_rules).run();
  return print(shader, TextStyle::brief);
}

// Small enough to serve as loop counts and indices.
uint64_t tame_bits(Type type, std::mt19937_64& random) {
  if (type.is_float()) return from_double(static_cast<double>(random() % 513) / 64 - 4, type);
  return random() % 4 & type.mask();
}

}  // namespace

bool simplify_pass(Shader& shader, const Context& context) {
  shader.code = Rewriter(shader, context, early | lowering).run();
  return true;
}

void expect_same_results(const Shader& before, const Shader& after, double tolerance) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<uint64_t> inputs;
    for (const Varying& input : before.interface.inputs)
      inputs.push_back(tame_bits(input.type, random));
    ScalarEnvironment expected({inputs});
    for (int i = 0; i < 64; ++i) expected.memory.push_back(static_cast<std::byte>(random() % 64));
    ScalarEnvironment actual = expected;
    ASSERT_EQ(interpret(before, 1, expected).discarded, interpret(after, 1, actual).discarded);
    ASSERT_EQ(expected.memory, actual.memory);
    ASSERT_EQ(expected.outputs.size(), actual.outputs.size());
    for (const auto& [key, bits] : expected.outputs) {
      const Type type = before.interface.outputs[key.second].type;
      ASSERT_TRUE(type.is_float() || bits == actual.outputs[key]);
      if (!type.is_float() || !std::isfinite(to_double(bits, type))) continue;
      const double wanted = to_double(bits, type);
      ASSERT_NEAR(wanted, to_double(actual.outputs[key], type),
                  tolerance * std::max(1.0, std::abs(wanted)));
    }
  }
}

void expect_rewrite(PassFunction pass, std::string_view before, std::string_view after,
                    const Context& context) {
  const Shader original = parse(before);
  validate(original);
  Shader rewritten = original;
  pass(rewritten, context);

  Shader declarations = rewritten;
  declarations.code = {};
  EXPECT_EQ(
      canonical_text(rewritten),
      canonical_text(after == before ? original : parse(print(declarations) + std::string(after))));
  expect_same_results(original, rewritten);
}

void expect_unchanged(PassFunction pass, std::string_view text) {
  expect_rewrite(pass, text, text);
}

}  // namespace genslc::passes
