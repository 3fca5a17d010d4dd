#pragma once

#include "backend/gen/mir/architecture_use.h"
#include "backend/gen/plan/stage_plan.h"
#include "backend/gen/select/emitter.h"

namespace genslc::backend {

struct Selection;

// The flag registers, as a small cache of conditions. A condition whose flag was overwritten is
// computed again, and never saved. Read all of an instruction's sources before testing its
// condition: reading one may take a flag.
class Flags {
 public:
  explicit Flags(Selection& selection);

  // With StagePlan::tracks_live_pixels: set for helpers and for discarded pixels.
  const Flag dead_pixels;

  // A scalar flag has only lane 0's bit, written with NoMask.
  Flag test(Inst condition, bool scalar);
  // Adds the lanes where the condition is true to the dead pixels.
  void kill_where(Inst condition);
  // Emits a comparison that writes its boolean to a register, and to a flag as well.
  void compare_into(Inst comparison);
  // Defines `result` as these bits where the condition is true, and zero elsewhere.
  void choose_into(Inst result, Inst condition, uint32_t bits);
  Flag enabled_lanes();
  // A flag for the caller's own brief use.
  Flag take();
  void release(Flag flag) { remember(flag, Value::none, false); }

  // A test of this value can become a condition on the instructions that compute it.
  void note_definition(Value value, Emitted emitted) { definitions_[value] = emitted; }
  // Call this at every branch.
  void forget();

 private:
  struct Comparison {
    Operand a, b;
    gen::Condition condition;
  };
  struct Word {
    Value holds = Value::none;
    bool scalar = false;
    bool inverted = false;
    uint32_t last_use = 0;  // A position in the program.
  };

  Flag compute(Inst condition, bool scalar);
  std::optional<Flag> test_junction(Inst junction, bool scalar);
  std::optional<Flag> test_in_definition(Inst value, gen::Condition condition, bool scalar);
  Comparison comparison_of(Inst condition, bool negated);
  Emitted emit(const Comparison& comparison, Operand result, unsigned word);
  Flag flipped(Flag flag);
  Flag remember(Flag flag, Value condition, bool scalar);

  Selection& s_;
  boost::container::static_vector<uint8_t, ArchitectureUse::flag_words> usable_;
  std::array<Word, ArchitectureUse::flag_words> words_;
  ir::PerValue<Emitted> definitions_;
  uint32_t block_start_ = 0;
};

// The condition that one of the IR's comparisons tests.
gen::Condition condition_of(Op comparison);
// The condition that gives the same result when the two sources are swapped.
gen::Condition mirrored(gen::Condition condition);

}  // namespace genslc::backend
