#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "ir/code.h"

namespace genslc::passes {

using namespace ir;

// Liveness and use counts, for dead code elimination. Only uses by live instructions count. A
// region is live if something in it is, if one of its results is, or if it exits a region that is.
// A loop that reads memory is live too, since it may be waiting for another invocation.
class Uses {
 public:
  explicit Uses(const Code& code);

  bool is_live(Value value) const { return entries_[value].live; }
  uint32_t count(Value value) const { return entries_[value].count; }
  // The innermost region around an instruction. A region's own markers are outside it.
  RegionId region_of(Value value) const { return entries_[value].region; }
  // The `else` or `end` that closes an instruction's arm, or the end of the code.
  Value end_of_arm(Value value) const {
    if (region_of(value) == RegionId::none) return code_.end_value();
    const Region& region = code_[region_of(value)];
    return value < region.otherwise ? std::min(region.otherwise, region.end) : region.end;
  }
  // The exits from a region, from the last to the first.
  std::span<const Value> exits(RegionId region) const {
    return std::span(exits_).subspan(first_exit_[region], code_[region].exit_count);
  }

 private:
  struct Entry {
    uint32_t count : 31 = 0;
    bool live : 1 = false;
    RegionId region = RegionId::none;
  };

  void find_regions_and_effects();
  void mark(Value value);
  void use(Value value);
  void use_carried_values(Inst exit);
  void look_ahead(Inst result);
  void propagate(Inst inst);

  const Code& code_;
  PerValue<Entry> entries_;
  PerRegion<uint32_t> first_exit_;
  std::vector<Value> exits_;
  // One backward pass reaches most values after their users. The others go on a worklist.
  Value swept_from_;
  std::vector<Value> pending_;
};

// Calls visit(Inst) on each param that follows a `loop`, or each result that follows an `end`.
void for_each_merge(const Code& code, Value marker, auto&& visit) {
  for (Value value = next(marker); value < code.end_value(); value = next(value)) {
    const Inst inst = code[value];
    if (inst.is(Op::param) || inst.is(Op::result)) {
      visit(inst);
    } else if (!inst.is_literal()) {
      return;
    }
  }
}

// The first instruction after a marker that is not a param, result or literal.
inline Inst first_after(const Code& code, Value marker) {
  Inst inst = code[next(marker)];
  while (inst.is_literal() || inst.is(Op::param) || inst.is(Op::result)) inst = code[next(inst)];
  return inst;
}

// The exit or repeat before an `else` or `end`. If control never gets there, it is the `end` of an
// inner region.
inline Inst last_before(const Code& code, Value marker) {
  Inst inst = code[previous(marker)];
  while (inst.is_literal()) inst = code[previous(inst)];
  return inst;
}

inline bool begins_region(Inst inst) {
  return inst.is(Op::if_) || inst.is(Op::loop) || inst.is(Op::block);
}

inline bool is_exit_from(Inst inst, RegionId region) {
  return inst.is(Op::exit) && inst.region() == region;
}

inline bool has_region(const Code& code, Op kind) {
  for (uint32_t i = 0; i < code.region_count(); ++i) {
    if (code[RegionId{i}].kind == kind) return true;
  }
  return false;
}

}  // namespace genslc::passes
