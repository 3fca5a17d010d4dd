// The base of every pass. A pass copies the code through a Rewriter, and overrides only what it
// changes. The copy itself removes dead code, branches on constants, regions that nothing leaves
// early, and params that never change. It also splits vectors that cross a region's boundary into
// scalars.

#pragma once

#include "passes/algebraic/simplifier.h"
#include "passes/analysis/uses.h"

namespace genslc::passes {

class Rewriter : public Simplifier {
 public:
  Rewriter(const Shader& shader, const Context& context, uint8_t tiers);

  // Returns the rewritten code.
  Code run();

  const Uses& uses() const { return uses_; }
  // Returns the new value that stands for an old one.
  Value map(Value old);
  Value copy(Inst inst);

 protected:
  // Emits an instruction's replacement and returns its value.
  virtual Value visit(Inst inst) { return copy(inst); }
  virtual void visit_region(Inst begin);
  virtual void visit_exit(Inst exit);
  virtual void visit_repeat(Inst repeat);
  // Called before each live instruction and region.
  virtual void before(Inst) {}
  virtual void enter_arm() {}
  // A pass that changes the types of values overrides these.
  virtual Type new_type(Type old) const { return old; }
  virtual Value new_literal(Inst old);

  // Copies from `first` to the end of the arm. If the arm ends with an exit from a region that has
  // no target, that region is being inlined. Then this binds the region's results, emits no exit,
  // and returns the region.
  RegionId copy_arm(Value first);
  // Does the same, but stops before `stop` if that comes first.
  RegionId copy_range(Value first, Value stop);
  void copy_instruction(Inst inst);
  void copy_loop(Inst begin, std::span<const Value> first_values);
  void set_target(RegionId old_region, RegionId new_region) { target_[old_region] = new_region; }
  RegionId target(RegionId old_region) const { return target_[old_region]; }
  // Closes the innermost new region, which stands for the old one.
  void end_region(RegionId old_region);
  void bind(Inst old, Value value);
  // Returns none if the value has not been copied yet.
  Value mapped(Value old) const { return map_[old]; }

  // The new values that an exit gives to live results, or a repeat to live params.
  std::vector<Value> carried_values(Inst exit_or_repeat);
  std::vector<Value> first_values(Inst loop);
  std::vector<Value> repeated_scalars(Inst repeat);
  std::vector<Value> result_values(RegionId old_region);
  void bind_merges(Value marker, std::span<const Value> values);
  // Emits an exit that carries the values, split into scalars, followed by the variables.
  void exit_with(RegionId old_region, std::span<const Value> values);

  // Variables serve SSA construction: a pass assigns values to them as it copies. The variables
  // that change in a region become its params and results.
  virtual std::span<const uint32_t> variables_changed_in(RegionId) const { return {}; }
  std::vector<Value> variables_;

  const Shader& shader_;
  const Code& source_;

 private:
  void copy_if(Inst begin);
  void copy_arm_knowing(Inst condition, bool truth, Value marker);
  void copy_block(Inst begin);
  void inline_arm(RegionId region, Value marker);
  bool changes(Inst param) const;
  void append_scalars(std::vector<Value>& scalars, Value value);
  Value join_scalars(Type type, auto&& next_scalar);

  Uses uses_;
  PerValue<Value> map_;
  PerRegion<RegionId> target_;
  std::vector<Value> operands_;
};

// Runs a pass that looks at one instruction at a time: visit(Rewriter&, Inst) returns its value.
template <class Visit>
void rewrite(Shader& shader, const Context& context, uint8_t tiers, Visit visit) {
  struct Pass final : Rewriter {
    Pass(const Shader& s, const Context& c, uint8_t t, Visit& v) : Rewriter(s, c, t), function(v) {}
    Value visit(Inst inst) override { return function(*this, inst); }
    Visit& function;
  };
  shader.code = Pass(shader, context, tiers, visit).run();
}

inline bool contains(const Code& code, auto&& predicate) {
  for (Inst inst : code) {
    if (predicate(inst)) return true;
  }
  return false;
}

}  // namespace genslc::passes
