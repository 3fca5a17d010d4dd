// Checks the software scoreboard: on every path, each hazard must have been waited for. This is a
// forward data-flow analysis that iterates to a fixed point.
#include <map>

#include "isa/gen/checks/context.h"
#include "isa/gen/scoreboard.h"

namespace genslc::gen {
namespace {

class DependencyChecker {
 public:
  explicit DependencyChecker(CheckContext& context) : c_(context) {}

  void run() {
    const size_t earlier = c_.violations.size();
    while (sweep()) c_.violations.resize(earlier);
  }

 private:
  Scoreboard empty_board() const { return {c_.target, Scoreboard::Assume::best_case}; }

  struct OpenIf {
    int32_t start;
    bool has_lost_lanes = false;
  };

  // Returns whether a backward jump changed the state at the start of its loop.
  bool sweep() {
    bool is_news = false;
    Scoreboard board = empty_board();
    for (c_.index = 0; c_.index < c_.instructions.size(); ++c_.index) {
      const Instruction& in = c_.instructions[c_.index];
      const auto jumps = arriving_.find(c_.index);
      if (jumps != arriving_.end()) board.merge(jumps->second);
      board.wait(waits_of(in));
      check(in, board.needed_by(in));
      board.issue(in);
      if (!is_branch(in.opcode) || !can_skip_with_work_done(in)) continue;
      const auto [target, is_first] = arriving_.try_emplace(in.jip, board);
      is_news |= (target->second.merge(board) || is_first) && in.jip <= static_cast<int>(c_.index);
      // A thread falls out of an unconditional `while` only with no lane enabled, and it gets there
      // in that state only by a jump.
      if (in.opcode == Opcode::while_ && in.predicate == Predicate::none) {
        board = jumps != arriving_.end() ? jumps->second : empty_board();
        board.wait(waits_of(in));
        board.issue(in);
      }
    }
    return is_news;
  }

  // Whether the branch can jump while instructions are still in flight. `endif` jumps when no lane
  // is enabled. Unless some lanes left inside the `if`, none was enabled during the `if` either.
  bool can_skip_with_work_done(const Instruction& in) {
    if (in.opcode == Opcode::if_) open_ifs_.push_back({static_cast<int32_t>(c_.index)});
    if ((in.opcode == Opcode::break_ || in.opcode == Opcode::cont) &&
        in.uip < std::ssize(c_.instructions)) {
      for (OpenIf& open : open_ifs_)
        open.has_lost_lanes |= open.start >= c_.instructions[in.uip].jip;
    }
    if (in.opcode != Opcode::endif || open_ifs_.empty()) return in.opcode != Opcode::halt;
    const bool has_lost_lanes = open_ifs_.back().has_lost_lanes;
    open_ifs_.pop_back();
    return has_lost_lanes;
  }

  void check(const Instruction& in, Scoreboard::Waits missing) {
    c_.forbid(missing.distance != 0, "D1",
              "an instruction that may still be running uses one of the registers");
    c_.forbid(missing.results != 0, "D2", "a register may still be awaiting a result");
    c_.forbid(missing.sources != 0, "D2",
              "a message or `math` may still be reading the destination");
    c_.forbid(is_out_of_order(in.opcode) && !in.end_of_thread &&
                  in.dependencies.use != Dependencies::TokenUse::takes,
              "D2", "a message or `math` takes no token");
    c_.forbid(in.end_of_thread && in.dependencies.distance != 1, "D1",
              "the last message does not wait at distance 1");
  }

  CheckContext& c_;
  std::vector<OpenIf> open_ifs_;
  std::map<unsigned, Scoreboard> arriving_;  // The state that jumps bring to each instruction.
};

}  // namespace

void check_dependencies(CheckContext& context) { DependencyChecker(context).run(); }

}  // namespace genslc::gen
