// Checks rule W1: on every path to the end of the thread, each flag word must be read after it is
// last written. This is a forward data-flow analysis that iterates to a fixed point.
#include "isa/gen/checks/context.h"

namespace genslc::gen {
namespace {

// A bit each for f0.0, f0.1, f1.0 and f1.1.
using FlagWords = uint8_t;

FlagWords words_named_by(const Operand& operand) {
  if (!operand.is(Arf::flag)) return 0;
  return (size_of(operand.type) == 4 ? 3 : 1)
         << (operand.arf_index() % 2 * 2 + operand.arf_byte() / 2);
}

FlagWords words_of_lanes(const Instruction& in) {
  return (in.exec_size == 32 ? 3 : 1) << (in.flag + in.channel_offset / 16);
}

FlagWords words_of_predicate(const Instruction& in) {
  switch (in.predicate) {
    case Predicate::none: return 0;
    case Predicate::any_v:
    case Predicate::all_v: return (words_of_lanes(in) >> in.flag / 2 * 2) * 0b101;
    case Predicate::any32:
    case Predicate::all32: return 3 << in.flag / 2 * 2;
    default: return words_of_lanes(in);
  }
}

class FlagChecker {
 public:
  explicit FlagChecker(CheckContext& context) : c_(context) {}

  void run() {
    const size_t earlier = c_.violations.size();
    while (sweep()) c_.violations.resize(earlier);
  }

 private:
  // Returns whether a backward jump changed the state at the start of its loop.
  bool sweep() {
    changed_ = false;
    unread_ = 0;
    for (c_.index = 0; c_.index < c_.instructions.size(); ++c_.index) {
      const Instruction& in = c_.instructions[c_.index];
      if (!arriving_.empty()) unread_ |= arriving_[c_.index];
      unread_ &= ~(words_of_predicate(in) | words_named_by(in.src[0]) | words_named_by(in.src[1]));
      unread_ |= words_named_by(in.dst) | (writes_flag(in) ? words_of_lanes(in) : 0);
      if (is_branch(in.opcode)) follow(in);
      c_.forbid(in.end_of_thread && unread_ != 0, "W1",
                "on some path a flag is written and not read before the thread ends");
    }
    return changed_;
  }

  void follow(const Instruction& branch) {
    if (branch.opcode == Opcode::if_) exits_at_open_ifs_.push_back(exits_);
    if (branch.opcode == Opcode::endif && !exits_at_open_ifs_.empty()) {
      // `endif` jumps only when no lane is enabled after it, so some must have left inside the
      // `if`.
      const bool has_lost_lanes = exits_at_open_ifs_.back() != exits_;
      exits_at_open_ifs_.pop_back();
      if (!has_lost_lanes) return;
    }
    exits_ += is_exit(branch.opcode);
    jump_to(branch.jip);
    if (has_uip(branch.opcode) && branch.opcode != Opcode::if_) jump_to(branch.uip);
  }

  void jump_to(size_t target) {
    if (target >= c_.instructions.size()) return;
    arriving_.resize(c_.instructions.size());
    changed_ |= target <= c_.index && (unread_ & ~arriving_[target]) != 0;
    arriving_[target] |= unread_;
  }

  CheckContext& c_;
  FlagWords unread_ = 0;
  std::vector<FlagWords> arriving_;  // The unread flag words that jumps bring to each instruction.
  unsigned exits_ = 0;               // A count of `break`, `cont` and `halt`.
  std::vector<unsigned> exits_at_open_ifs_;
  bool changed_ = false;
};

}  // namespace

void check_unread_flags(CheckContext& context) { FlagChecker(context).run(); }

}  // namespace genslc::gen
