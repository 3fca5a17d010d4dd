// Checks jump targets. A backward walk meets the end of each block before its contents, so a stack
// of open blocks says where every branch ought to point.
#include <algorithm>

#include "isa/gen/checks/context.h"
#include "isa/gen/messages.h"

namespace genslc::gen {
namespace {

constexpr int32_t none = -1;
constexpr size_t max_if_depth = 15, max_loop_depth = 7;

struct Block {
  int32_t end;                // The `else`, `endif` or `while` that closes the current part.
  int32_t endif = none;       // For an `if`.
  int32_t loop_start = none;  // For a loop.
};

class FlowChecker {
 public:
  explicit FlowChecker(CheckContext& context) : c_(context), code_(context.instructions) {}

  void run() {
    for (here_ = std::ssize(code_) - 1; here_ >= 0; --here_) {
      const Instruction& in = code_[here_];
      c_.index = here_;
      if (is_branch(in.opcode)) check_branch(in);
      if (has_mask_stack_) check_mask_stack(in);
      if (in.end_of_thread) check_exit(in);
      if (is_send(in.opcode) && (!blocks_.empty() || follows_halt())) check_conditional_send(in);
      while (!blocks_.empty() && blocks_.back().loop_start == here_) blocks_.pop_back();
    }
    if (blocks_.empty()) return;
    c_.index = blocks_.back().end;
    c_.report("F4", "a block has no beginning");
  }

 private:
  void check_branch(const Instruction& in) {
    c_.forbid(in.exec_size == 32 && !c_.target.has(isa::Feature::simd32_branches), "F4",
              "this target has no SIMD32 branch");
    switch (in.opcode) {
      case Opcode::if_: return check_if(in);
      case Opcode::else_: return check_else(in);
      case Opcode::endif:
        c_.require(in.jip > here_ && in.jip <= next_join(), "F4",
                   "the JIP of `endif` passes the end of the enclosing block");
        return blocks_.push_back({.end = here_, .endif = here_});
      case Opcode::while_:
        c_.require(in.jip <= here_, "F4", "`while` jumps forwards");
        return blocks_.push_back({.end = here_, .loop_start = in.jip});
      case Opcode::break_:
      case Opcode::cont: return check_loop_exit(in);
      case Opcode::halt: return check_halt(in);
      default:
        c_.require(in.no_mask && in.exec_size == 1, "F4", "`jmpi` must be scalar and NoMask");
    }
  }

  void check_mask_stack(const Instruction& in) {
    if (in.dst.is(Arf::channel_enable) && blocks_.empty()) halt_target_ = here_;
    c_.forbid(in.opcode == Opcode::do_ && loops_started_++ >= loops_ended_, "F12",
              "`do` has no `while`");
    if (in.opcode != Opcode::while_ && in.opcode != Opcode::endif) return;
    const size_t loops = std::ranges::count(blocks_, none, &Block::endif);
    c_.require(loops <= max_loop_depth && blocks_.size() - loops <= max_if_depth, "F12",
               "blocks nest deeper than the mask stack");
    if (in.opcode == Opcode::endif) return;
    ++loops_ended_;
    c_.require(in.jip > 0 && code_[in.jip - 1].opcode == Opcode::do_, "F12",
               "a loop does not start with `do`");
  }

  // The next instruction at which disabled lanes may resume. A thread with no enabled lane must not
  // jump past it.
  int32_t next_join() const {
    if (!blocks_.empty()) return blocks_.back().end;
    return halt_target_ == none ? last_message_ : halt_target_;
  }

  bool is_end_of_block(int32_t target) const {
    return target == next_join() ||
           (target > here_ && target < next_join() && code_[target].opcode == Opcode::halt);
  }

  Block* open_if() {
    const bool found = !blocks_.empty() && blocks_.back().endif != none;
    c_.require(found, "F4", "`if` or `else` has no `endif`");
    return found ? &blocks_.back() : nullptr;
  }

  void check_if(const Instruction& in) {
    const Block* block = open_if();
    if (!block) return;
    c_.require(in.jip == (block->end == block->endif ? block->endif : block->end + 1), "F4",
               "the JIP of `if` is not after its `else` or at its `endif`");
    c_.require(in.uip == block->endif, "F4", "the UIP of `if` is not its `endif`");
    blocks_.pop_back();
  }

  void check_else(const Instruction& in) {
    Block* block = open_if();
    if (!block) return;
    c_.require(block->end == block->endif, "F4", "an `if` has two `else`s");
    c_.require(in.uip == block->endif, "F4", "the UIP of `else` is not its `endif`");
    if (c_.target.has(isa::Erratum::else_skips_endif)) {
      c_.require(
          in.branch_control && in.jip == block->endif - 1 && code_[in.jip].opcode == Opcode::nop,
          "F5", "`else` must have BranchCtrl and join at a `nop` before its `endif`");
    } else {
      c_.require(in.jip == block->endif, "F4", "the JIP of `else` is not its `endif`");
    }
    block->end = here_;
  }

  void check_loop_exit(const Instruction& in) {
    auto loop = blocks_.rbegin();
    while (loop != blocks_.rend() && loop->loop_start == none) ++loop;
    c_.require(loop != blocks_.rend() && in.uip == loop->end, "F4",
               "the UIP of `break` or `cont` is not the `while` of its loop");
    c_.require(is_end_of_block(in.jip), "F4", "the JIP is not the end of the innermost block");
  }

  void check_halt(const Instruction& in) {
    if (has_mask_stack_) {
      c_.require(in.uip == halt_target_, "F6",
                 "the target of `halt` does not bring the halted lanes back");
    } else if (in.uip == here_ + 1 && in.predicate == Predicate::none && blocks_.empty()) {
      halt_target_ = in.uip;
    } else {
      c_.require(in.uip == halt_target_, "F6", "no unconditional `halt` precedes this one's UIP");
      c_.forbid(exit_keeps_all_pixels_ && c_.state && c_.state->fragment.kills_pixels, "F7",
                "discarded pixels reach the render target: its write has no predicate or header");
    }
    if (in.uip == halt_target_)
      c_.require(is_end_of_block(in.jip), "F4", "the JIP is not the end of the innermost block");
  }

  bool follows_halt() const { return halt_target_ != none && here_ > first_halt_; }

  void check_conditional_send(const Instruction& in) {
    if (!in.no_mask || !c_.target.has(isa::Feature::fused_units)) return;
    c_.require(in.predicate != Predicate::none || is_harmless_when_idle(c_.target, in), "F11",
               "a message with NoMask in control flow is sent even when no lane is enabled");
  }

  void check_exit(const Instruction& in) {
    c_.require(blocks_.empty() && halt_target_ == none, "S2",
               "the thread ends inside control flow");
    exit_keeps_all_pixels_ = in.message.unit == Unit::render_cache &&
                             in.predicate == Predicate::none && !in.message.has_header();
  }

  CheckContext& c_;
  const std::vector<Instruction>& code_;
  std::vector<Block> blocks_;
  const int32_t first_halt_ =
      std::ranges::find(code_, Opcode::halt, &Instruction::opcode) - code_.begin();
  const int32_t last_message_ = std::ssize(code_) - (code_.back().opcode == Opcode::nop ? 2 : 1);
  const bool has_mask_stack_ = c_.target.has(isa::Feature::mask_stack);
  unsigned loops_started_ = 0, loops_ended_ = 0;
  int32_t here_ = 0;
  int32_t halt_target_ = none;
  bool exit_keeps_all_pixels_ = false;
};

}  // namespace

void check_control_flow(CheckContext& context) { FlowChecker(context).run(); }

}  // namespace genslc::gen
