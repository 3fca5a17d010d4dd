#pragma once

#include <vector>

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// Numbers the arms of branches and the bodies of loops, on a walk through a program. An instruction
// dominates the current one if its arm is still open.
class Arms {
 public:
  void pass(const Instr& instr) {
    const Opcode opcode = instr.hw.opcode;
    if (opcode == Opcode::else_ || opcode == Opcode::endif || opcode == Opcode::while_) {
      is_open_[open_.back()] = false;
      open_.pop_back();
    }
    if (opcode == Opcode::if_ || opcode == Opcode::else_ || instr.role == Role::loop_begin) {
      open_.push_back(is_open_.size());
      is_open_.push_back(true);
    }
  }

  uint32_t current() const { return open_.back(); }
  bool is_open(uint32_t arm) const { return is_open_[arm]; }

 private:
  std::vector<uint32_t> open_ = {0};
  std::vector<bool> is_open_ = {true};
};

}  // namespace genslc::backend
