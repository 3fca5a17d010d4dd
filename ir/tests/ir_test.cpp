#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "ir/builder.h"
#include "ir/tests/scalar_environment.h"
#include "ir/text.h"
#include "ir/validate.h"

namespace genslc::ir {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view everything = R"(shader stage=compute workgroup_size=[8, 4, 1]
input name="a \"b\"" type=f32x2 location=3 interpolation=flat  # 0
output name="out" type=i32  # 0
resource name="data" kind=storage_buffer binding=2 size=16 members=[{ name="m" type=f32x4 }]  # 0
local type=f32x3 length=5  # 0
%0 = load_input.f32 [0, 1]
%1 = exact fmul.f32 %0, -0.25
%2 = vec.f32x3 %1, 0x7f800000:f32, undef:f32
store_local [0] 4, %2
%3 = f2f.f16 %1
%4 = fadd.f16 %3, 1.5:f16
r0: loop
  %5 = param.i32 [0] -7
  %6 = ilt.bool %5, 3
  r1: if %6
    exit r1
  else
    exit r0 %5, true
  end
  %7 = atomic.i32 [0, umax] 0, 8, %5, _
  repeat %7
end
%8 = result.i32 [0]
store_output [0] %8
)";

TEST(Text, PrintsWhatItParsed) {
  const Shader shader = parse(everything);
  validate(shader);
  EXPECT_EQ(print(shader), everything);
}

TEST(Text, NamesTheLineOfAMistake) {
  try {
    parse("%a = fadd.f32 $x, 1.0\n%b = fadd.f32 %a, %c\n");
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "'%c' is not defined");
    EXPECT_EQ(error.location().line, 2U);
  }
}

void expect_invalid(std::string_view text, const char* fault) {
  EXPECT_THAT([&] { validate(parse(text)); }, ThrowsMessage<Error>(HasSubstr(fault))) << text;
}

TEST(Validate, RefusesWrongTypes) {
  expect_invalid("$o = fadd.f32 $x, 1", "wrong operand type");
  expect_invalid("$o = fadd.f32 $x", "wrong number of operands");
  expect_invalid("$o = ilt.bool $x:i32, 1:i64", "operands differ in type");
  expect_invalid("%v = vec.f32x2 $x, $y\n$o = extract.f32 [2] %v", "no such component");
  expect_invalid("$o = load.i32 [0] 0, 0", "no such resource");
}

TEST(Validate, RefusesBrokenStructure) {
  expect_invalid("r: block\n%a = fneg.f32 $x\nexit r\nend\n$o = fabs.f32 %a", "not visible");
  expect_invalid("r: block\nend", "the arm has no exit");
  expect_invalid("r: block\nexit r\n%a = fneg.f32 1.0\nend", "unreachable");
  expect_invalid("r: if $c\nexit r 1\nelse\nexit r 1.0\nend", "exits differ in type");
  expect_invalid("r: if $c\nb: block\nexit r\nend\nelse\nexit r\nend", "not in its if's arm");
  expect_invalid("r: block\nexit r", "no end");
}

class BuilderTest : public testing::Test {
 protected:
  Value input(uint32_t index, Type type = Type::f32) {
    return b.emit(Op::load_input, type, {}, {index});
  }
  Builder b;
};

TEST_F(BuilderTest, FoldsConstantsComponentByComponent) {
  const Value sum = b.fadd(b.vec({b.f32(1), b.f32(2)}), b.real(Type::f32.vector(2), 0.5));
  EXPECT_EQ(b[b.extract(sum, 1)].as_double(), 2.5);
}

TEST_F(BuilderTest, SharesEqualValuesInEitherOperandOrder) {
  const Value x = input(0);
  const Value y = input(1);
  EXPECT_EQ(b.fmul(x, y), b.fmul(y, x));
  EXPECT_NE(b.fdiv(x, y), b.fdiv(y, x));
}

TEST_F(BuilderTest, DoesNotShareAValueBeyondItsArm) {
  const Value x = input(0);
  b.begin_if(input(1, Type::boolean));
  const Value inside = b.fneg(x);
  b.end();
  EXPECT_NE(b.fneg(x), inside);
}

TEST_F(BuilderTest, NeedsNoResultForOneOuterValue) {
  const Value x = input(0);
  const RegionId region = b.begin_if(input(1, Type::boolean));
  b.exit(region, std::array{x, b.f32(1)});
  b.begin_else();
  b.exit(region, std::array{b.undef(Type::f32), b.f32(2)});
  const std::vector<Value> results = b.end();
  EXPECT_EQ(results[0], x);
  EXPECT_TRUE(b[results[1]].is(Op::result));
}

uint64_t evaluate32(Op op, Type result, Type operand, std::array<uint64_t, 3> bits) {
  return evaluate(op, result, bits, std::array{operand, operand, operand});
}

TEST(Evaluate, GivesTheHardwaresAnswersAtTheEdges) {
  constexpr uint64_t nan = 0x7FC00000;
  constexpr uint64_t one = 0x3F800000;
  constexpr uint64_t int_min = 0x80000000;
  EXPECT_EQ(evaluate32(Op::fmin, Type::f32, Type::f32, {nan, one}), one);
  EXPECT_EQ(evaluate32(Op::fsat, Type::f32, Type::f32, {nan}), 0U);
  EXPECT_EQ(evaluate32(Op::f2i, Type::i32, Type::f32, {nan}), 0U);
  EXPECT_EQ(evaluate32(Op::f2i, Type::i32, Type::f32, {from_double(1e20, Type::f32)}), int_min - 1);
  EXPECT_EQ(evaluate32(Op::ffract, Type::f32, Type::f32, {from_double(-1e-20, Type::f32)}),
            one - 1);
  EXPECT_EQ(evaluate32(Op::idiv, Type::i32, Type::i32, {int_min, 0xFFFFFFFF}), int_min);
  EXPECT_EQ(evaluate32(Op::imod, Type::i32, Type::i32, {uint32_t(-7), 3}), 2U);
  EXPECT_EQ(evaluate32(Op::ishl, Type::i32, Type::i32, {1, 33}), 2U);
  EXPECT_EQ(evaluate32(Op::ibitfield_extract, Type::i32, Type::i32, {0xF0, 4, 4}), 0xFFFFFFFFU);
}

TEST(Interpret, LetsEachInvocationLeaveALoopInItsOwnTime) {
  const Shader shader = parse(R"(
    l: loop
      %i = param.i32 [0] 0
      %sum = param.i32 [1] 0
      %done = ige.bool %i, $n
      t: if %done
        exit l %sum
      else
        exit t
      end
      %next = iadd.i32 %i, 1
      %more = iadd.i32 %sum, %next
      repeat %next, %more
    end
    $out = result.i32 [0])");
  ScalarEnvironment environment({{4}, {0}, {100}});
  interpret(shader, 3, environment);
  EXPECT_THAT(environment.outputs,
              testing::ElementsAre(testing::Pair(testing::_, 10), testing::Pair(testing::_, 0),
                                   testing::Pair(testing::_, 5050)));
}

TEST(Interpret, KeepsADiscardedPixelAsAHelper) {
  const Shader shader = parse(R"(
    %gone = flt.bool $x, 1.5
    terminate %gone
    %square = fmul.f32 $x, $x
    $out = ddx_fine.f32 %square)");
  const auto f = [](double x) { return from_double(x, Type::f32); };
  ScalarEnvironment environment({{f(1)}, {f(3)}, {f(2)}, {f(2)}});
  const Execution execution = interpret(shader, 4, environment);
  EXPECT_THAT(execution.discarded, testing::ElementsAre(true, false, false, false));
  EXPECT_EQ(environment.outputs.at({1, 0}), f(8));
}

TEST(Interpret, StopsAtItsStepLimit) {
  ScalarEnvironment environment({{0}, {0}});
  EXPECT_FALSE(interpret(parse("l: loop\nrepeat\nend"), 1, environment, 1000).finished);
}

}  // namespace
}  // namespace genslc::ir
