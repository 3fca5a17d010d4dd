// Marks as exact the instructions that inexact rules must not rewrite: everything that an
// `invariant` output depends on, and products that test for NaN.

#include <algorithm>
#include <utility>

#include "passes/analysis/uses.h"
#include "passes/passes.h"

namespace genslc::passes {

namespace {

bool is_zero(Inst inst) {
  if (inst.is(Op::vec)) inst = inst.operand(0);
  return inst.is_constant() && inst.as_double() == 0;
}

// Comparing `x * 0.0` is a way to ask whether x is finite.
bool mark_tests_for_nan(Code& code) {
  bool found = false;
  for (Inst inst : code) {
    if (!inst.has(compares_floats)) continue;
    for (Inst side : inst.operands<2>()) {
      if (!side.is(Op::fmul) || !(is_zero(side.operand(0)) || is_zero(side.operand(1)))) continue;
      code.make_exact(side);
      found = true;
    }
  }
  return found;
}

// Marks the backward slice of each invariant output. The slice follows operands, locals, and the
// branches that control either.
bool mark_invariants(Shader& shader) {
  if (std::ranges::none_of(shader.interface.outputs, &Varying::invariant)) return false;
  Code& code = shader.code;
  const Uses uses(code);
  PerValue<bool> seen(code.size());
  std::vector<Value> pending;
  const auto reach = [&](Value value) {
    if (!seen[value]) pending.push_back(value);
    seen[value] = true;
  };

  std::vector<std::vector<Value>> stores(shader.locals.size());
  for (Inst inst : code) {
    if (inst.is(Op::store_local)) stores[inst.index()].push_back(inst);
    if (writes_output(inst.op()) && shader.interface.outputs[inst.index()].invariant) reach(inst);
  }
  while (!pending.empty()) {
    const Inst inst = code[pending.back()];
    pending.pop_back();
    code.make_exact(inst);
    std::ranges::for_each(inst.operands(), reach);
    if (uses.region_of(inst) != RegionId::none) reach(code[uses.region_of(inst)].begin);
    if (inst.is(Op::load_local))
      std::ranges::for_each(std::exchange(stores[inst.index()], {}), reach);
    if (!begins_region(inst) && !inst.is(Op::result)) continue;
    std::ranges::for_each(uses.exits(inst.region()), reach);
    if (code[inst.region()].repeat != Value::none) reach(code[inst.region()].repeat);
  }
  return true;
}

}  // namespace

bool mark_exact(Shader& shader, const Context&) {
  const bool has_tests = mark_tests_for_nan(shader.code);
  return mark_invariants(shader) || has_tests;
}

}  // namespace genslc::passes
