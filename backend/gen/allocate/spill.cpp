// Spilling by next-use distance: where registers run out, the value whose next use is farthest away
// is evicted (Belady, 1966; Braun and Hack, 2009).
//
// A spilled value is stored after each write to it, so memory is always up to date and an eviction
// needs no code. Its live range is split into pieces, each a new register that begins with a write
// or a fill. A piece serves only the rest of the arm that it begins in, because its fill dominates
// nothing else. A value that is just an immediate is moved again, and never stored.

#include <algorithm>
#include <optional>
#include <utility>

#include "backend/gen/allocate/passes.h"
#include "backend/gen/messages/spill_code.h"
#include "backend/gen/mir/architecture_use.h"
#include "backend/gen/mir/arms.h"

namespace genslc::backend {
namespace {

constexpr uint32_t never = ~0U;

struct Candidate {
  std::vector<uint32_t> breaks;  // The mentions that must begin a new piece.
  uint32_t first_mention = 0;    // An index into the list of all mentions.
  uint32_t mention_count = 0;
  uint32_t passed = 0;  // How many of its mentions are before the current instruction.
  uint32_t next_use = never;
  uint32_t writes = 0;
  uint32_t piece_start = 0;
  bool is_held = false;
  bool is_spilled = false;
};

// Decides which values are spilled, and where their pieces begin.
class Chooser {
 public:
  Chooser(const Program& program, unsigned register_limit)
      : program_(program),
        live_ranges_(find_live_ranges(program)),
        candidates_(program.regs.size()),
        // One register is r0, which every spill and fill reads.
        limit_((register_limit - 1) * program.file().bytes) {
    for (const Instr& instr : program.code) {
      for (Reg reg : program.refs(instr)) ++candidates_[reg].mention_count;
      for (Reg reg : program.defs(instr)) ++candidates_[reg].writes;
    }
    uint32_t total = 0;
    for (uint32_t reg = 0; reg < candidates_.size(); ++reg)
      candidates_[Reg{reg}].first_mention = total += candidates_[Reg{reg}].mention_count;
    mentions_.resize(total);
    for (uint32_t i = program.code.size(); i-- > 0;) {
      for (Reg reg : program.refs(program.code[i]))
        mentions_[--candidates_[reg].first_mention] = candidates_[reg].next_use = i;
    }
  }

  PerReg<Candidate> run() {
    std::vector<std::pair<uint32_t, Reg>> starts;
    starts.reserve(live_ranges_.size());
    for (uint32_t reg = 0; reg < live_ranges_.size(); ++reg) {
      if (!live_ranges_[Reg{reg}].is_empty())
        starts.emplace_back(live_ranges_[Reg{reg}].start, Reg{reg});
    }
    std::ranges::sort(starts);
    auto start = starts.begin();
    for (here_ = 0; here_ < program_.code.size(); ++here_) {
      for (; start != starts.end() && start->first == here_; ++start) hold(start->second);
      visit(program_.code[here_]);
    }
    return std::move(candidates_);
  }

 private:
  unsigned size_of(Reg reg) const {
    return bytes_held(program_, reg,
                      candidates_[reg].is_spilled ? Scalars::apart : Scalars::packed);
  }

  void hold(Reg reg) {
    if (reg == program_.thread_header) return;
    candidates_[reg].is_held = true;
    candidates_[reg].piece_start = here_;
    held_.push_back(reg);
    bytes_ += size_of(reg);
  }

  void release(size_t index) {
    bytes_ -= size_of(held_[index]);
    candidates_[held_[index]].is_held = false;
    held_[index] = held_.back();
    held_.pop_back();
  }

  void visit(const Instr& instr) {
    if (instr.role == Role::loop_begin) open_loops_.push_back({here_, end_of_loop()});
    for (Reg reg : program_.refs(instr)) {
      if (candidates_[reg].is_held) continue;
      candidates_[reg].breaks.push_back(here_);
      hold(reg);
    }
    for (size_t i = held_.size(); bytes_ > limit_ && i-- > 0;) {
      if (live_ranges_[held_[i]].end < here_) release(i);
    }
    while (bytes_ > limit_ && evict_one()) {
    }
    for (Reg reg : program_.refs(instr)) {
      Candidate& candidate = candidates_[reg];
      const bool has_more = ++candidate.passed < candidate.mention_count;
      candidate.next_use = has_more ? mentions_[candidate.first_mention + candidate.passed] : never;
    }
    if (instr.hw.opcode == Opcode::while_) open_loops_.pop_back();
  }

  uint32_t end_of_loop() const {
    uint32_t at = here_;
    for (int depth = 1; depth != 0;) {
      const Instr& instr = program_.code[++at];
      depth +=
          (instr.role == Role::loop_begin ? 1 : 0) - (instr.hw.opcode == Opcode::while_ ? 1 : 0);
    }
    return at;
  }

  // A use in the next trip of an open loop is nearer than any use after that loop.
  uint64_t distance_to_next_use(const Candidate& candidate) const {
    const uint32_t next = candidate.next_use;
    uint64_t penalty = 0;
    for (auto loop = open_loops_.rbegin(); loop != open_loops_.rend() && next > loop->end; ++loop) {
      const uint32_t again = first_mention_after(candidate, loop->start);
      if (again < here_ && candidate.piece_start <= loop->start)
        return penalty + (loop->end - here_) + (again - loop->start);
      penalty += program_.code.size();
    }
    return penalty + (next - here_);
  }

  uint32_t first_mention_after(const Candidate& candidate, uint32_t position) const {
    const auto own = std::span(mentions_).subspan(candidate.first_mention, candidate.mention_count);
    const auto found = std::ranges::upper_bound(own, position);
    return found == own.end() ? never : *found;
  }

  bool evict_one() {
    size_t victim = 0;
    uint64_t best = 0;
    for (size_t i = 0; i < held_.size(); ++i) {
      const Candidate& candidate = candidates_[held_[i]];
      // Evicting a value that is spilled already adds no stores.
      const uint64_t gain =
          distance_to_next_use(candidate) * size_of(held_[i]) * (candidate.is_spilled ? 2 : 1);
      if (gain <= best || !SpillCode::can_move(program_.registers_in(held_[i]))) continue;
      best = gain;
      victim = i;
    }
    if (best == 0) return false;

    Candidate& candidate = candidates_[held_[victim]];
    release(victim);
    candidate.is_spilled = true;
    // A piece that begins before a loop would stay live through all of it, so the first use in the
    // loop needs a new piece too.
    for (const LiveRange loop : open_loops_) {
      const uint32_t first = first_mention_after(candidate, loop.start);
      if (candidate.piece_start <= loop.start && first < here_) candidate.breaks.push_back(first);
    }
    return true;
  }

  const Program& program_;
  PerReg<LiveRange> live_ranges_;
  PerReg<Candidate> candidates_;
  std::vector<uint32_t> mentions_;  // Positions, sorted by register.
  unsigned limit_;
  std::vector<Reg> held_;
  unsigned bytes_ = 0;
  std::vector<LiveRange> open_loops_;
  uint32_t here_ = 0;
};

// Rewrites the program with the pieces, spills and fills.
class Splitter {
 public:
  Splitter(Program& program, PerReg<Candidate> candidates)
      : program_(program),
        spill_code_(program),
        candidates_(std::move(candidates)),
        spilled_(candidates_.size()) {}

  void run() {
    const std::vector<Instr> old = std::exchange(program_.code, {});
    program_.code.reserve(old.size() + expected_transfers());
    for (uint32_t index = 0; index < spilled_.size(); ++index) {
      const Reg reg{index};
      if (!candidates_[reg].is_spilled) continue;
      std::ranges::sort(candidates_[reg].breaks);
      if (!program_.regs[reg].is_fixed()) continue;
      spilled_[reg].piece = reg;
      store(reg);
    }
    for (uint32_t i = 0; i < old.size(); ++i) {
      arms_.pass(old[i]);
      split(old[i], i);
    }
  }

 private:
  struct Spilled {
    Reg piece = Reg::none;  // The register that holds it now, if any.
    uint32_t arm = 0;       // Where that piece began.
    uint32_t slot = never;  // In bytes.
    std::optional<Instr> immediate_move;
  };

  size_t expected_transfers() const {
    size_t count = 0;
    for (uint32_t index = 0; index < candidates_.size(); ++index) {
      const Candidate& candidate = candidates_[Reg{index}];
      if (candidate.is_spilled) count += candidate.mention_count;
    }
    return count;
  }

  bool is_spilled(Reg reg) const {
    return to_index(reg) < spilled_.size() && candidates_[reg].is_spilled;
  }

  void split(Instr instr, uint32_t position) {
    if (instr.role == Role::release) return;
    program_.location = instr.location;
    original_refs_.assign(program_.refs(instr).begin(), program_.refs(instr).end());
    const std::span<const Reg> refs = original_refs_;
    for (Reg reg : refs) {
      if (!is_spilled(reg)) continue;
      const bool must_break = std::ranges::binary_search(candidates_[reg].breaks, position);
      if (must_break || !arms_.is_open(spilled_[reg].arm)) spilled_[reg].piece = Reg::none;
    }
    if (instr.def_count == 1 && is_spilled(refs[0])) {
      if (instr.role == Role::define) return;
      if (is_repeatable(instr, refs[0])) {
        spilled_[refs[0]].immediate_move = instr;
        return;
      }
    }
    for (size_t k = refs.size(); k-- > 0;) {
      if (!is_spilled(refs[k])) continue;
      if (spilled_[refs[k]].piece == Reg::none)
        begin_piece(refs[k], k >= instr.def_count || instr.partial);
      program_.refs(instr)[k] = spilled_[refs[k]].piece;
    }
    if (instr.ends_block() || std::ranges::count(refs, program_.thread_header) != 0)
      spill_code_.restore_thread_header();
    program_.code.push_back(instr);
    for (Reg reg : refs.first(instr.def_count)) {
      if (is_spilled(reg)) store(reg);
    }
  }

  bool is_repeatable(const Instr& instr, Reg reg) const {
    return candidates_[reg].writes == 1 && instr.hw.opcode == Opcode::mov &&
           instr.hw.src[0].is_immediate() && architecture_use(instr, program_.file()).is_none() &&
           !program_.regs[reg].is_fixed();
  }

  void begin_piece(Reg reg, bool needs_value) {
    RegInfo info = program_.regs[reg];
    info.bytes = bytes_held(program_, reg, Scalars::apart);
    info.fixed = RegInfo::anywhere;
    Spilled& value = spilled_[reg];
    value.piece = program_.add_reg(info);
    value.arm = arms_.current();
    if (!needs_value) return;
    if (value.immediate_move)
      program_.code.push_back(program_.make(*value.immediate_move, {&value.piece, 1}, {}));
    else
      spill_code_.fill(value.piece, slot_of(reg));
  }

  void store(Reg reg) { spill_code_.spill(spilled_[reg].piece, slot_of(reg)); }

  uint32_t slot_of(Reg reg) {
    uint32_t& slot = spilled_[reg].slot;
    if (slot == never) {
      slot = program_.scratch_bytes;
      program_.scratch_bytes += bytes_held(program_, reg, Scalars::apart);
    }
    return slot;
  }

  Program& program_;
  SpillCode spill_code_;
  PerReg<Candidate> candidates_;
  PerReg<Spilled> spilled_;
  std::vector<Reg> original_refs_;  // Of the instruction that is being split.
  Arms arms_;
};

}  // namespace

bool spill(Program& program, const Attempt& attempt) {
  Splitter(program, Chooser(program, attempt.register_limit).run()).run();
  return true;
}

}  // namespace genslc::backend
