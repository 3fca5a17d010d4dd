// Models the software scoreboard: it tracks which registers earlier instructions may still be
// reading or writing, on a target that leaves such hazards to the compiler.
#pragma once

#include <array>

#include "isa/gen/footprint.h"
#include "isa/target.h"

namespace genslc::gen {

class Scoreboard {
 public:
  // The encoded bytes and Intel's documents leave four things uncertain:
  // - which registers an indirect source reads;
  // - whether distances count `halt` and `nop`;
  // - whether two in-order writes to one register can complete out of order;
  // - whether a send waits by itself for a descriptor in a0, as IGC and `iga64 -Xauto-deps` assume.
  // The compiler assumes the worst case for each, and the checker the best.
  enum class Assume : bool { best_case, worst_case };

  // `results` and `sources` are masks of tokens.
  struct Waits {
    unsigned distance = 0;
    isa::TokenMask results = 0;
    isa::TokenMask sources = 0;

    bool any() const { return distance != 0 || results != 0 || sources != 0; }
  };

  Scoreboard(const isa::Target& target, Assume assumption)
      : target_(&target), assumption_(assumption) {}

  Waits needed_by(const Instruction& in) const;
  isa::TokenMask busy_tokens() const { return busy_; }

  void wait(Waits waits);
  void issue(const Instruction& in);
  // Merges in what is in flight on another path to the same instruction. Returns whether that
  // changed anything.
  bool merge(const Scoreboard& other);

 private:
  // There is a slot for each general register, then one for a0 and one for the accumulators.
  static constexpr unsigned most_slots = isa::RegisterFile::most_registers + 2;
  static constexpr int32_t long_ago = -1000;

  struct Slots {
    unsigned first = 0, end = 0;
  };
  Slots source_slots(const Instruction& in, unsigned index) const;
  Slots destination_slots(const Instruction& in) const;
  Slots slots_of(Footprint footprint) const;
  unsigned address_slot() const { return target_->registers.count; }
  unsigned accumulator_slot() const { return address_slot() + 1; }
  unsigned slot_count() const { return accumulator_slot() + 1; }
  bool is_running(int32_t issued) const;

  const isa::Target* target_;
  Assume assumption_;
  int32_t clock_ = 0;      // The number of the next instruction that runs in order.
  int32_t finished_ = -1;  // The in-order instructions up to this one have been waited for.
  isa::TokenMask busy_ = 0;
  std::array<int32_t, most_slots> written_at_ = never(), read_at_ = never();
  std::array<isa::TokenMask, most_slots> writing_tokens_ = {}, reading_tokens_ = {};

  static constexpr std::array<int32_t, most_slots> never() {
    std::array<int32_t, most_slots> times{};
    times.fill(long_ago);
    return times;
  }
};

// What the instruction itself waits for. Taking a token also waits until that token is free.
Scoreboard::Waits waits_of(const Instruction& in);

}  // namespace genslc::gen
