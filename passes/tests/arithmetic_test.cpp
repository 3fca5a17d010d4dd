#include <fmt/core.h>
#include <gtest/gtest.h>

#include "ir/tests/scalar_environment.h"
#include "ir/text.h"
#include "passes/link/varyings.h"
#include "passes/rewriter.h"
#include "passes/tests/harness.h"

namespace genslc::passes {
namespace {

TEST(Simplify, RegroupsConstants) {
  expect_rewrite(simplify_pass, "%a = fmul.f32 $x, 2.0\n$out = fmul.f32 3.0, %a",
                 "$out = fmul.f32 $x, 6.0");
}

TEST(Simplify, LeavesExactValuesAlone) {
  expect_unchanged(simplify_pass, "%a = exact fmul.f32 $x, 2.0\n$out = fmul.f32 %a, 3.0");
  expect_unchanged(simplify_pass, "$out = exact fmul.f32 $x, 0.0");
}

TEST(Simplify, KeepsTheIdiomsThatTestForNanOrRound) {
  expect_unchanged(simplify_pass, "$out = fne.bool $x, $x");
  expect_unchanged(simplify_pass, "%a = flt.bool $x, $y\n$out = inot.bool %a");
  expect_unchanged(simplify_pass, "%a = fsqrt.f32 $x\n$out = fmax.f32 %a, 0.0");
  expect_unchanged(simplify_pass, "%a = fadd.f32 $x, 12582912.0\n$out = fadd.f32 %a, -12582912.0");
}

TEST(Simplify, DecidesByRange) {
  expect_rewrite(simplify_pass,
                 "%a = ushr.i32 $x, 28\n%b = iand.i32 %a, 15\n$out = imin.i32 %b, 20",
                 "$out = ushr.i32 $x, 28");
}

TEST(MarkExact, ProtectsWhatAnInvariantOutputDependsOn) {
  expect_rewrite(mark_exact, R"(
    output name="position" invariant=true
    $position = fmul.f32 $x, 2.0
    $other = fmul.f32 $x, 3.0
  )",
                 R"(
    $position = exact fmul.f32 $x, 2.0
    $other = fmul.f32 $x, 3.0
  )");
}

TEST(FuseMultiplyAdd, StartsASumOfProductsWithItsAddend) {
  expect_rewrite(fuse_multiply_add, R"(
    %p = fmul.f32 $a, $b
    %q = fmul.f32 $c, $d
    %s = fadd.f32 %p, %q
    $out = fadd.f32 %s, $e
  )",
                 R"(
    %s = ffma.f32 $a, $b, $e
    $out = ffma.f32 $c, $d, %s
  )");
}

TEST(FuseMultiplyAdd, KeepsAProductThatIsNeededAnyway) {
  expect_unchanged(fuse_multiply_add,
                   "%p = fmul.f32 $a, $b\n$sum = fadd.f32 %p, $c\n$product = %p");
}

TEST(Scalarise, MultipliesMatricesAsTheInterpreterDoes) {
  const Shader shader = parse(R"(
    %u = vec.f32x3 $a, $b, $c
    %v = vec.f32x3 $d, $e, $f
    %m = matrix.f32x3x2 %u, %v
    %t = transpose.f32x2x3 %m
    %square = matmul.f32x3x3 %m, %t
    %w = fcross.f32x3 %u, %v
    %n = fnormalize.f32x3 %u
    %left = matmul.f32x3 %w, %square
    %right = matmul.f32x3 %square, %n
    $dot = fdot.f32 %right, %v
    %sum = fadd.f32x3 %left, %right
    $length = flength.f32 %sum
  )");
  Shader scalar = shader;
  scalarise(scalar, {});
  EXPECT_FALSE(contains(scalar.code, [](Inst inst) { return inst.has(vector_algebra); }));
  expect_same_results(shader, scalar, 1e-3);
}

TEST(LowerFunctions, ApproximatesInverseTrigonometry) {
  const Shader shader = parse(R"(
    %unit = fmul.f32 $x, 0.25
    $a = fasin.f32 %unit
    $b = facos.f32 %unit
    $c = fatan.f32 $x
    %y = fadd.f32 $y, 0.001
    $d = fatan2.f32 %y, $x
    $e = ldexp.f32 $x, $n
    $f = frexp_significand.f32 $x
    $g = frexp_exponent.i32 $x
  )");
  Context context;
  for (Op op : {Op::fasin, Op::facos, Op::fatan, Op::fatan2, Op::ldexp, Op::frexp_significand,
                Op::frexp_exponent})
    context.features.remove(op);
  Shader lowered = shader;
  lower_functions(lowered, context);
  EXPECT_FALSE(contains(lowered.code, [&](Inst inst) { return !context.features.has(inst.op()); }));
  expect_same_results(shader, lowered, 2e-5);
}

TEST(LowerFunctions, DividesByAnyConstantWithoutDividing) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 400; ++round) {
    const auto divisor = static_cast<int32_t>(interesting_bits(Type::i32, random));
    if (divisor == 0) continue;
    const Shader shader = parse(fmt::format(R"(
      %x = ishr.i32 $x, {1}
      $a = idiv.i32 %x, {0}
      $b = udiv.i32 %x, {0}
      $c = imod.i32 %x, {0}
      $d = irem.i32 %x, {0}
      $e = umod.i32 %x, {0})",
                                            divisor, round % 3 * 9));
    Shader lowered = shader;
    lower_functions(lowered, {});
    ASSERT_FALSE(contains(lowered.code, [](Inst inst) { return is_integer_division(inst.op()); }));

    std::vector<std::vector<uint64_t>> inputs;
    for (int i = 0; i < 100; ++i) {
      const uint64_t bits = interesting_bits(Type::i32, random);
      inputs.push_back({(i % 2 == 0 ? bits : bits - bits % static_cast<uint32_t>(divisor) - 1) &
                        Type::i32.mask()});
    }
    ScalarEnvironment expected(inputs);
    ScalarEnvironment actual(inputs);
    interpret(shader, inputs.size(), expected);
    interpret(lowered, inputs.size(), actual);
    ASSERT_EQ(expected.outputs, actual.outputs) << divisor;
  }
}

TEST(ForwardMemory, ReusesAStoredValueUntilSomethingMayOverwriteIt) {
  expect_rewrite(forward_memory, R"(
    resource kind=storage_buffer
    %at = ishl.i32 $i, 2
    store [0] 0, 0, $x:i32
    $a = load.i32 [0] 0, 0
    store [0] 0, %at, 5
    $b = load.i32 [0] 0, 0
  )",
                 R"(
    %at = ishl.i32 $i, 2
    store [0] 0, 0, $x:i32
    $a = $x
    store [0] 0, %at, 5
    $b = load.i32 [0] 0, 0
  )");
}

TEST(ForwardMemory, DoesNotCarryAStoreIntoTheOtherArm) {
  expect_unchanged(forward_memory, R"(
    resource kind=storage_buffer
    t: if $c
      store [0] 0, 0, 5
      exit t 0
    else
      %x = load.i32 [0] 0, 0
      exit t %x
    end
    $out = result.i32
  )");
}

TEST(MergeMemory, JoinsNeighboursButNotAcrossAnOverlap) {
  expect_rewrite(merge_memory, R"(
    resource kind=storage_buffer
    %a = load.i32 [0] 0, 0
    %b = load.i32 [0] 0, 4
    store [0] 0, 12, %a
    store [0] 0, 8, %b
    $out = load.i32 [0] 0, 8
  )",
                 R"(
    %pair = load.i32x2 [0] 0, 0
    %a = extract.i32 [0] %pair
    %b = extract.i32 [1] %pair
    %swapped = vec.i32x2 %b, %a
    store [0] 0, 8, %swapped
    $out = load.i32 [0] 0, 8
  )");
}

TEST(LowerLocals, GivesTheSameResultsBySelectsAndInScratch) {
  for (int length : {4, 40}) {
    const Shader shader = parse(fmt::format(R"(
      local type=f32 length={}
      store_local [0] 0, 1.0
      store_local [0] 1, 2.0
      store_local [0] 2, 3.0
      store_local [0] 3, 4.0
      store_local [0] $i:i32, $x:f32
      $out = load_local.f32 [0] $k:i32)",
                                            length));
    Shader lowered = shader;
    lower_locals(lowered, {});
    EXPECT_FALSE(contains(lowered.code, [](Inst inst) { return inst.is(Op::load_local); }));
    EXPECT_EQ(lowered.interface.resources.size(), length == 4 ? 0U : 1U);
    expect_same_results(shader, lowered);
  }
}

TEST(LinkVaryings, DropsUnreadConstantAndRepeatedOutputs) {
  Shader vertex = parse(R"(
    shader stage=vertex
    %y = fsqrt.f32 $x
    $unread = fsin.f32 $x
    $constant = 2.0
    $first = %y
    $second = %y)");
  Shader fragment = parse("%a = fmul.f32 $first, $constant\n$color = fmax.f32 %a, $second");
  link_varyings(vertex, fragment, {}, false);
  simplify_pass(vertex, {});
  EXPECT_EQ(print(vertex, TextStyle::brief), "%0 = fsqrt.f32 $x\nstore_output [2] %0\n");
  EXPECT_EQ(print(fragment, TextStyle::brief),
            "%0 = fmul.f32 $first, 2.0\n%1 = fmax.f32 $first, %0\nstore_output [0] %1\n");
  EXPECT_EQ(vertex.interface.outputs[2].places[0], fragment.interface.inputs[0].places[0]);
}

}  // namespace
}  // namespace genslc::passes
