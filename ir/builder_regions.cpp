#include "ir/builder.h"

namespace genslc::ir {

RegionId Builder::begin_if(Value condition) { return begin_region(Op::if_, {&condition, 1}); }
RegionId Builder::begin_block() { return begin_region(Op::block, {}); }
RegionId Builder::begin_loop() { return begin_region(Op::loop, {}); }

void Builder::begin_else() {
  close_arm();
  append(Op::else_, Type::none);
  open_arm();
}

Value Builder::param(Value first) {
  return append(Op::param, type_of(first), {&first, 1},
                {to_index(code_.open_region()), open_regions_.back().param_count++});
}

void Builder::exit(RegionId region, std::span<const Value> values) {
  if (!reachable_) return;
  open_regions_[depth_of_[region]].exits.push_back(
      append(Op::exit, Type::none, values, {to_index(region)}));
  reachable_ = false;
}

void Builder::repeat(std::span<const Value> values) {
  if (!reachable_) return;
  append(Op::repeat, Type::none, values);
  reachable_ = false;
}

std::vector<Value> Builder::end() {
  const RegionId region = code_.open_region();
  if (code_[region].kind == Op::if_ && code_[region].otherwise == Value::none) begin_else();
  close_arm();
  const OpenRegion closed = std::move(open_regions_.back());
  open_regions_.pop_back();
  arm_ = closed.outer_arm;
  append(Op::end, Type::none);

  reachable_ = !closed.exits.empty();
  std::vector<Value> results(reachable_ ? code_[closed.exits[0]].operand_count() : 0);
  for (unsigned column = 0; column < results.size(); ++column) {
    results[column] = merge_column(region, closed.exits, column);
  }
  return results;
}

RegionId Builder::begin_region(Op kind, std::span<const Value> operands) {
  if (!reachable_) throw Error::internal("a region begins in unreachable code", location_);
  append(kind, Type::none, operands);
  depth_of_.push_back(open_regions_.size());
  open_regions_.push_back({arm_});
  open_arm();
  return code_.open_region();
}

void Builder::open_arm() {
  arm_ = arm_is_open_.size();
  arm_is_open_.push_back(1);
  reachable_ = true;
}

void Builder::close_arm() {
  exit(code_.open_region());
  arm_is_open_[arm_] = 0;
}

// Returns the value of one result column. It needs no `result` instruction if every exit that
// defines the column gives the same value from outside the region.
Value Builder::merge_column(RegionId region, std::span<const Value> exits, unsigned column) {
  const Inst first = code_[exits[0]].operand(column);
  Inst only = first;
  bool differs = false;
  for (Value exit : exits) {
    const Inst given = code_[exit].operand(column);
    if (only.is(Op::undef)) only = given;
    differs |= !given.is(Op::undef) && given.value() != only;
  }
  if (!differs && is_visible(only)) return only;
  return append(Op::result, first.type(), {}, {to_index(region), column});
}

}  // namespace genslc::ir
