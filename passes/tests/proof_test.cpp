#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "passes/tests/claim.h"

namespace genslc::passes {
namespace {

std::set<std::string> listed_as_unproved() {
  std::set<std::string> rules;
  std::ifstream file(GENSLC_UNPROVED_RULES);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with('#')) rules.insert(line);
  }
  return rules;
}

// Samples are tried even where Z3 decides, to check that its model of each operation agrees with
// the interpreter.
TEST(Rules, AreProvedOrElseTested) {
  std::array<unsigned, 3> proved{};
  unsigned partly_proved = 0;
  unsigned only_tested = 0;
  std::set<std::string> unproved;
  for (const RuleGroup* group : rule_groups()) {
    for (const Rule& rule : group->rules) {
      SCOPED_TRACE(to_string(rule));
      const std::vector<Claim> claims = claims_of(rule);
      EXPECT_FALSE(claims.empty());
      std::string undecided;
      size_t decided = 0;
      for (const Claim& claim : claims) {
        const Verdict proof = prove(claim);
        EXPECT_TRUE(proof != Verdict::fails) << claim.types;
        EXPECT_TRUE(try_samples(claim) == Verdict::holds) << claim.types;
        if (proof == Verdict::holds)
          ++decided;
        else
          undecided += fmt::format(" [{}]", claim.types);
      }
      ++(undecided.empty() ? proved[rule.exactness] : decided != 0 ? partly_proved : only_tested);
      if (!undecided.empty()) unproved.insert(to_string(rule) + undecided);
    }
  }
  const std::set<std::string> listed = listed_as_unproved();
  for (const std::string& rule : unproved)
    EXPECT_TRUE(listed.contains(rule)) << "not proved, and not listed: " << rule;
  for (const std::string& rule : listed)
    EXPECT_TRUE(unproved.contains(rule)) << "listed, but proved or gone: " << rule;
  fmt::print(
      "proved: {} exact, {} if finite, {} over the reals; {} at some sizes; {} only tested\n",
      proved[exact], proved[if_finite], proved[over_reals], partly_proved, only_tested);
}

void expect_refuted(const Rule& rule) {
  const std::vector<Claim> claims = claims_of(rule);
  EXPECT_TRUE(std::ranges::any_of(claims, [](const Claim& claim) {
    return prove(claim) == Verdict::fails;
  })) << to_string(rule);
  EXPECT_TRUE(std::ranges::any_of(claims, [](const Claim& claim) {
    return try_samples(claim) == Verdict::fails;
  })) << to_string(rule);
}

}  // namespace

namespace pattern {
namespace {

TEST(FalseRules, TheOppositeOfAnOrderingIsWrongForNan) {
  expect_refuted({feq(b2f(flt(a, b)), 0.0), fge(a, b)});
  expect_refuted({fne(b2f(flt(a, b)), 1.0), fge(a, b)});
  expect_refuted({feq(b2f(fge(a, b)), 0.0), flt(a, b)});
  expect_refuted({fne(b2f(fge(a, b)), 1.0), flt(a, b)});
}

TEST(FalseRules, UndoingAFloatMaximumIsNotExact) {
  expect_refuted({fge(a, fmax(b, a)), fge(a, b)});
  expect_refuted({fge(fmin(a, b), a), fge(b, a)});
}

TEST(FalseRules, AShiftBySixteenIsAWordOnlyInADword) {
  expect_refuted({ishr(a, 16), extract_i16(a, 1)});
}

TEST(FalseRules, RegroupingProductsHoldsOnlyOverTheReals) {
  expect_refuted({fmul(fmul(a, K), L), fmul(a, fmul(K, L)), if_finite});
  expect_refuted({fadd(fmul(a, b), c), fmul(a, fadd(b, c)), over_reals});
}

}  // namespace
}  // namespace pattern
}  // namespace genslc::passes
