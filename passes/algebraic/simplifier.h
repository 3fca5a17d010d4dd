#pragma once

#include "ir/builder.h"
#include "passes/algebraic/rule.h"
#include "passes/analysis/float_range.h"
#include "passes/analysis/integer_range.h"
#include "passes/context.h"

namespace genslc::passes {

// A builder that applies the rules of some tiers to each instruction before emitting it. The
// operands have been simplified already, and a replacement is emitted in the same way, so one visit
// to each instruction is enough.
class Simplifier : public Builder {
 public:
  Simplifier(const Context& context, const Interface& interface, uint8_t tiers,
             uint32_t expected_size = 64);

  const Context& context() const { return context_; }
  IntegerRange integer_range(Value value) { return integer_ranges_[value]; }

  // `once` patterns need use counts, but a value's users have not been emitted yet. So the count is
  // an estimate that the caller supplies, and is one by default.
  void expect_uses(Value value, int count);
  int expected_uses(Value value) const {
    return to_index(value) < expected_uses_.size() ? std::max(expected_uses_[value], 1) : 1;
  }

 protected:
  Value simplify(Op op, Type type, std::span<const Value> operands, Immediates immediates) override;
  // Turns off the folding of comparisons and masks by range analysis.
  void ignore_ranges() { uses_ranges_ = false; }

 private:
  friend class Match;

  bool is_enabled(const RuleGroup& group) const;
  bool keeps_specials(Type type) const {
    return exact() || includes(float_controls().keeps_specials, type);
  }
  Value read_table(Type type, uint32_t resource, Inst offset);
  Value load_component(Inst vector, unsigned component);
  Value apply_rules(Op op, Type type, std::span<const Value> operands);
  Value fold_by_range(Op op, Type type, std::span<const Value> operands);
  bool meets(Inst inst, uint16_t requirements);

  const Context& context_;
  const Interface& interface_;
  uint8_t tiers_;
  bool uses_ranges_;
  unsigned depth_ = 0;
  PerValue<int> expected_uses_;
  IntegerRanges integer_ranges_;
  FloatRanges float_ranges_;
};

}  // namespace genslc::passes
