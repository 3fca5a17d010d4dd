// Checks the software scoreboard at run time. The simulator does each instruction's work at once,
// but its registers count as busy until the kernel has waited for it. Touching a busy register
// traps.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/eu/register_file.h"
#include "sim/eu/step.h"

namespace genslc::sim {

class InFlight {
 public:
  explicit InFlight(const isa::Target& target)
      : target_(target), uses_(target.registers.count + 1) {}

  void await(const gen::Instruction& in);
  // Starts an arithmetic instruction, whose indirect addresses have been resolved.
  void start(const Step& step, uint32_t enabled);
  void start(const gen::Instruction& send, const gen::Message& message);
  void read_address() const { require_written(uses_.back()); }
  // The tokens of the messages whose results have not been waited for.
  isa::TokenMask busy_tokens() const { return busy_tokens_; }
  // Called after each instruction that runs in order.
  void advance() { ++clock_; }

 private:
  struct Use {
    uint64_t written = 0, read = 0;  // The times of the last accesses by in-order instructions.
    isa::TokenMask writers = 0, readers = 0;  // Masks of tokens.
  };

  bool has_finished(uint64_t time) const;
  void require_written(const Use& use) const;
  void require_free(const Use& use, const gen::Instruction& writer) const;
  void touch(const gen::Instruction& in, std::span<const uint16_t> sources,
             std::span<const uint16_t> results);

  const isa::Target& target_;
  std::vector<Use> uses_;  // One for each general register, and then one for a0.
  uint64_t clock_ = 100;
  uint64_t awaited_ = 0;
  isa::TokenMask busy_tokens_ = 0;
};

}  // namespace genslc::sim
