// Removes all control flow, by unrolling every loop and executing every arm. An exit only records
// its values and the condition under which it is taken. A region's results then select the values
// of the first exit that was taken. A loop's params need no select, so its counter stays constant
// and its last test folds.

#include <algorithm>
#include <ranges>

#include "backend/i915/lower/passes.h"
#include "passes/rewriter.h"

namespace genslc::backend::i915 {
namespace {

using namespace passes;

// These limits apply to all the loops of a shader together.
constexpr unsigned most_trips = 4096;
constexpr uint32_t most_instructions = 1 << 16;

class Flattener final : public Rewriter {
 public:
  Flattener(const Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering) {}

  Code flatten() {
    walk(Value{0});
    return finish();
  }

 private:
  struct Exit {
    // Whether it is taken, given that the region was entered and no earlier exit was taken.
    Value is_taken;
    std::vector<Value> values;
  };
  struct OpenRegion {
    RegionId id;
    Value goes_on;  // For an `if`, the arm's condition. Otherwise, that no exit has been taken yet.
    std::vector<Exit> exits;
  };

  // Runs an arm. Returns the values of the repeat at its end, if it gets there.
  std::optional<std::vector<Value>> walk(Value first) {
    for (Value at = first; at < source_.end_value(); at = next(at)) {
      const Inst inst = source_[at];
      if (inst.is(Op::else_) || inst.is(Op::end)) break;
      if (begins_region(inst)) at = source_[inst.region()].end;
      if (inst.is_literal() || inst.is(Op::param) || inst.is(Op::result)) continue;
      if (!uses().is_live(inst)) continue;
      if (inst.is(Op::repeat)) return carried_values(inst);
      if (inst.is(Op::exit)) note_exit(inst);
      if (inst.is(Op::exit) || (begins_region(inst) && !run_region(inst))) break;
      if (!inst.has(structural)) copy_instruction(inst);
    }
    return std::nullopt;
  }

  // Returns false if control cannot reach the region's end.
  bool run_region(Inst begin) {
    open_.push_back({begin.region(), boolean(true)});
    begin.is(Op::if_) ? run_arms(begin) : run_trips(begin);
    const std::vector<Exit> exits = std::move(open_.back().exits);
    open_.pop_back();
    if (exits.empty()) return false;
    set_location(begin.location());
    set_exact(begin.exact());
    std::vector<Value> results = exits.back().values;
    for (const Exit& earlier : exits | std::views::reverse | std::views::drop(1)) {
      for (size_t i = 0; i < results.size(); ++i)
        results[i] = select(earlier.is_taken, earlier.values[i], results[i]);
    }
    bind_merges(source_[begin.region()].end, results);
    return true;
  }

  void run_arms(Inst begin) {
    const Value condition = map(begin.operand(0));
    for (const bool truth : {true, false}) {
      const Inst known = code()[condition];
      if (known.is_literal() && known.is_bits(1) != truth) continue;
      open_.back().goes_on = truth ? condition : inot(condition);
      walk(next(truth ? begin.value() : source_[begin.region()].otherwise));
    }
  }

  // A block is a loop that never repeats.
  void run_trips(Inst begin) {
    for (std::optional values = first_values(begin); values; values = walk(next(begin))) {
      if (begin.is(Op::loop) && (++trips_ > most_trips || code().size() > most_instructions)) {
        throw Error::unsupported("a loop that does not end after a small, constant number of trips",
                                 location_of_test(begin));
      }
      bind_merges(begin, *values);
    }
  }

  // The `loop` instruction itself has the line of the statement before it.
  Location location_of_test(Inst loop) const {
    for (Value at = loop; at < source_[loop.region()].end; at = next(at)) {
      if (is_comparison(source_[at].op())) return source_[at].location();
    }
    return loop.location();
  }

  void note_exit(Inst exit) {
    const auto region = std::ranges::find(open_, exit.region(), &OpenRegion::id);
    const bool leaves_if = source_[exit.region()].kind == Op::if_;
    const Value is_taken = leaves_if ? region->goes_on : all_go_on({region + 1, open_.end()});
    region->exits.push_back({is_taken, carried_values(exit)});
    if (!leaves_if) region->goes_on = iand(region->goes_on, inot(is_taken));
  }

  Value all_go_on(std::span<const OpenRegion> regions) {
    Value all = boolean(true);
    for (const OpenRegion& region : regions)
      all = code()[all].is_bits(1) ? region.goes_on : iand(all, region.goes_on);
    return all;
  }

  Value visit(Inst inst) override {
    if (!inst.is(Op::demote) && !inst.is(Op::terminate)) return copy(inst);
    return emit(inst.op(), Type::none, {iand(map(inst.operand(0)), all_go_on(open_))});
  }

  std::vector<OpenRegion> open_;
  unsigned trips_ = 0;
};

}  // namespace

bool flatten(Shader& shader, const Context& context) {
  if (shader.code.region_count() == 0) return false;
  shader.code = Flattener(shader, context).flatten();
  return true;
}

}  // namespace genslc::backend::i915
