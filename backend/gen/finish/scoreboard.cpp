// Software scoreboarding. The hardware does not track registers, so each instruction must say what
// it waits for: an in-order instruction by its distance, and a send or `math` by the token that it
// took. gen::Scoreboard knows what is in flight, and this pass runs it over the code until the
// loops bring back nothing new.
//
// A fused thread may run a block with no lane enabled. Its masked instructions are then dropped,
// and their waits with them. So only later masked instructions of the same block may rely on those
// waits.

#include "isa/gen/scoreboard.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "backend/gen/finish/passes.h"

namespace genslc::backend {
namespace {

using gen::Dependencies;
using gen::Instruction;
using gen::Scoreboard;
using isa::TokenMask;
using Waits = Scoreboard::Waits;
using enum Dependencies::TokenUse;

Dependencies on_first(TokenMask& tokens, Dependencies::TokenUse use, unsigned distance = 0) {
  const auto token = static_cast<uint8_t>(std::countr_zero(tokens));
  tokens &= tokens - 1;
  return {static_cast<uint8_t>(distance), token, use};
}

// Removes from `waits`, and returns, as much as the instruction's own field can say.
Dependencies own_share(const Instruction& in, Waits& waits) {
  // W4: nothing tracks cr0, so a write to it waits, and the `sync.nop` after it waits for the
  // write.
  const bool guards_control = in.dst.is(gen::Arf::control) ||
                              (in.opcode == Opcode::sync && in.awaited == gen::SyncFunction::nop);
  if (guards_control) waits.distance = 1;
  const unsigned distance = std::exchange(waits.distance, 0);
  if (in.end_of_thread) return {.distance = 1};
  if (is_out_of_order(in.opcode)) {
    waits.results &= ~(TokenMask{1} << in.dependencies.token);
    waits.sources &= ~(TokenMask{1} << in.dependencies.token);
    return {static_cast<uint8_t>(distance), in.dependencies.token, takes};
  }
  if (waits.results != 0) return on_first(waits.results, awaits_result, distance);
  if (waits.sources != 0 && distance == 0) return on_first(waits.sources, awaits_sources);
  return {.distance = static_cast<uint8_t>(distance)};
}

// Which instructions may run with no lane enabled.
std::vector<bool> find_conditional(std::span<const Instr> code) {
  std::vector<int> change(code.size() + 1);
  for (int32_t i = 0; i < std::ssize(code); ++i) {
    const Instruction& in = code[i].hw;
    if (in.opcode != Opcode::while_ && !has_uip(in.opcode)) continue;
    ++change[in.opcode == Opcode::while_ ? in.jip : i];
    --change[in.opcode == Opcode::while_ ? i : in.uip];
  }
  std::vector<bool> is_conditional(code.size());
  for (int i = 0, depth = 0; i < std::ssize(code); ++i)
    is_conditional[i] = (depth += change[i]) > 0;
  return is_conditional;
}

class Annotator {
 public:
  explicit Annotator(Program& program)
      : code_(program.code),
        is_conditional_(find_conditional(code_)),
        left_over_(code_.size()),
        at_start_(program.target(), Scoreboard::Assume::worst_case),
        taken_at_(program.target().scoreboard.tokens) {}

  // Returns the waits that need instructions of their own.
  std::vector<Waits> run() {
    while (sweep()) {
    }
    return std::move(left_over_);
  }

 private:
  // Returns whether a backward jump brought something new.
  bool sweep() {
    bool has_changed = false;
    certain_ = at_start_;
    for (int32_t i = 0; i < std::ssize(code_); ++i) {
      if (const auto jumps = arriving_.find(i); jumps != arriving_.end()) {
        certain_.merge(jumps->second);
        if_enabled_.reset();
      }
      annotate(i);
      if (!is_branch(code_[i].hw.opcode)) continue;
      if_enabled_.reset();
      const auto [target, is_first] = arriving_.try_emplace(code_[i].hw.jip, certain_);
      has_changed |= (target->second.merge(certain_) || is_first) && code_[i].hw.jip <= i;
    }
    return has_changed;
  }

  void annotate(int32_t index) {
    Instruction& in = code_[index].hw;
    const bool may_be_dropped = is_conditional_[index] && !in.no_mask;
    if (may_be_dropped && !if_enabled_) {
      if_enabled_ = certain_;
      dropped_together_ = 0;
    }
    const Scoreboard& known = may_be_dropped ? *if_enabled_ : certain_;
    if (is_out_of_order(in.opcode) && in.dependencies.use != takes)
      in.dependencies.token = pick_token(known);
    left_over_[index] = known.needed_by(in);
    in.dependencies = own_share(in, left_over_[index]);

    Waits own = waits_of(in);
    if (if_enabled_) advance(*if_enabled_, index, own);
    if (may_be_dropped) own = {0, own.results & dropped_together_, own.sources & dropped_together_};
    if (in.dependencies.use == takes) {
      const TokenMask token = TokenMask{1} << in.dependencies.token;
      const bool is_alone = may_be_dropped && (certain_.busy_tokens() & ~own.results & token) == 0;
      dropped_together_ = is_alone ? dropped_together_ | token : dropped_together_ & ~token;
    }
    advance(certain_, index, own);
  }

  void advance(Scoreboard& board, int32_t index, Waits own) const {
    board.wait(left_over_[index]);
    board.wait(own);
    board.issue(code_[index].hw);
  }

  // Taking a busy token waits for it, so a free one is preferred, and then the least recently used.
  unsigned pick_token(const Scoreboard& board) {
    const auto oldest = std::ranges::min_element(taken_at_, {}, [&](const uint32_t& time) {
      return std::pair(board.busy_tokens() >> (&time - taken_at_.data()) & 1, time);
    });
    *oldest = ++tokens_taken_;
    return oldest - taken_at_.begin();
  }

  std::vector<Instr>& code_;
  std::vector<bool> is_conditional_;
  std::vector<Waits> left_over_;
  std::map<int32_t, Scoreboard> arriving_;  // The state that jumps bring to each instruction.
  const Scoreboard at_start_;
  Scoreboard certain_ = at_start_;
  std::optional<Scoreboard> if_enabled_;  // With the waits of this block's masked instructions too.
  TokenMask dropped_together_ = 0;        // The tokens that only those instructions have taken.
  std::vector<uint32_t> taken_at_;        // By token: the count of tokens taken when it last was.
  uint32_t tokens_taken_ = 0;
};

}  // namespace

bool add_scoreboard_waits(Program& program, const Attempt&) {
  if (!program.has(isa::Feature::software_scoreboard)) return false;
  std::vector<Waits> left_over = Annotator(program).run();
  std::vector<Instr>& code = program.code;
  Insertions insertions;
  std::vector<int32_t> moved_to(code.size() + 1);  // A jump goes to the first `sync` of its target.
  for (uint32_t i = 0; i < code.size(); ++i) {
    Waits& waits = left_over[i];
    moved_to[i + 1] = moved_to[i] + 1 + std::popcount(waits.results) + std::popcount(waits.sources);
    while (waits.results != 0)
      insertions.before(i, beside(code[i], gen::sync_on(on_first(waits.results, awaits_result))));
    while (waits.sources != 0)
      insertions.before(i, beside(code[i], gen::sync_on(on_first(waits.sources, awaits_sources))));
  }
  for (Instr& instr : code) {
    instr.hw.jip = moved_to[instr.hw.jip];
    instr.hw.uip = moved_to[instr.hw.uip];
  }
  insertions.apply(code);
  return true;
}

}  // namespace genslc::backend
