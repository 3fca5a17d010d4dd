// A fused thread may run a block with no channel enabled. Its masked instructions are then dropped,
// and their waits with them, so only the rest of that block's masked instructions may rely on
// those.

#include "backend/gen/add_dependencies.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "isa/gen/scoreboard.h"

namespace genslc::backend {
namespace {

using gen::Dependencies;
using gen::Instruction;
using gen::Opcode;
using gen::Scoreboard;
using Waits = Scoreboard::Waits;
using enum Dependencies::TokenUse;

Dependencies on_first(uint16_t& tokens, Dependencies::TokenUse use, unsigned distance = 0) {
  const auto token = static_cast<uint8_t>(std::countr_zero(tokens));
  tokens &= tokens - 1;
  return {static_cast<uint8_t>(distance), token, use};
}

// Takes from `waits` what the instruction itself can say.
Dependencies own_share(const Instruction& in, Waits& waits) {
  const unsigned distance = std::exchange(waits.distance, 0);
  if (in.end_of_thread) return {.distance = 1};
  if (is_out_of_order(in.opcode)) {
    waits.results &= ~(1 << in.dependencies.token);
    waits.sources &= ~(1 << in.dependencies.token);
    return {static_cast<uint8_t>(distance), in.dependencies.token, takes};
  }
  if (waits.results != 0) return on_first(waits.results, awaits_result, distance);
  if (waits.sources != 0 && distance == 0) return on_first(waits.sources, awaits_sources);
  return {.distance = static_cast<uint8_t>(distance)};
}

// Which instructions may run with no channel enabled.
std::vector<bool> find_conditional(std::span<const Instruction> code) {
  std::vector<int> change(code.size() + 1);
  for (int32_t i = 0; i < std::ssize(code); ++i) {
    const Instruction& in = code[i];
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
  explicit Annotator(std::vector<Instruction>& code)
      : code_(code), is_conditional_(find_conditional(code)), left_over_(code.size()) {}

  // Returns the waits that need instructions of their own.
  std::vector<Waits> run() {
    while (sweep()) {
    }
    return std::move(left_over_);
  }

 private:
  // Returns whether a loop brought back something new.
  bool sweep() {
    bool is_news = false;
    certain_ = Scoreboard(Scoreboard::Doubts::worst);
    for (int32_t i = 0; i < std::ssize(code_); ++i) {
      if (const auto jumps = arriving_.find(i); jumps != arriving_.end()) {
        certain_.merge(jumps->second);
        if_enabled_.reset();
      }
      annotate(i);
      if (!is_branch(code_[i].opcode)) continue;
      if_enabled_.reset();
      const auto [target, is_first] = arriving_.try_emplace(code_[i].jip, certain_);
      is_news |= (target->second.merge(certain_) || is_first) && code_[i].jip <= i;
    }
    return is_news;
  }

  void annotate(int32_t index) {
    Instruction& in = code_[index];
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
    if (may_be_dropped)
      own = {0, uint16_t(own.results & dropped_together_),
             uint16_t(own.sources & dropped_together_)};
    if (in.dependencies.use == takes) {
      const uint16_t token = 1 << in.dependencies.token;
      const bool is_alone = may_be_dropped && (certain_.busy_tokens() & ~own.results & token) == 0;
      dropped_together_ = is_alone ? dropped_together_ | token : dropped_together_ & ~token;
    }
    advance(certain_, index, own);
  }

  void advance(Scoreboard& board, int32_t index, Waits own) const {
    board.wait(left_over_[index]);
    board.wait(own);
    board.issue(code_[index]);
  }

  // To take a busy token is to wait for it, so those go last.
  unsigned pick_token(const Scoreboard& board) {
    const auto oldest = std::ranges::min_element(taken_at_, {}, [&](const uint32_t& time) {
      return std::pair(board.busy_tokens() >> (&time - taken_at_.data()) & 1, time);
    });
    *oldest = ++tokens_taken_;
    return oldest - taken_at_.begin();
  }

  std::vector<Instruction>& code_;
  std::vector<bool> is_conditional_;
  std::vector<Waits> left_over_;
  std::map<int32_t, Scoreboard> arriving_;  // By jumps to each instruction.
  Scoreboard certain_{Scoreboard::Doubts::worst};
  std::optional<Scoreboard> if_enabled_;  // With the waits of this block's masked instructions too.
  uint16_t dropped_together_ = 0;         // The tokens that only those have taken.
  std::array<uint32_t, Dependencies::tokens> taken_at_ = {};
  uint32_t tokens_taken_ = 0;
};

}  // namespace

void add_dependencies(std::vector<Instruction>& code, std::vector<KernelAnalysis::Note>* notes) {
  std::vector<Waits> left_over = Annotator(code).run();
  std::vector<Instruction> longer;
  std::vector<KernelAnalysis::Note> longer_notes;
  std::vector<int32_t> moved_to(code.size() + 1);
  longer.reserve(code.size() + code.size() / 4);
  for (size_t i = 0; i < code.size(); ++i) {
    Waits& waits = left_over[i];
    while (waits.results != 0)
      longer.push_back(gen::sync_on(on_first(waits.results, awaits_result)));
    while (waits.sources != 0)
      longer.push_back(gen::sync_on(on_first(waits.sources, awaits_sources)));
    longer.push_back(code[i]);
    moved_to[i + 1] = static_cast<int32_t>(longer.size());
    if (notes != nullptr) longer_notes.resize(longer.size(), (*notes)[i]);
  }
  for (Instruction& in : longer) {
    in.jip = moved_to[in.jip];
    in.uip = moved_to[in.uip];
  }
  code = std::move(longer);
  if (notes != nullptr) *notes = std::move(longer_notes);
}

}  // namespace genslc::backend
