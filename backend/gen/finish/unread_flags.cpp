#include "backend/gen/finish/unread_flags.h"

#include <algorithm>

namespace genslc::backend {

void UnreadFlags::pass(const Instr& instr) {
  const gen::Instruction& in = instr.hw;
  if (instr.role == Role::loop_begin) blocks_.push_back({.exits_before = exits_, .is_loop = true});
  if (instr.role == Role::halt_target) words_ |= blocks_.front().jumped_with;
  if (in.opcode == Opcode::else_ || in.opcode == Opcode::endif || in.opcode == Opcode::while_)
    words_ |= blocks_.back().jumped_with;
  const ArchitectureUse use = architecture_use(instr, file_);
  words_ = (words_ & ~use.reads) | use.writes;
  if (is_branch(in.opcode)) note_branch(in.opcode);
}

void UnreadFlags::note_branch(Opcode opcode) {
  if (opcode == Opcode::if_) blocks_.push_back({.exits_before = exits_});
  if (opcode == Opcode::endif || opcode == Opcode::while_) {
    const bool has_exits = blocks_.back().exits_before != exits_;
    blocks_.pop_back();
    // An `endif` that no lane reaches jumps on, and a loop's next trip may halt.
    if (has_exits)
      (opcode == Opcode::endif ? blocks_.back() : blocks_.front()).jumped_with |= words_;
    return;
  }
  blocks_.back().jumped_with |= words_;
  if (opcode == Opcode::if_ || opcode == Opcode::else_) return;
  ++exits_;
  Block& left = opcode == Opcode::halt
                    ? blocks_.front()
                    : *std::ranges::find(blocks_.rbegin(), blocks_.rend(), true, &Block::is_loop);
  left.jumped_with |= words_;
}

}  // namespace genslc::backend
