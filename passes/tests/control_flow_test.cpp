#include <gtest/gtest.h>

#include "passes/tests/harness.h"

namespace genslc::passes {
namespace {

TEST(ConstructSsa, CarriesALocalThroughBranchesAndLoops) {
  expect_rewrite(construct_ssa, R"(
    local type=i32
    store_local [0] 0, 0
    l: loop
      %i = load_local.i32 [0] 0
      %done = ige.bool %i, $n
      t: if %done
        exit l
      else
        %next = iadd.i32 %i, 1
        store_local [0] 0, %next
        exit t
      end
      repeat
    end
    $out = load_local.i32 [0] 0
  )",
                 R"(
    l: loop
      %i = param.i32 0
      %done = ige.bool %i, $n
      t: if %done
        exit l %i
      else
        exit t
      end
      %next = iadd.i32 %i, 1
      repeat %next
    end
    $out = result.i32
  )");
}

TEST(ConstructSsa, LeavesALocalWithAVariableIndex) {
  expect_unchanged(construct_ssa, R"(
    local type=f32 length=4
    store_local [0] 1, $x:f32
    $out = load_local.f32 [0] $i:i32
  )");
}

TEST(Rewriter, TakesTheArmThatAConstantPicks) {
  expect_rewrite(simplify_pass, R"(
    t: if false
      exit t 1.0
    else
      %y = fneg.f32 $x
      exit t %y
    end
    $out = result.f32
  )",
                 "$out = fneg.f32 $x");
}

TEST(DissolveBlocks, TurnsAnEarlyReturnIntoAnElse) {
  expect_rewrite(dissolve_blocks, R"(
    f: block
      t: if $c
        exit f 0.0
      else
        exit t
      end
      %y = fsqrt.f32 $x
      exit f %y
    end
    $out = result.f32
  )",
                 R"(
    t: if $c
      exit t 0.0
    else
      %y = fsqrt.f32 $x
      exit t %y
    end
    $out = result.f32
  )");
}

TEST(ConvertIfs, SelectsResultsAndPredicatesDiscards) {
  expect_rewrite(convert_ifs, R"(
    t: if $c
      %y = fmul.f32 $x, 3.0
      exit t %y
    else
      terminate $d
      exit t $x:f32
    end
    $out = result.f32
  )",
                 R"(
    %y = fmul.f32 $x, 3.0
    %other = inot.bool $c
    %dies = iand.bool %other, $d
    terminate %dies
    $out = select.f32 $c, %y, $x
  )");
}

TEST(ConvertIfs, KeepsABranchAroundAStore) {
  expect_unchanged(convert_ifs, R"(
    resource kind=storage_buffer
    t: if $c
      store [0] 0, 0, 7
      exit t
    else
      exit t
    end
  )");
}

TEST(MergeIfs, JoinsIfsOnOneCondition) {
  expect_rewrite(merge_ifs, R"(
    %c = $c:bool
    a: if %c
      %y = fsin.f32 $x
      exit a %y
    else
      exit a 0.5
    end
    %first = result.f32
    b: if %c
      %z = fcos.f32 %first
      exit b %z
    else
      exit b %first
    end
    $out = result.f32
  )",
                 R"(
    a: if $c
      %y = fsin.f32 $x
      %z = fcos.f32 %y
      exit a %z
    else
      exit a 0.5
    end
    $out = result.f32
  )");
}

constexpr std::string_view doubling_loop = R"(
    %x = $x
    l: loop
      %i = param.i32 [0] 1
      %p = param.f32 [1] %x
      %more = ilt.bool %i, LIMIT
      t: if %more
        exit t
      else
        exit l %p
      end
      %next = ishl.i32 %i, 1
      %square = fsin.f32 %p
      repeat %next, %square
    end
    $out = result.f32
)";

std::string loop_up_to(std::string_view limit) {
  std::string text(doubling_loop);
  return text.replace(text.find("LIMIT"), 5, limit);
}

TEST(UnrollLoops, CountsAnyCounterThatFolds) {
  expect_rewrite(unroll_loops, loop_up_to("4"), "%a = fsin.f32 $x\n$out = fsin.f32 %a");
}

TEST(UnrollLoops, KeepsALoopWithAnUnknownLimit) {
  expect_unchanged(unroll_loops, loop_up_to("$n"));
}

TEST(RotateLoops, TestsTheNextCounterAtTheEnd) {
  expect_rewrite(rotate_loops, loop_up_to("100"), R"(
    %x = $x
    l: loop
      %i = param.i32 [0] 1
      %p = param.f32 [1] %x
      %next = ishl.i32 %i, 1
      %square = fsin.f32 %p
      %more = ilt.bool %next, 100
      t: if %more
        exit t
      else
        exit l %square
      end
      repeat %next, %square
    end
    $out = result.f32
  )");
}

TEST(RotateLoops, KeepsALoopThatMayNotRun) { expect_unchanged(rotate_loops, loop_up_to("$n")); }

TEST(FlattenExits, LeavesOneLoopAtATime) {
  expect_rewrite(flatten_exits, R"(
    f: block
      l: loop
        %i = param.i32 0
        %found = ieq.bool %i, $key
        a: if %found
          exit f %i
        else
          exit a
        end
        %last = ige.bool %i, 2
        b: if %last
          exit l
        else
          exit b
        end
        %next = iadd.i32 %i, 1
        repeat %next
      end
      exit f -1
    end
    $out = result.i32
  )",
                 R"(
    f: block
      l: loop
        %i = param.i32 0
        %found = ieq.bool %i, $key
        a: if %found
          exit l true, %i
        else
          exit a
        end
        %last = ige.bool %i, 2
        b: if %last
          exit l false, undef:i32
        else
          exit b
        end
        %next = iadd.i32 %i, 1
        repeat %next
      end
      %leaving = result.bool [0]
      %value = result.i32 [1]
      c: if %leaving
        exit f %value
      else
        exit c
      end
      exit f -1
    end
    $out = result.i32
  )");
}

TEST(MoveCode, HoistsInvariantsAndSinksIntoTheArmThatUsesThem) {
  expect_rewrite(move_code, R"(
    %x = fabs.f32 $x
    %rare = fsqrt.f32 %x
    l: loop
      %p = param.f32 0.0
      %step = fadd.f32 %x, 1.0
      %q = fadd.f32 %p, %step
      %done = flt.bool 9.0, %q
      t: if %done
        exit l %q
      else
        exit t
      end
      repeat %q
    end
    %sum = result.f32
    u: if $c
      exit u %rare
    else
      exit u %sum
    end
    $out = result.f32
  )",
                 R"(
    %x = fabs.f32 $x
    %step = fadd.f32 %x, 1.0
    l: loop
      %p = param.f32 0.0
      %q = fadd.f32 %p, %step
      %done = flt.bool 9.0, %q
      t: if %done
        exit l %q
      else
        exit t
      end
      repeat %q
    end
    %sum = result.f32
    u: if $c
      %rare = fsqrt.f32 %x
      exit u %rare
    else
      exit u %sum
    end
    $out = result.f32
  )");
}

}  // namespace
}  // namespace genslc::passes
