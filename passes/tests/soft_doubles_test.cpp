#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "ir/tests/scalar_environment.h"
#include "ir/text.h"
#include "passes/rewriter.h"
#include "passes/tests/harness.h"

namespace genslc::passes {
namespace {

// Inputs and outputs are the halves of doubles, and `%r` is the result.
Shader with_result(std::string_view body) {
  return parse(std::string(R"(
    %x = make_double.f64 $x_low:i32, $x_high:i32
    %y = make_double.f64 $y_low:i32, $y_high:i32
  )") + std::string(body) +
               R"(
    $low = double_low.i32 %r
    $high = double_high.i32 %r
  )");
}

double flushed(double x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0, x) : x; }

// Neighbours and near opposites find the faults in rounding and cancellation.
std::vector<std::array<double, 2>> operand_pairs() {
  const double edges[] = {0.0,
                          -0.0,
                          1,
                          -1,
                          0x1p-1022,
                          0x1.fffffffffffffp1023,
                          INFINITY,
                          -INFINITY,
                          NAN,
                          0x1p31,
                          -0x1p31,
                          0x1p32,
                          0x1.000001p0,
                          0x1.fffffep-127,
                          0x1.fffffdp-127,
                          0x1.fffffffffffffp-1};
  std::vector<std::array<double, 2>> pairs;
  for (const double x : edges)
    for (const double y : edges) pairs.push_back({x, y});
  std::mt19937_64 random(5);
  const auto any = [&](int spread) {
    const uint64_t bits = interesting_bits(Type::i64, random);
    return std::ldexp(std::bit_cast<double>((bits & 0x800FFFFFFFFFFFFF) | uint64_t{1023} << 52),
                      int(random() % (2 * spread)) - spread);
  };
  for (int i = 0; i < 3000; ++i) {
    const double x = any(i % 4 == 0 ? 1000 : 40);
    pairs.push_back({x, i % 3 == 0 ? -x * (1 + any(30) * 0x1p-32) : any(i % 4 == 0 ? 1000 : 40)});
  }
  return pairs;
}

void expect_like_host(std::string_view body, double (*host)(double, double)) {
  Shader shader = with_result(body);
  Context context;
  context.features.remove(Op::make_double);
  ASSERT_TRUE(soften_doubles(shader, context));
  ASSERT_FALSE(contains(shader.code, [](Inst inst) { return inst.type().bits == 64; }));
  for (const auto [x, y] : operand_pairs()) {
    const auto a = std::bit_cast<uint64_t>(x), b = std::bit_cast<uint64_t>(y);
    ScalarEnvironment environment({{a & UINT32_MAX, a >> 32, b & UINT32_MAX, b >> 32}});
    interpret(shader, 1, environment);
    const uint64_t bits = environment.outputs[{0, 1}] << 32 | environment.outputs[{0, 0}];
    const double expected = flushed(host(x, y));
    ASSERT_TRUE(std::isnan(expected) ? std::isnan(std::bit_cast<double>(bits))
                                     : bits == std::bit_cast<uint64_t>(expected))
        << body << std::hexfloat << " of " << x << " and " << y << " gives "
        << std::bit_cast<double>(bits);
  }
}

TEST(SoftDoubles, AddAndMultiplyExactly) {
  expect_like_host("%r = exact fadd.f64 %x, %y", [](double x, double y) { return x + y; });
  expect_like_host("%r = exact fmul.f64 %x, %y", [](double x, double y) { return x * y; });
}

TEST(SoftDoubles, Compare) {
  expect_like_host("%c = flt.bool %x, %y\n%r = b2f.f64 %c",
                   [](double x, double y) -> double { return x < y; });
  expect_like_host("%c = fge.bool %x, %y\n%r = b2f.f64 %c",
                   [](double x, double y) -> double { return x >= y; });
  expect_like_host("%c = fne.bool %x, %y\n%r = b2f.f64 %c",
                   [](double x, double y) -> double { return x != y; });
}

TEST(SoftDoubles, Convert) {
  expect_like_host("%f = exact f2f.f32 %x\n%r = exact f2f.f64 %f", [](double x, double) -> double {
    const auto narrow = static_cast<float>(x);
    return std::fpclassify(narrow) == FP_SUBNORMAL ? std::copysign(0, x) : narrow;
  });
  expect_like_host("%i = f2i.i32 %x\n%r = i2f.f64 %i", [](double x, double) -> double {
    return std::isnan(x) ? 0 : static_cast<int32_t>(std::clamp<double>(x, INT32_MIN, INT32_MAX));
  });
  expect_like_host("%i = f2u.i32 %x\n%r = u2f.f64 %i", [](double x, double) -> double {
    return std::isnan(x) ? 0 : static_cast<uint32_t>(std::clamp<double>(x, 0, UINT32_MAX));
  });
}

}  // namespace
}  // namespace genslc::passes
