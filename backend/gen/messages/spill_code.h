#pragma once

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// Appends spills and fills to a program, with whatever their payloads need on its target.
class SpillCode {
 public:
  explicit SpillCode(Program& program) : program_(program) {}

  // Whether one message can move a register of this size.
  static bool can_move(unsigned registers) {
    return std::has_single_bit(registers) && registers <= 8;
  }

  // The offset counts bytes in the thread's scratch memory. A masked register is stored for just
  // the enabled lanes, and filled for all of them.
  void spill(Reg value, uint32_t offset) {
    transfer(MemoryAccess::Operation::store, value, offset);
  }
  void fill(Reg value, uint32_t offset) { transfer(MemoryAccess::Operation::load, value, offset); }

  // Distant slots are reached by changing r0. Call this before a branch or another reader of r0.
  void restore_thread_header() { move_scratch_base(0); }

 private:
  void transfer(MemoryAccess::Operation operation, Reg value, uint32_t offset);
  Reg header_with(uint32_t address);
  void move_scratch_base(uint32_t offset);

  Program& program_;
  uint32_t base_offset_ = 0;
};

}  // namespace genslc::backend
