// Where registers run out, the value whose next use is farthest away leaves them (Belady, 1966).
//
// A spilled value is stored after each write to it, so memory is always right and leaving costs
// nothing. Its life falls into pieces, each a new register that begins with a write or a fill. A
// piece serves only the rest of the arm that it begins in: no other code is sure to have run that
// fill. A value that is just an immediate is moved again instead of being stored and filled.

#include "backend/gen/allocate/spill.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "backend/gen/allocate/arms.h"
#include "backend/gen/allocate/lifetimes.h"
#include "isa/gen/launch_state.h"
#include "isa/gen/messages.h"

namespace genslc::backend {
namespace {

constexpr uint32_t never = ~0U;

struct Candidate {
  std::vector<uint32_t> mentions;
  std::vector<uint32_t> breaks;  // The mentions that must begin a new piece.
  uint32_t writes = 0;
  uint32_t piece_start = 0;
  size_t next = 0;  // In `mentions`.
  bool is_held = false;
  bool is_spilled = false;
};

// An indexed block of the payload can have any size. If no message carries it, it is never spilled.
bool fits_scratch_message(const RegInfo& info) {
  return std::has_single_bit(info.registers()) && info.registers() <= 8;
}

class Chooser {
 public:
  Chooser(const Program& program, unsigned register_limit)
      : program_(program),
        lifetimes_(find_lifetimes(program)),
        candidates_(program.regs.size()),
        limit_((register_limit - 1) *
               register_bytes) {  // One is r0, which every spill and fill reads.
    for (uint32_t i = 0; i < program.code.size(); ++i) {
      for (Reg reg : program.refs(program.code[i])) candidates_[reg].mentions.push_back(i);
      for (Reg reg : program.defs(program.code[i])) ++candidates_[reg].writes;
    }
  }

  PerReg<Candidate> run() {
    std::vector<std::pair<uint32_t, Reg>> starts;
    for (uint32_t reg = 0; reg < lifetimes_.size(); ++reg) {
      if (!lifetimes_[Reg{reg}].is_empty())
        starts.emplace_back(lifetimes_[Reg{reg}].start, Reg{reg});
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
    return bytes_held(program_.regs[reg],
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
      if (lifetimes_[held_[i]].end < here_) release(i);
    }
    while (bytes_ > limit_ && evict_one()) {
    }
    for (Reg reg : program_.refs(instr)) ++candidates_[reg].next;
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

  // A use in the next turn of an open loop is nearer than any use after that loop.
  uint64_t distance_to_next_use(const Candidate& candidate) const {
    const uint32_t next =
        candidate.next < candidate.mentions.size() ? candidate.mentions[candidate.next] : never;
    uint64_t penalty = 0;
    for (auto loop = open_loops_.rbegin(); loop != open_loops_.rend() && next > loop->end; ++loop) {
      const uint32_t again = first_mention_after(candidate, loop->start);
      if (again < here_ && candidate.piece_start <= loop->start)
        return penalty + (loop->end - here_) + (again - loop->start);
      penalty += program_.code.size();
    }
    return penalty + (next - here_);
  }

  static uint32_t first_mention_after(const Candidate& candidate, uint32_t position) {
    const auto found = std::ranges::upper_bound(candidate.mentions, position);
    return found == candidate.mentions.end() ? never : *found;
  }

  bool evict_one() {
    size_t victim = 0;
    uint64_t best = 0;
    for (size_t i = 0; i < held_.size(); ++i) {
      const Candidate& candidate = candidates_[held_[i]];
      // One that is in memory already needs no stores.
      const uint64_t gain =
          distance_to_next_use(candidate) * size_of(held_[i]) * (candidate.is_spilled ? 2 : 1);
      if (gain <= best || !fits_scratch_message(program_.regs[held_[i]])) continue;
      best = gain;
      victim = i;
    }
    if (best == 0) return false;

    Candidate& candidate = candidates_[held_[victim]];
    release(victim);
    candidate.is_spilled = true;
    // A piece from before a loop would have to last through all of it.
    for (const Interval loop : open_loops_) {
      const uint32_t first = first_mention_after(candidate, loop.start);
      if (candidate.piece_start <= loop.start && first < here_) candidate.breaks.push_back(first);
    }
    return true;
  }

  const Program& program_;
  PerReg<Interval> lifetimes_;
  PerReg<Candidate> candidates_;
  unsigned limit_;
  std::vector<Reg> held_;
  unsigned bytes_ = 0;
  std::vector<Interval> open_loops_;
  uint32_t here_ = 0;
};

class Splitter {
 public:
  Splitter(Program& program, const isa::Target& target, PerReg<Candidate> candidates)
      : target_(target),
        program_(program),
        candidates_(std::move(candidates)),
        homes_(candidates_.size()) {}

  void run() {
    const std::vector<Instr> old = std::exchange(program_.code, {});
    program_.code.reserve(old.size() + expected_transfers());
    for (uint32_t index = 0; index < homes_.size(); ++index) {
      const Reg reg{index};
      if (!candidates_[reg].is_spilled) continue;
      std::ranges::sort(candidates_[reg].breaks);
      if (!program_.regs[reg].is_fixed()) continue;
      homes_[reg].piece = reg;
      store(reg);
    }
    for (uint32_t i = 0; i < old.size(); ++i) {
      arms_.pass(old[i]);
      split(old[i], i);
    }
  }

 private:
  struct Home {
    Reg piece = Reg::none;
    uint32_t arm = 0;
    uint32_t slot = never;
    std::optional<Instr> recipe;
  };

  size_t expected_transfers() const {
    size_t count = 0;
    for (uint32_t index = 0; index < candidates_.size(); ++index) {
      const Candidate& candidate = candidates_[Reg{index}];
      if (candidate.is_spilled) count += candidate.mentions.size();
    }
    return count;
  }

  bool is_spilled(Reg reg) const {
    return to_index(reg) < homes_.size() && candidates_[reg].is_spilled;
  }

  void split(Instr instr, uint32_t position) {
    if (instr.role == Role::release) return;
    program_.location = instr.location;
    original_refs_.assign(program_.refs(instr).begin(), program_.refs(instr).end());
    const std::span<const Reg> refs = original_refs_;
    for (Reg reg : refs) {
      if (!is_spilled(reg)) continue;
      const bool must_break = std::ranges::binary_search(candidates_[reg].breaks, position);
      if (must_break || !arms_.is_open(homes_[reg].arm)) homes_[reg].piece = Reg::none;
    }
    if (instr.def_count == 1 && is_spilled(refs[0])) {
      if (instr.role == Role::define) return;
      if (is_repeatable(instr, refs[0])) {
        homes_[refs[0]].recipe = instr;
        return;
      }
    }
    for (size_t k = refs.size(); k-- > 0;) {
      if (!is_spilled(refs[k])) continue;
      if (homes_[refs[k]].piece == Reg::none)
        begin_piece(refs[k], k >= instr.def_count || instr.partial);
      program_.refs(instr)[k] = homes_[refs[k]].piece;
    }
    if (instr.ends_block() || std::ranges::count(refs, program_.thread_header) != 0)
      move_scratch_base(0);
    program_.code.push_back(instr);
    for (Reg reg : refs.first(instr.def_count)) {
      if (is_spilled(reg)) store(reg);
    }
  }

  bool is_repeatable(const Instr& instr, Reg reg) const {
    const ArchitectureUse architecture = architecture_use(instr.hw);
    return candidates_[reg].writes == 1 && instr.hw.opcode == Opcode::mov &&
           instr.hw.src[0].is_immediate() && architecture.reads == 0 && architecture.writes == 0 &&
           !program_.regs[reg].is_fixed();
  }

  void begin_piece(Reg reg, bool needs_value) {
    RegInfo info = program_.regs[reg];
    info.bytes = info.registers() * register_bytes;
    info.fixed = RegInfo::anywhere;
    Home& home = homes_[reg];
    home.piece = program_.add_reg(info);
    home.arm = arms_.current();
    if (!needs_value) return;
    if (home.recipe)
      program_.code.push_back(program_.make(*home.recipe, {&home.piece, 1}, {}));
    else
      transfer(reg, false);
  }

  void store(Reg reg) { transfer(reg, true); }

  // A masked value is stored for just the channels that have written it.
  void transfer(Reg reg, bool is_store) {
    const RegInfo info = program_.regs[reg];
    Home& home = homes_[reg];
    if (home.slot == never)
      home.slot =
          std::exchange(program_.scratch_registers, program_.scratch_registers + info.registers());
    if (!target_.has(isa::Feature::scratch_block_message))
      return transfer_owords(info, home, is_store);
    const uint32_t within_reach = home.slot % (gen::ScratchBlock::max_offset + 1);
    const gen::ScratchBlock block{is_store, uint8_t(info.registers()), uint16_t(within_reach)};
    gen::Instruction hw = gen::send(info.registers() == 1 ? 8 : 16, block.encode(target_), {}, {});
    hw = is_store && info.masked ? hw.at_channel(info.first_channel) : hw.unmasked();

    const Instr send{
        .hw = hw, .memory = is_store ? Memory::writes : Memory::reads, .leading_uses = 1};
    const std::array registers = {program_.thread_header, home.piece};
    const std::span<const Reg> both(registers);
    move_scratch_base((home.slot - within_reach) * register_bytes);
    program_.code.push_back(is_store ? program_.make(send, {}, both)
                                     : program_.make(send, both.last(1), both.first(1)));
  }

  // The header is r0, with the offset.
  void transfer_owords(const RegInfo& info, const Home& home, bool is_store) {
    const uint32_t bytes = home.slot * register_bytes;
    const gen::Operand whole = gen::grf(0, gen::Type::ud);
    const Reg header = program_.add_reg({.bytes = register_bytes});
    const gen::Operand offset =
        gen::imm_ud(target_.has(isa::Encoding::oword_offsets) ? bytes / 16 : bytes);
    add({.hw = gen::mov(8, whole, whole).unmasked(), .virtual_sources = 1}, {header},
        {program_.thread_header});
    add({.hw = gen::mov(1, whole.element(gen::OwordBlock::header_offset_dword), offset).unmasked(),
         .partial = true},
        {header}, {});

    const gen::OwordBlock block{.write = is_store,
                                .owords = uint8_t(2 * info.registers()),
                                .surface = gen::stateless_surface,
                                .unit = gen::Unit::data_cache,
                                .commit = is_store && target_.has(isa::Erratum::unordered_writes)};
    gen::Instruction hw = gen::send(info.registers() == 1 ? 8 : 16, block.encode(target_), {}, {});
    hw.opcode = Opcode::send;  // Though it goes through the render cache.
    hw = is_store && info.masked ? hw.at_channel(info.first_channel) : hw.unmasked();
    const Instr send{
        .hw = hw, .memory = is_store ? Memory::writes : Memory::reads, .leading_uses = 1};
    if (!is_store) return add(send, {home.piece}, {header});
    if (!block.commit) return add(send, {}, {header, home.piece});
    const Reg answer = program_.add_reg({.bytes = register_bytes});
    add(send, {answer}, {header, home.piece});
    add({.hw = gen::mov(1, gen::null(), whole.element(0)).unmasked(),
         .memory = Memory::writes,
         .virtual_sources = 1},
        {}, {answer});
  }

  void add(const Instr& instr, std::initializer_list<Reg> defs, std::initializer_list<Reg> uses) {
    program_.code.push_back(
        program_.make(instr, {defs.begin(), defs.size()}, {uses.begin(), uses.size()}));
  }

  // A descriptor reaches only 128 KiB past the base in r0, so that moves for the slots beyond.
  void move_scratch_base(uint32_t offset) {
    const uint32_t bytes = offset - std::exchange(base_offset_, offset);
    if (bytes == 0) return;
    const gen::Operand base =
        gen::grf(0, gen::Type::ud).element(gen::thread_header::scratch_base_dword);
    const Instr add{.hw = gen::alu(Opcode::add, 1, base, base, gen::imm_ud(bytes)).unmasked(),
                    .partial = true,
                    .virtual_sources = 1};
    program_.code.push_back(
        program_.make(add, {&program_.thread_header, 1}, {&program_.thread_header, 1}));
  }

  const isa::Target& target_;
  Program& program_;
  PerReg<Candidate> candidates_;
  PerReg<Home> homes_;
  std::vector<Reg> original_refs_;  // Of the instruction that is being split.
  uint32_t base_offset_ = 0;
  Arms arms_;
};

}  // namespace

void spill(Program& program, const isa::Target& target, unsigned register_limit) {
  Splitter(program, target, Chooser(program, register_limit).run()).run();
}

}  // namespace genslc::backend
