// Follows the code from its start, and knows which flags some path has written and not read since.
// Rule W1 needs those read before the thread ends.

#pragma once

#include "backend/gen/program.h"

namespace genslc::backend {

class UnreadFlags {
 public:
  void note(const gen::Instruction& in);
  void begin_loop() { blocks_.push_back({.exits_before = exits_, .is_loop = true}); }
  void reach_halt_target() { words_ |= blocks_.front().jumped_with; }
  bool includes(unsigned flag_register) const { return (words_ >> 2 * flag_register & 3) != 0; }

 private:
  struct Block {
    unsigned jumped_with = 0;  // The unread words of every jump to its end.
    unsigned exits_before = 0;
    bool is_loop = false;
  };

  void note_branch(Opcode opcode);

  unsigned words_ = 0;
  unsigned exits_ = 0;  // A count of `break` and `halt`.
  std::vector<Block> blocks_ = {{}};
};

}  // namespace genslc::backend
