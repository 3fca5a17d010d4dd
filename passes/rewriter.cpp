#include "passes/rewriter.h"

#include <algorithm>

namespace genslc::passes {

Rewriter::Rewriter(const Shader& shader, const Context& context, uint8_t tiers)
    : Simplifier(context, shader.interface, tiers, shader.code.size() + 32),
      shader_(shader),
      source_(shader.code),
      uses_(source_),
      map_(source_.size(), Value::none),
      target_(source_.region_count(), RegionId::none) {}

Code Rewriter::run() {
  copy_arm(Value{0});
  return finish();
}

Value Rewriter::map(Value old) {
  if (map_[old] == Value::none) {
    const Inst inst = source_[old];
    if (!inst.is_literal())
      throw Error::internal("a value is used before its definition", location());
    const Value literal = new_literal(inst);
    if (!type_of(literal).is_scalar()) return literal;  // A vec is not visible everywhere.
    map_[old] = literal;
  }
  return map_[old];
}

Value Rewriter::new_literal(Inst old) {
  return old.is_constant() ? constant(old.type(), old.bits()) : undef(new_type(old.type()));
}

Value Rewriter::copy(Inst inst) {
  operands_.clear();
  for (Value operand : inst.operands()) operands_.push_back(map(operand));
  return emit(inst.op(), inst.type(), operands_, inst.immediates());
}

void Rewriter::bind(Inst old, Value value) {
  map_[old] = value;
  if (value == Value::none || old.type().is_none()) return;
  // If an instruction simplifies to one of its operands, that operand inherits its uses.
  const bool forwards =
      std::ranges::any_of(old.operands(), [&](Value v) { return map_[v] == value; });
  expect_uses(value, static_cast<int>(uses_.count(old)) - (forwards ? 1 : 0));
}

RegionId Rewriter::copy_arm(Value first) {
  enter_arm();
  return copy_range(first, source_.end_value());
}

RegionId Rewriter::copy_range(Value first, Value stop) {
  for (Value at = first; at < stop && reachable(); at = next(at)) {
    const Inst inst = source_[at];
    if (!inst.has(structural)) {
      if (inst.is_literal() || !uses_.is_live(inst)) continue;
      before(inst);
      copy_instruction(inst);
      continue;
    }
    if (inst.is(Op::param) || inst.is(Op::result)) continue;
    if (inst.is(Op::else_) || inst.is(Op::end)) break;
    if (begins_region(inst)) at = source_[inst.region()].end;
    if (!uses_.is_live(inst)) continue;

    before(inst);
    set_location(inst.location());
    set_exact(false);
    if (inst.is(Op::exit) && target_[inst.region()] == RegionId::none) {
      const std::vector<Value> values = carried_values(inst);
      // The uses of the results replace the use by the exit.
      for (Value value : values) expect_uses(value, -1);
      bind_merges(source_[inst.region()].end, values);
      return inst.region();
    }
    if (begins_region(inst)) visit_region(inst);
    if (inst.is(Op::exit)) visit_exit(inst);
    if (inst.is(Op::repeat)) visit_repeat(inst);
  }
  return RegionId::none;
}

void Rewriter::copy_instruction(Inst inst) {
  set_location(inst.location());
  set_exact(inst.exact());
  bind(inst, visit(inst));
}

void Rewriter::visit_region(Inst begin) {
  if (begin.is(Op::if_)) return copy_if(begin);
  if (source_[begin.region()].repeat != Value::none) return copy_loop(begin, first_values(begin));
  bind_merges(begin, first_values(begin));
  copy_block(begin);
}

void Rewriter::visit_exit(Inst exit) { exit_with(exit.region(), carried_values(exit)); }

void Rewriter::visit_repeat(Inst old) { repeat(repeated_scalars(old)); }

std::vector<Value> Rewriter::repeated_scalars(Inst old) {
  std::vector<Value> scalars;
  for_each_merge(source_, source_[old.region()].begin, [&](Inst param) {
    if (uses_.is_live(param) && changes(param))
      append_scalars(scalars, map(old.operand(param.detail())));
  });
  for (uint32_t variable : variables_changed_in(old.region()))
    append_scalars(scalars, variables_[variable]);
  return scalars;
}

// If only one arm reaches the end of its `if`, that arm is moved out to follow the `if`.
void Rewriter::copy_if(Inst begin) {
  const RegionId id = begin.region();
  const Region& region = source_[id];
  Inst condition = (*this)[map(begin.operand(0))];
  std::array markers = {region.begin, region.otherwise};
  const bool swaps = condition.is(Op::inot);
  if (swaps) {
    condition = condition.operand(0);
    std::swap(markers[0], markers[1]);
  }
  if (condition.is_literal()) return inline_arm(id, markers[condition.bits() != 0 ? 0 : 1]);

  Value sole_survivor = Value::none;
  if (region.exit_count == 1) {
    sole_survivor = uses_.exits(id)[0] < region.otherwise ? region.begin : region.otherwise;
  }
  const std::span<const uint32_t> changed = variables_changed_in(id);
  std::vector<Value> on_entry;
  for (uint32_t variable : changed) on_entry.push_back(variables_[variable]);

  target_[id] = begin_if(condition);
  for (Value marker : markers) {
    if (marker == markers[1]) begin_else();
    if (marker != sole_survivor) copy_arm_knowing(begin.operand(0), marker == region.begin, marker);
    for (size_t i = 0; i < changed.size(); ++i) variables_[changed[i]] = on_entry[i];
  }
  if (sole_survivor == Value::none) return end_region(id);
  end();
  inline_arm(id, sole_survivor);
}

// Copies an arm with its own condition replaced by a constant.
void Rewriter::copy_arm_knowing(Inst condition, bool truth, Value marker) {
  for (; condition.is(Op::inot); condition = condition.operand(0)) truth = !truth;
  const Value outside = map_[condition];
  if (context().optimise) map_[condition] = boolean(truth);
  copy_arm(next(marker));
  map_[condition] = outside;
}

void Rewriter::copy_block(Inst begin) {
  const RegionId id = begin.region();
  const std::span<const Value> exits = uses_.exits(id);
  if (exits.empty() || (exits.size() == 1 && uses_.region_of(exits[0]) == id))
    return inline_arm(id, begin);
  target_[id] = begin_block();
  copy_arm(next(begin));
  end_region(id);
}

void Rewriter::inline_arm(RegionId region, Value marker) {
  target_[region] = RegionId::none;
  copy_arm(next(marker));
}

void Rewriter::copy_loop(Inst begin, std::span<const Value> first_values) {
  const RegionId id = begin.region();
  std::vector<Value> scalars;
  auto first = first_values.begin();
  for_each_merge(source_, begin, [&](Inst old) {
    if (!uses_.is_live(old)) return;
    if (changes(old))
      append_scalars(scalars, *first);
    else
      bind(old, *first);
    ++first;
  });
  for (uint32_t variable : variables_changed_in(id)) append_scalars(scalars, variables_[variable]);

  target_[id] = begin_loop();
  for (Value& scalar : scalars) scalar = param(scalar);
  auto take = [at = scalars.begin()]() mutable { return *at++; };
  for_each_merge(source_, begin, [&](Inst old) {
    if (uses_.is_live(old) && changes(old)) bind(old, join_scalars(new_type(old.type()), take));
  });
  for (uint32_t variable : variables_changed_in(id)) {
    variables_[variable] = join_scalars(type_of(variables_[variable]), take);
  }
  copy_arm(next(begin));
  end_region(id);
}

void Rewriter::end_region(RegionId old_region) {
  const std::vector<Value> scalars = end();
  if (!reachable()) return;
  auto take = [at = scalars.begin()]() mutable { return *at++; };
  for_each_merge(source_, source_[old_region].end, [&](Inst result) {
    if (uses_.is_live(result)) bind(result, join_scalars(new_type(result.type()), take));
  });
  for (uint32_t variable : variables_changed_in(old_region)) {
    variables_[variable] = join_scalars(type_of(variables_[variable]), take);
  }
}

std::vector<Value> Rewriter::carried_values(Inst jump) {
  const Region& region = source_[jump.region()];
  std::vector<Value> values;
  for_each_merge(source_, jump.is(Op::exit) ? region.end : region.begin, [&](Inst merge) {
    if (uses_.is_live(merge)) values.push_back(map(jump.operand(merge.detail())));
  });
  return values;
}

std::vector<Value> Rewriter::first_values(Inst loop) {
  std::vector<Value> values;
  for_each_merge(source_, loop, [&](Inst old) {
    if (uses_.is_live(old)) values.push_back(map(old.operand(0)));
  });
  return values;
}

std::vector<Value> Rewriter::result_values(RegionId old_region) {
  std::vector<Value> values;
  for_each_merge(source_, source_[old_region].end, [&](Inst result) {
    if (uses_.is_live(result)) values.push_back(map(result));
  });
  return values;
}

void Rewriter::bind_merges(Value marker, std::span<const Value> values) {
  for_each_merge(source_, marker, [&, at = values.begin()](Inst merge) mutable {
    if (uses_.is_live(merge)) bind(merge, *at++);
  });
}

void Rewriter::exit_with(RegionId old_region, std::span<const Value> values) {
  std::vector<Value> scalars;
  for (Value value : values) append_scalars(scalars, value);
  for (uint32_t variable : variables_changed_in(old_region))
    append_scalars(scalars, variables_[variable]);
  exit(target_[old_region], scalars);
}

bool Rewriter::changes(Inst old) const {
  const Inst again = source_[source_[old.region()].repeat].operand(old.detail());
  const Inst first = old.operand(0);
  return again.value() != old && again.value() != first && !again.is(Op::undef);
}

void Rewriter::append_scalars(std::vector<Value>& scalars, Value value) {
  const Type type = type_of(value);
  for (unsigned i = 0; i < type.components(); ++i) {
    scalars.push_back(extract(column(value, i / type.rows), i % type.rows));
  }
}

Value Rewriter::join_scalars(Type type, auto&& next_scalar) {
  std::array<Value, max_rows> columns;
  for (unsigned c = 0; c < type.columns; ++c) {
    std::array<Value, max_rows> rows;
    for (unsigned r = 0; r < type.rows; ++r) rows[r] = next_scalar();
    columns[c] = vec(std::span(rows).first(type.rows));
  }
  return matrix(std::span(columns).first(type.columns));
}

}  // namespace genslc::passes
