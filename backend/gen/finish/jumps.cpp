// A branch has up to two targets. Its JIP is where the thread goes when no lane is left, which is
// the end of the innermost arm or loop. Its UIP is where the lanes that leave will resume.

#include <algorithm>
#include <utility>

#include "backend/gen/finish/passes.h"

namespace genslc::backend {
namespace {

using gen::Instruction;

class JumpAimer {
 public:
  explicit JumpAimer(Program& program)
      : program_(program), old_(std::exchange(program.code, {})), blocks_(1) {}

  void run() {
    program_.code.reserve(old_.size() + 8);
    for (const Instr& instr : old_) {
      current_ = &instr;
      if (instr.role == Role::loop_begin)
        begin_loop();
      else if (instr.role == Role::halt_target)
        add_halt_target(instr.hw);
      else if (is_branch(instr.hw.opcode))
        add_branch(instr.hw);
      else
        program_.code.push_back(instr);
    }
  }

 private:
  struct Block {
    int32_t start = 0;  // The `if`, or a loop's first instruction.
    bool is_loop = false;
    int32_t otherwise = -1;             // The `else`.
    std::vector<int32_t> awaiting_end;  // Their JIP is the end of the current arm.
    std::vector<int32_t> breaks;
  };

  int32_t here() const { return static_cast<int32_t>(program_.code.size()); }
  Instruction& at(int32_t position) { return program_.code[position].hw; }
  void add(const Instruction& in) { program_.code.push_back(beside(*current_, in)); }

  void begin_loop() {
    if (program_.has(isa::Feature::mask_stack)) add(gen::branch(Opcode::do_, program_.simd));
    blocks_.push_back({.start = here(), .is_loop = true});
  }

  void end_arm() {
    for (int32_t jump : blocks_.back().awaiting_end) at(jump).jip = here();
    blocks_.back().awaiting_end.clear();
  }

  void add_branch(Instruction in) {
    switch (in.opcode) {
      case Opcode::if_: blocks_.push_back({.start = here()}); break;
      case Opcode::else_:
        end_arm();
        blocks_.back().otherwise = here();
        break;
      case Opcode::endif: return close_if(in);
      case Opcode::while_:
        // An empty loop still needs something to jump to.
        if (blocks_.back().start == here()) add({});
        end_arm();
        for (int32_t jump : blocks_.back().breaks) at(jump).uip = here();
        in.jip = blocks_.back().start;
        blocks_.pop_back();
        break;
      default:
        blocks_.back().awaiting_end.push_back(here());
        (in.opcode == Opcode::halt ? halts_ : innermost_loop().breaks).push_back(here());
    }
    add(in);
  }

  Block& innermost_loop() {
    return *std::ranges::find(blocks_.rbegin(), blocks_.rend(), true, &Block::is_loop);
  }

  void close_if(Instruction endif) {
    const int32_t start = blocks_.back().start;
    const int32_t otherwise = blocks_.back().otherwise;
    if (otherwise >= 0) {
      at(otherwise).jip = here();
      // F5: the `else` joins at a `nop` before the `endif`.
      at(otherwise).branch_control = program_.has(isa::Erratum::else_skips_endif);
      if (at(otherwise).branch_control) add({});
      at(otherwise).uip = here();
    }
    at(start).jip = otherwise >= 0 ? otherwise + 1 : here();
    at(start).uip = here();
    end_arm();
    blocks_.pop_back();
    blocks_.back().awaiting_end.push_back(here());
    endif.jip = here() + 1;
    add(endif);
  }

  // F6: lanes that never halted must halt to the same place too.
  void add_halt_target(Instruction last) {
    const bool has_stack = program_.has(isa::Feature::mask_stack);
    last.jip = last.uip = has_stack ? here() : here() + 1;
    end_arm();
    for (int32_t halt : halts_) at(halt).uip = last.uip;
    add(has_stack ? gen::resume_halted_channels() : last);
  }

  Program& program_;
  const std::vector<Instr> old_;
  const Instr* current_ = nullptr;
  std::vector<Block> blocks_;
  std::vector<int32_t> halts_;
};

}  // namespace

bool aim_jumps(Program& program, const Attempt&) {
  if (std::ranges::none_of(program.code, &Instr::is_control_flow)) return false;
  JumpAimer(program).run();
  return true;
}

}  // namespace genslc::backend
