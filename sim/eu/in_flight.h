// Checks the software scoreboard at run time. The simulator does each instruction's work at once,
// but its registers count as busy until the kernel has waited for it. Touching a busy register
// traps.
#pragma once

#include <array>
#include <span>

#include "sim/eu/register_file.h"
#include "sim/eu/step.h"

namespace genslc::sim {

class InFlight {
 public:
  void await(const gen::Instruction& in);
  // Starts an arithmetic instruction, whose indirect addresses have been resolved.
  void start(const Step& step, uint32_t enabled);
  void start(const gen::Instruction& send, const gen::Message& message);
  void read_address() const { require_written(use_at(offset::address)); }
  // The tokens of the messages whose results have not been waited for.
  uint16_t busy_tokens() const { return busy_tokens_; }
  // Called after each instruction that runs in order.
  void advance() { ++clock_; }

 private:
  struct Use {
    uint64_t written = 0, read = 0;     // The times of the last accesses by in-order instructions.
    uint16_t writers = 0, readers = 0;  // Masks of tokens.
  };

  const Use& use_at(unsigned byte) const { return uses_[byte / gen::register_bytes]; }
  bool has_finished(uint64_t time) const;
  void require_written(const Use& use) const;
  void require_free(const Use& use, const gen::Instruction& writer) const;
  void touch(const gen::Instruction& in, std::span<const uint8_t> sources,
             std::span<const uint8_t> results);

  std::array<Use, offset::accumulator / gen::register_bytes> uses_;
  uint64_t clock_ = 100;
  uint64_t awaited_ = 0;
  uint16_t busy_tokens_ = 0;
};

}  // namespace genslc::sim
