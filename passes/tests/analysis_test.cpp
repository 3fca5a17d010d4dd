#include <gtest/gtest.h>

#include <cmath>

#include "ir/builder.h"
#include "ir/tests/scalar_environment.h"
#include "ir/text.h"
#include "passes/analysis/divergence.h"
#include "passes/analysis/float_range.h"
#include "passes/analysis/integer_range.h"
#include "passes/tests/harness.h"

namespace genslc::passes {
namespace {

// A random expression over inputs of each type, with every value an output of the same number.
class RandomShader {
 public:
  explicit RandomShader(std::mt19937_64& random) : random_(random) {
    for (Type type : {Type::i32, Type::i32, Type::f32, Type::f32, Type::boolean}) {
      add(b_.emit(Op::load_input, type, {},
                  {static_cast<uint32_t>(shader.interface.inputs.size())}));
      shader.interface.inputs.push_back({"", type});
    }
    while (values.size() < 40) add_operation(static_cast<Op>(random() % op_count));
    for (uint32_t i = 0; i < values.size(); ++i)
      b_.emit(Op::store_output, Type::none, {values[i]}, {i});
    shader.code = b_.finish();
  }

  Shader shader;
  std::vector<Value> values;

 private:
  void add(Value value) { values.push_back(value); }

  Value pick(Type type) {
    if (random_() % 4 == 0) return b_.constant(type, interesting_bits(type, random_));
    for (size_t i = values.size() - 1;; i = (i + values.size() - 1) % values.size()) {
      if (b_.type_of(values[i]) == type && random_() % 2 == 0) return values[i];
    }
  }

  void add_operation(Op op) {
    if (info(op).evaluate == nullptr ||
        is_one_of(op, Op::bitcast, Op::make_double, Op::double_low, Op::double_high))
      return;
    const Type any = op == Op::select && random_() % 2 == 0 ? Type::f32 : Type::i32;
    const auto type_for = [&](char letter) {
      const char kind = static_cast<char>(std::tolower(letter));
      return kind == 'f' ? Type::f32 : kind == 'i' ? Type::i32 : kind == 'b' ? Type::boolean : any;
    };
    std::vector<Value> operands;
    for (char letter : info(op).signature.substr(2)) operands.push_back(pick(type_for(letter)));
    add(b_.emit(op, type_for(info(op).signature[0]), operands));
  }

  std::mt19937_64& random_;
  Builder b_;
};

TEST(Ranges, HoldForEveryValueOfRandomExpressions) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 1500; ++round) {
    const RandomShader generated(random);
    const Shader& shader = generated.shader;
    std::vector<std::vector<uint64_t>> inputs(16);
    for (auto& invocation : inputs) {
      for (const Varying& input : shader.interface.inputs)
        invocation.push_back(interesting_bits(input.type, random));
    }
    ScalarEnvironment environment(inputs);
    interpret(shader, inputs.size(), environment);

    IntegerRanges integers(shader.code, {});
    FloatRanges floats(shader.code);
    for (const auto& [key, bits] : environment.outputs) {
      const Inst inst = shader.code[generated.values[key.second]];
      bool holds = true;
      if (inst.type().is_int()) {
        const IntegerRange range = integers[inst];
        const int64_t value = to_signed(bits, inst.type());
        holds = value >= range.low && value <= range.high && (bits & range.zeros) == 0 &&
                (~bits & range.ones) == 0 && bits >= range.unsigned_low(inst.type()) &&
                bits <= range.unsigned_high(inst.type());
      } else if (inst.type().is_float()) {
        const FloatRange range = floats[inst];
        const double value = to_double(bits, inst.type());
        holds = std::isnan(value) ? range.may_be_nan
                                  : value >= range.low && value <= range.high &&
                                        (!range.integral || value == std::floor(value));
      }
      ASSERT_TRUE(holds) << "output " << key.second << " is " << std::hex << bits << " in\n"
                         << print(shader);
    }
  }
}

Value stored_value(const Shader& shader, uint32_t output) {
  for (Inst inst : shader.code) {
    if (inst.is(Op::store_output) && inst.index() == output) return inst.operand(0);
  }
  return Value::none;
}

std::pair<int64_t, int64_t> bounds_of(std::string_view text) {
  const Shader shader = parse(text);
  const IntegerRange range =
      IntegerRanges(shader.code, shader.interface.modes)[stored_value(shader, 0)];
  return {range.low, range.high};
}

using Bounds = std::pair<int64_t, int64_t>;

TEST(IntegerRanges, FollowClampsSignsAndInvocationIds) {
  EXPECT_EQ(bounds_of("%a = imin.i32 $x, 1\n$o = imax.i32 %a, -1"), Bounds(-1, 1));
  EXPECT_EQ(bounds_of("%a = imin.i32 $x, 5\n%b = imax.i32 %a, -9\n$o = iabs.i32 %b"), Bounds(0, 9));
  EXPECT_EQ(bounds_of("shader workgroup_size=[8, 4, 1]\n$o = load_system.i32 [10, 1]"),
            Bounds(0, 3));
}

TEST(IntegerRanges, KnowThatTheSmallestIntegerHasNoOpposite) {
  EXPECT_EQ(bounds_of("%a = imin.i32 $x, 0\n$o = iabs.i32 %a").first, INT32_MIN);
  EXPECT_EQ(bounds_of("%a = imin.i32 $x, 0\n$o = ineg.i32 %a").first, INT32_MIN);
}

constexpr std::string_view counting_loop = R"(
    input name="n" type=i32
    l: loop
      %i = param.i32 2
      %n = iand.i32 $n, 63
      %more = ilt.bool %i, 50
      t: if %more
        exit t
      else
        exit l %i
      end
      %found = ieq.bool %i, %n
      u: if %found
        exit l %i
      else
        exit u
      end
      %next = iadd.i32 %i, 3
      repeat %next
    end
    $o = result.i32)";

TEST(IntegerRanges, BoundALoopCounter) { EXPECT_EQ(bounds_of(counting_loop), Bounds(2, 52)); }

TEST(Divergence, FindsACounterUniformThoughInvocationsLeaveApart) {
  const Shader shader = parse(counting_loop);
  const Divergence divergence(shader);
  for (Inst inst : shader.code) {
    if (!inst.is(Op::param) && !inst.is(Op::result)) continue;
    EXPECT_EQ(divergence.is_uniform(inst), inst.is(Op::param));
  }
  EXPECT_FALSE(divergence.is_uniform(RegionId{0}));
  EXPECT_TRUE(divergence.is_uniform(RegionId{1}));
}

TEST(Divergence, FollowsParamsFromTurnToTurn) {
  const Shader shader = parse(R"(
    l: loop
      %first = param.i32 [0] 0
      %second = param.i32 [1] 0
      %third = param.i32 [2] 0
      %done = ieq.bool %first, 7
      %votes = ballot.i32 %done
      t: if %done
        exit l %votes
      else
        exit t
      end
      repeat %second, %third, $x:i32
    end
    $out = result.i32
  )");
  const Divergence divergence(shader);
  for (Inst inst : shader.code) {
    if (inst.type().is_none() || inst.is_literal()) continue;
    EXPECT_EQ(divergence.is_uniform(inst), inst.is(Op::ballot)) << info(inst.op()).name;
  }
  EXPECT_FALSE(divergence.is_uniform(RegionId{0}));
}

}  // namespace
}  // namespace genslc::passes
