// Models the software scoreboard: it tracks which registers earlier instructions may still be
// reading or writing, on a target that leaves such hazards to the compiler.
#pragma once

#include <array>

#include "isa/gen/instruction.h"

namespace genslc::gen {

class Scoreboard {
 public:
  // Where the bytes or Intel's documents leave a doubt, a writer of code assumes the worst and a
  // judge of it the best: what an indirect source reads, whether `halt` and `nop` count, whether
  // two writes that both run in order can change places, and whether a message waits by itself for
  // a descriptor in a0, as IGC and `iga64 -Xauto-deps` trust it to.
  enum class Doubts : bool { best, worst };

  // `results` and `sources` are masks of tokens.
  struct Waits {
    unsigned distance = 0;
    uint16_t results = 0;
    uint16_t sources = 0;

    bool any() const { return distance != 0 || results != 0 || sources != 0; }
  };

  explicit Scoreboard(Doubts doubts) : doubts_(doubts) {}

  Waits needed_by(const Instruction& in) const;
  uint16_t busy_tokens() const { return busy_; }

  void wait(Waits waits);
  void issue(const Instruction& in);
  // Merges in what is in flight on another path to the same instruction. Returns whether that
  // changed anything.
  bool merge(const Scoreboard& other);

 private:
  static constexpr unsigned address_slot = register_count, accumulator_slot = register_count + 1;
  static constexpr unsigned slots = register_count + 2;
  static constexpr int32_t long_ago = -1000;

  struct Slots {
    unsigned first = 0, end = 0;
  };
  Slots source_slots(const Instruction& in, unsigned index) const;
  static Slots destination_slots(const Instruction& in);
  bool is_running(int32_t issued) const;

  Doubts doubts_;
  int32_t clock_ = 0;      // The number of the next instruction that runs in order.
  int32_t finished_ = -1;  // The in-order instructions up to this one have been waited for.
  uint16_t busy_ = 0;
  std::array<int32_t, slots> written_at_ = never(), read_at_ = never();
  std::array<uint16_t, slots> writing_tokens_ = {}, reading_tokens_ = {};

  static constexpr std::array<int32_t, slots> never() {
    std::array<int32_t, slots> times{};
    times.fill(long_ago);
    return times;
  }
};

// What the instruction itself waits for. Taking a token also waits until that token is free.
Scoreboard::Waits waits_of(const Instruction& in);

}  // namespace genslc::gen
