// Follows the code from its start, and knows which flags some path has written and not read since.
// Rule W1 says that those must be read before the thread ends.

#pragma once

#include "backend/gen/mir/architecture_use.h"

namespace genslc::backend {

class UnreadFlags {
 public:
  explicit UnreadFlags(const isa::RegisterFile& file) : file_(file) {}

  void pass(const Instr& instr);
  bool includes(unsigned flag_register) const { return (words_ >> 2 * flag_register & 3) != 0; }

 private:
  struct Block {
    unsigned jumped_with = 0;  // The unread words of every jump to its end.
    unsigned exits_before = 0;
    bool is_loop = false;
  };

  void note_branch(Opcode opcode);

  const isa::RegisterFile& file_;
  unsigned words_ = 0;
  unsigned exits_ = 0;  // A count of `break` and `halt`.
  std::vector<Block> blocks_ = {{}};
};

}  // namespace genslc::backend
