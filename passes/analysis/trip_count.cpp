#include "passes/analysis/trip_count.h"

#include <algorithm>

#include "passes/algebraic/simplifier.h"

namespace genslc::passes {
namespace {

// This bounds the work for each iteration. It is deep enough for `i * 2 + 1 < min(n, 8) && !done`.
constexpr unsigned deepest_expression = 5;

// Steps through a loop's iterations, and folds its tests for the known values of its params.
class LoopStepper final : public Simplifier {
 public:
  LoopStepper(const Shader& shader, RegionId loop, const Context& context)
      : Simplifier(context, shader.interface, early), source_(shader.code), loop_(source_[loop]) {
    ignore_ranges();
    for_each_merge(source_, loop_.begin, [&](Inst old) {
      if (old.operand(0).is_constant()) counters_.push_back({old, evaluate(old.operand(0), 0)});
    });
  }

  bool is_sure(LoopTest test, bool to_leave) {
    return (*this)[evaluate(source_[test.branch].operand(0), 0)].is_bits(
        test.leaves_if == to_leave ? 1 : 0);
  }

  // Returns false once no param has a known value.
  bool advance() {
    std::vector<Counter> advanced;
    for (const Counter& counter : counters_) {
      const Value value =
          evaluate(source_[loop_.repeat].operand(source_[counter.param].detail()), 0);
      if ((*this)[value].is_constant()) advanced.push_back({counter.param, value});
    }
    counters_ = std::move(advanced);
    return !counters_.empty();
  }

 private:
  struct Counter {
    Value param;
    Value value;
  };

  Value evaluate(Inst inst, unsigned depth) {
    if (inst.is_constant()) return constant(inst.type(), inst.bits());
    const auto counter = std::ranges::find(counters_, inst.value(), &Counter::param);
    if (counter != counters_.end()) return counter->value;
    if (info(inst.op()).evaluate == nullptr || depth == deepest_expression) {
      return emit(Op::load_input, inst.type(), {}, {to_index(inst)});  // An unknown value.
    }
    std::array<Value, 4> operands;
    for (unsigned i = 0; i < inst.operand_count(); ++i)
      operands[i] = evaluate(inst.operand(i), depth + 1);
    set_exact(inst.exact());
    return emit(inst.op(), inst.type(), std::span(operands).first(inst.operand_count()));
  }

  const Code& source_;
  const Region& loop_;
  std::vector<Counter> counters_;
};

// Rules that fire while counting trips change no code, so they are not reported.
Context unobserved(Context context) {
  context.observer = nullptr;
  return context;
}

bool leaves(const Code& code, Value arm_end, RegionId loop) {
  const Inst last = last_before(code, arm_end);
  return last.is(Op::exit) && last.region() <= loop;
}

}  // namespace

std::vector<LoopTest> loop_tests(const Code& code, RegionId loop) {
  std::vector<LoopTest> tests;
  for (Value at = next(code[loop].begin); at < code[loop].end; at = next(at)) {
    if (!begins_region(code[at])) continue;
    const Region& region = code[code[at].region()];
    if (region.kind == Op::if_ && leaves(code, region.otherwise, loop)) tests.push_back({at, true});
    if (region.kind == Op::if_ && leaves(code, region.end, loop)) tests.push_back({at, false});
    at = region.end;
  }
  return tests;
}

bool is_sure_to_enter(const Shader& shader, RegionId loop, LoopTest test, const Context& context) {
  return LoopStepper(shader, loop, unobserved(context)).is_sure(test, false);
}

std::optional<unsigned> count_trips(const Shader& shader, RegionId loop, const Context& context,
                                    unsigned limit) {
  const Code& code = shader.code;
  const std::vector<LoopTest> tests = loop_tests(code, loop);
  if (tests.empty() || code[loop].repeat == Value::none) return std::nullopt;
  const Context quiet = unobserved(context);
  LoopStepper stepper(shader, loop, quiet);
  for (unsigned trips = 0; trips <= limit; ++trips) {
    if (std::ranges::any_of(tests, [&](LoopTest test) { return stepper.is_sure(test, true); }))
      return trips;
    if (!stepper.advance()) break;
  }
  return std::nullopt;
}

}  // namespace genslc::passes
