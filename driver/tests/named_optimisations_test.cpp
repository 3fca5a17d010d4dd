// Compiles each published form of the named optimisations from GLSL, and checks the emitted code
// with the optimisation on and off.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "driver/tests/compile_glsl.h"

namespace genslc::driver {
namespace {

// a, b and c have the given type; x and y are floats. The body sets the float `o`.
Object compile_body(std::string_view type, std::string_view body, const char* disabled = nullptr) {
  PipelineOptions options;
  if (disabled != nullptr) options.disabled = {disabled};
  return compile_glsl("test.vert",
                      fmt::format(R"(
      layout(location = 0) in {0} a; layout(location = 4) in {0} b; layout(location = 8) in {0} c;
      layout(location = 12) in float x; layout(location = 13) in float y;
      layout(location = 0) out float o;
      void main() {{ {1}; }})",
                                  type, body),
                      options);
}

// Expects the pattern in the code only with the optimisation on if `when_on` is set, and otherwise
// only with it off.
void expect_switched(const char* name, std::string_view type, std::string_view body,
                     const std::string& pattern, bool when_on) {
  SCOPED_TRACE(fmt::format("{}: {}", type, body));
  EXPECT_EQ(count_lines(compile_body(type, body), pattern) != 0, when_on);
  EXPECT_EQ(count_lines(compile_body(type, body, name), pattern) != 0, !when_on);
}

const std::string min_or_max = R"(sel .*\((lt|ge)\))";

std::string choice(std::string_view condition) { return fmt::format("o = {} ? x : y", condition); }

TEST(MinmaxCompare, FoldsTwoComparisonsIntoOne) {
  for (const char* type : {"float", "int", "uint"}) {
    for (const char* junction : {"||", "&&"}) {
      for (const char* form :
           {"a < b {} a < c", "b < a {} c < a", "a >= b {} a >= c", "b >= a {} c >= a"}) {
        expect_switched("minmax-compare", type, choice(fmt::format(fmt::runtime(form), junction)),
                        min_or_max, true);
      }
    }
  }
}

TEST(MinmaxCompare, UndoesAMinimumOrMaximumOfTheOtherSide) {
  for (const char* type : {"float", "int", "uint"}) {
    for (const char* form :
         {"a < max(b, a)", "min(a, b) < a", "a >= min(b, a)", "max(a, b) >= a", "a < min(b, a)",
          "max(a, b) < a", "a >= max(b, a)", "min(a, b) >= a"}) {
      expect_switched("minmax-compare", type, choice(form), min_or_max, false);
    }
  }
}

TEST(MinmaxCompare, UndoesOneWithAConstantAgainstAConstant) {
  for (const char* type : {"int", "uint"}) {
    for (const char* form :
         {"7 < max(3, c)", "min(7, b) < 3", "3 >= min(7, c)", "max(3, b) >= 7", "3 < min(7, c)",
          "max(3, b) < 7", "7 >= max(3, c)", "min(7, b) >= 3"}) {
      expect_switched("minmax-compare", type, choice(form), min_or_max, false);
    }
  }
}

TEST(MinmaxCompare, LeavesPreciseAndInvariantFloats) {
  const std::string body = "bool t = a >= max(b, a); o = t ? x : y;";
  const std::string inputs =
      "layout(location = 0) in vec4 v; float a = v.x, b = v.y, x = v.z, y = v.w;";
  for (const char* qualifier : {"precise", "invariant"}) {
    const Object object = compile_glsl(
        "test.vert", fmt::format("{} layout(location = 0) {} out float o; void main() {{ {} }}",
                                 inputs, qualifier, body));
    EXPECT_EQ(count_lines(object, min_or_max), 1) << qualifier;
  }
}

TEST(MinmaxCompare, LetsALoopWithTwoExitsUnroll) {
  expect_switched("minmax-compare", "int",
                  "o = x; for (int i = 0; i < min(a, 4); ++i) { if (o > y) break; o = sin(o); }",
                  "while", false);
}

TEST(SetCompare, CostsWhatThePlainComparisonCosts) {
  for (const char* comparison : {"a == b", "a != b", "a < b", "a >= b"}) {
    const unsigned plain = cost_of(compile_body("float", choice(comparison))).instructions;
    for (const char* test : {"== 1.0", "!= 0.0", "== 0.0", "!= 1.0"}) {
      const std::string body = choice(fmt::format("float({}) {}", comparison, test));
      EXPECT_EQ(cost_of(compile_body("float", body)).instructions, plain) << body;
      EXPECT_GT(cost_of(compile_body("float", body, "set-compare")).instructions, plain) << body;
    }
  }
}

TEST(SetCompare, SeesThroughStep) {
  const Object plain = compile_body("float", choice("b >= a"));
  EXPECT_EQ(object_assembly(compile_body("float", choice("step(a, b) != 0.0"))),
            object_assembly(plain));
  EXPECT_GT(cost_of(compile_body("float", choice("step(a, b) != 0.0"), "set-compare")).instructions,
            cost_of(plain).instructions);
}

TEST(SetCompare, KeepsTheAnswerForNan) {
  const Object object = compile_body("float", choice("float(a < b) == 0.0"));
  EXPECT_EQ(count_lines(object, R"(cmp .*\(lt\))"), 1);
  EXPECT_EQ(count_lines(object, R"(\(ge\))"), 0);
}

TEST(InexactRules, KeepTestsForNanAndInfinity) {
  for (const char* test :
       {"a != a", "isnan(a)", "isinf(a)", "a * 0.0 != 0.0", "isnan(0.0 * a)", "a - a == 0.0",
        "!(a < 0.0 || a >= 0.0)", "abs(a) >= 0.0", "a + 1.0 == a"}) {
    EXPECT_GT(count_lines(compile_body("float", choice(test)), "sel "), 0) << test;
  }
}

int products_in(const Object& object) { return count_lines(object, "mul |mad "); }

TEST(NegateChains, SharesAProductWhateverItsSigns) {
  const std::pair<const char*, const char*> uses[] = {
      {"float", "o = max({0}, x) + sin({1})"}, {"vec3", "o = length(max({0}, x) + sin({1}))"}};
  for (const auto& [type, use] : uses) {
    const int shared =
        products_in(compile_body(type, fmt::format(fmt::runtime(use), "a * b", "a * b")));
    for (const char* product : {"(-a) * (-b)", "(-a) * b", "a * (-b)"}) {
      const std::string body = fmt::format(fmt::runtime(use), product, "a * b");
      EXPECT_EQ(products_in(compile_body(type, body)), shared) << body;
      EXPECT_GT(products_in(compile_body(type, body, "negate-chains")), shared) << body;
    }
  }
}

TEST(NegateChains, WorksOnWholeMatrices) {
  const auto body = [](std::string_view product) {
    return fmt::format("o = length(max(({})[0], x) + sin((a * b)[0]))", product);
  };
  const int shared = products_in(compile_body("mat2", body("a * b")));
  for (const char* product : {"(-a) * (-b)", "(-a) * b", "a * (-b)"}) {
    EXPECT_EQ(products_in(compile_body("mat2", body(product))), shared) << product;
    EXPECT_GT(products_in(compile_body("mat2", body(product), "negate-chains")), shared) << product;
  }
}

TEST(NegateChains, LeavesASignThatCostsNothing) {
  const unsigned plain = cost_of(compile_body("float", "o = a * b")).instructions;
  for (const char* body : {"o = (-a) * b", "o = (-a) * b + c", "o = clamp((-a) * b, 0.0, 1.0)",
                           "o = (-a * 2.0) * 3.0"}) {
    EXPECT_EQ(cost_of(compile_body("float", body)).instructions, plain) << body;
  }
}

// Matches a multiply by a word or byte into a general register. A multiply into the accumulator
// does not count: it is the first half of a high product, and always takes a word.
const std::string short_multiply = R"(mul \([^)]*\) +r[^\n]*:u?[wb]\b)";

TEST(Imul32x16, MultipliesByAFactorOfKnownRange) {
  for (const char* product :
       {"a * sign(a)", "a / 7", "a % 10", "a * clamp(b, -1, 1)", "a * 1000", "a * -32768",
        "a * 65535", "a * -(b & 0x7FF)", "a * abs(b >> 20)", "(b & 0xFFFF) * a", "a * (b >> 16)",
        "a * bitfieldExtract(b, 3, 9)", "a * (b > c ? 3 : b & 9)", "a * min(max(b, 0), 60000)"}) {
    expect_switched("imul32x16", "int", fmt::format("o = float({})", product), short_multiply,
                    true);
  }
}

TEST(Imul32x16, KnowsLoopCountersAndInvocationIds) {
  expect_switched("imul32x16", "int",
                  "int s = a; for (int i = 0; i < 1000; ++i) s = s * i + 1; o = float(s)",
                  short_multiply, true);
  const std::string compute =
      "layout(local_size_x = 64) in; layout(binding = 0) buffer B { uint n; }; void main() { n *= "
      "gl_LocalInvocationID.x; }";
  EXPECT_EQ(count_lines(compile_glsl("test.comp", compute), short_multiply), 1);
  EXPECT_EQ(
      count_lines(compile_glsl("test.comp", compute, {.disabled = {"imul32x16"}}), short_multiply),
      0);
}

TEST(Imul32x16, KeepsTheFullProductOfWiderFactors) {
  for (const char* product :
       {"a * b", "a * 65537", "a * clamp(b, -1, 40000)", "a * abs(min(b, 0))", "a * min(b, 5)"}) {
    EXPECT_EQ(
        count_lines(compile_body("int", fmt::format("o = float({})", product)), short_multiply), 0)
        << product;
  }
}

TEST(Imul32x16, KeepsASignOnTheWideFactor) {
  const Object object = compile_body("int", "o = float(-(a & 0x7FF) * (b & 0x7FF))");
  EXPECT_EQ(count_lines(object, R"(mul .* -r[^ ]*:d +r[^ ]*:uw)"), 1);
}

TEST(Extract, BecomesARegionOfTheConversion) {
  const auto expect_region = [](const char* type, const char* expression, const char* region) {
    const std::string body = fmt::format("o = float({})", expression);
    expect_switched("extract", type, body, fmt::format(R"(mov .*:f +r\d+\.{}\b)", region), true);
    EXPECT_EQ(cost_of(compile_body(type, body)).instructions,
              cost_of(compile_body(type, "o = float(a)")).instructions)
        << body;
  };
  for (const auto& [type, sign] : {std::pair("int", ""), std::pair("uint", "u")}) {
    const char* bytes[] = {"(a << 24) >> 24", "(a << 16) >> 24", "(a << 8) >> 24", "a >> 24"};
    for (int i = 0; i < 4; ++i)
      expect_region(type, bytes[i], fmt::format("{}<32;8,4>:{}b", i, sign).c_str());
    const char* words[] = {"(a << 16) >> 16", "a >> 16"};
    for (int i = 0; i < 2; ++i)
      expect_region(type, words[i], fmt::format("{}<16;8,2>:{}w", i, sign).c_str());
    const char* masked[] = {"a & 0xff", "(a >> 8) & 0xff", "(a >> 16) & 0xff"};
    for (int i = 0; i < 3; ++i)
      expect_region(type, masked[i], fmt::format("{}<32;8,4>:ub", i).c_str());
    expect_region(type, "a & 0xffff", "0<16;8,2>:uw");
  }
}

TEST(Extract, VanishesIntoAnAddAndIntoUnpacking) {
  expect_switched("extract", "int", "o = float(((a >> 8) & 0xff) + b)", "add .*:ub", true);
  expect_switched("extract", "uint", "o = length(unpackUnorm4x8(a))", "shr |and |bfe ", false);
}

}  // namespace
}  // namespace genslc::driver
