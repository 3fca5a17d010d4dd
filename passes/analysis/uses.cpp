#include "passes/analysis/uses.h"

namespace genslc::passes {

Uses::Uses(const Code& code)
    : code_(code),
      entries_(code.size()),
      first_exit_(code.region_count()),
      swept_from_(code.end_value()) {
  find_regions_and_effects();
  while (swept_from_ != Value{0}) {
    swept_from_ = previous(swept_from_);
    if (code_[swept_from_].is(Op::exit)) use_carried_values(code_[swept_from_]);
    if (entries_[swept_from_].live) propagate(code_[swept_from_]);
    while (!pending_.empty()) {
      const Inst inst = code_[pending_.back()];
      pending_.pop_back();
      propagate(inst);
    }
  }
}

void Uses::find_regions_and_effects() {
  uint32_t exit_count = 0;
  for (uint32_t i = 0; i < code_.region_count(); ++i) {
    exit_count += code_[RegionId{i}].exit_count;
    first_exit_[RegionId{i}] = exit_count;  // Counts down as the exits are found.
  }
  exits_.resize(exit_count);

  RegionId open = RegionId::none;
  std::vector<Value> open_loops;
  for (Inst inst : code_) {
    if (!inst.is_literal()) entries_[inst].region = open;
    if (!inst.has(has_effect | reads_memory) || inst.is(Op::load_local)) continue;
    if (!inst.has(has_effect)) {
      if (inst.is_marked(volatile_access)) mark(inst);
      if (!open_loops.empty()) mark(open_loops.back());
      continue;
    }
    if (!inst.has(structural)) mark(inst);
    if (inst.is(Op::loop)) open_loops.push_back(inst);
    if (inst.is(Op::loop) && code_[inst.region()].exit_count == 0) mark(inst);  // It may never end.
    if (inst.is(Op::end) && code_[open].kind == Op::loop) open_loops.pop_back();
    if (begins_region(inst)) open = inst.region();
    if (inst.is(Op::exit)) exits_[--first_exit_[inst.region()]] = inst;
    if (inst.is(Op::else_) || inst.is(Op::end)) entries_[inst].region = code_[open].parent;
    if (inst.is(Op::end)) open = code_[open].parent;
  }
}

inline void Uses::mark(Value value) {
  if (value >= swept_from_ && !entries_[value].live) pending_.push_back(value);
  entries_[value].live = true;
}

inline void Uses::use(Value value) {
  ++entries_[value].count;
  mark(value);
}

void Uses::use_carried_values(Inst exit) {
  if (exit.operand_count() == 0) return;
  for_each_merge(code_, code_[exit.region()].end, [&](Inst result) {
    if (is_live(result)) use(exit.operand(result.detail()));
  });
}

// A test at the top of a loop gives the loop's params as results, so the next values of those
// params are live too. Marking them before the backward pass enters the loop's body lets that pass
// handle them, which is faster than the worklist.
void Uses::look_ahead(Inst result) {
  const Region& loop = code_[result.region()];
  if (loop.repeat == Value::none) return;
  const Inst given = code_[exits(result.region()).back()].operand(result.detail());
  if (given.is(Op::param) && given.region() == result.region())
    mark(code_[loop.repeat].operand(given.detail()));
}

void Uses::propagate(Inst inst) {
  if (const RegionId around = region_of(inst); around != RegionId::none) mark(code_[around].begin);
  // A value that an exit or repeat carries is used only if its result or param is live.
  if (inst.is(Op::exit) || inst.is(Op::repeat)) return;
  for (Value operand : inst.operands()) use(operand);
  if (!inst.has(structural)) return;

  const Region& region = code_[inst.region()];
  if (inst.is(Op::param)) {
    if (region.repeat != Value::none) use(code_[region.repeat].operand(inst.detail()));
  } else if (inst.is(Op::result)) {
    mark(region.begin);
    look_ahead(inst);
    for (Value exit : exits(inst.region())) {
      if (exit < swept_from_) break;  // The backward pass will reach it.
      use(code_[exit].operand(inst.detail()));
    }
  } else {
    for (Value exit : exits(inst.region())) mark(exit);
    if (region.repeat != Value::none) mark(region.repeat);
  }
}

}  // namespace genslc::passes
