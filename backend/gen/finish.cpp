#include "backend/gen/finish.h"

#include "backend/gen/add_dependencies.h"
#include "backend/gen/unread_flags.h"
#include "isa/gen/footprint.h"

namespace genslc::backend {
namespace {

using gen::Instruction;
using isa::Encoding;
using isa::Erratum;
using isa::Feature;

bool is_slow_to_release_its_sources(const Instruction& in) {
  return in.opcode == Opcode::math &&
         (in.function == gen::MathFunction::pow || in.function == gen::MathFunction::fdiv);
}

bool writes_two_registers(const Instruction& in) {
  return gen::destination_footprint(in).registers() > 1;
}

// A JIP is where the thread goes when no channel is left: the end of the innermost block. A UIP is
// where the departing channels resume.
class Finisher {
 public:
  Finisher(const isa::Target& target, unsigned simd) : target_(target), simd_(simd), blocks_(1) {}

  std::vector<Instruction> run(std::span<const Allocation::Step> steps,
                               std::vector<KernelAnalysis::Note>* notes) {
    code_.reserve(steps.size() + 8);
    if (target_.has(Erratum::idle_first_instruction) && needs_lead_in(steps[0]))
      add(gen::mov(8, gen::null(), gen::imm_ud(0)).unmasked());
    for (const Allocation::Step& step : steps) {
      if (step.role == Role::loop_begin)
        begin_loop();
      else if (step.role == Role::halt_target)
        add_halt_target(step.hw);
      else if (is_branch(step.hw.opcode))
        add_branch(step.hw);
      else
        add_guarded(step.hw);
      if (notes != nullptr) notes->resize(code_.size(), step.note);
    }
    return std::move(code_);
  }

 private:
  struct Block {
    int32_t start = 0;  // The `if`, or a loop's first instruction.
    bool is_loop = false;
    int32_t otherwise = -1;
    std::vector<int32_t> awaiting_end;  // Their JIP is the end of the current arm.
    std::vector<int32_t> breaks;
  };

  int32_t here() const { return static_cast<int32_t>(code_.size()); }

  // Nothing is lost yet if the first instruction writes the disabled channels too.
  static bool can_ignore_mask(const Instruction& in) {
    return is_arithmetic(in.opcode) && !writes_flag(in);
  }

  bool needs_lead_in(const Allocation::Step& first) const {
    return first.role == Role::loop_begin ||
           !(first.hw.no_mask || first.hw.exec_size == simd_ || can_ignore_mask(first.hw));
  }

  void add(const Instruction& in) {
    if (target_.has(Erratum::unread_flag)) flags_.note(in);
    has_used_accumulator_ |= in.write_accumulator;
    code_.push_back(in);
  }

  void move_extended_descriptor(Instruction& send) {
    constexpr unsigned dword = 1;
    add(gen::mov(1, gen::address(2 * dword, gen::Type::ud),
                 gen::imm_ud(send.message.extended_descriptor() | send.end_of_thread << 5))
            .unmasked());
    send.opcode = split_form_of(send.opcode);
    send.extended_descriptor_in_register = true;
    send.extended_address = dword;
  }

  void guard_message(Instruction& send) {
    send.no_preemption =
        send.src[0].reg == gen::preemption_register && target_.has(Erratum::preempted_payload);
    if (send.message.unit == gen::Unit::gateway && target_.has(Erratum::stale_notification))
      add(gen::clear_notification());
  }

  void add_guarded(Instruction in) {
    if (code_.empty() && in.exec_size != simd_ && target_.has(Erratum::idle_first_instruction))
      in.no_mask = true;
    if (in.message.extended_control % 16 != 0 && !target_.has(Encoding::wide_extended_descriptor))
      move_extended_descriptor(in);
    if (is_send(in.opcode)) guard_message(in);
    if (in.end_of_thread && has_used_accumulator_ && target_.has(Erratum::accumulator_at_end))
      add(gen::mov(16, gen::accumulator(gen::Type::f), gen::imm_f(0)).unmasked());
    if (in.end_of_thread && target_.has(Erratum::unread_flag)) {
      flags_.note(in);
      for (unsigned flag = 0; flag < 2; ++flag) {
        if (flags_.includes(flag))
          add(gen::mov(1, gen::null(), gen::flag(2 * flag, gen::Type::ud)).unmasked());
      }
    }
    if (!code_.empty() && is_slow_to_release_its_sources(code_.back()) &&
        writes_two_registers(in) && target_.has(Erratum::pow_before_wide_write)) {
      add({});
    }
    add(in);
  }

  void begin_loop() {
    if (target_.has(Feature::mask_stack)) add(gen::branch(Opcode::do_, simd_));
    blocks_.push_back({.start = here(), .is_loop = true});
    if (target_.has(Erratum::unread_flag)) flags_.begin_loop();
  }

  void end_arm() {
    for (int32_t jump : blocks_.back().awaiting_end) code_[jump].jip = here();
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
        for (int32_t jump : blocks_.back().breaks) code_[jump].uip = here();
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
    auto block = blocks_.rbegin();
    while (!block->is_loop) ++block;
    return *block;
  }

  void close_if(Instruction endif) {
    const int32_t start = blocks_.back().start;
    const int32_t otherwise = blocks_.back().otherwise;
    if (otherwise >= 0) {
      code_[otherwise].jip = here();
      code_[otherwise].branch_control = target_.has(Erratum::else_skips_endif);
      if (code_[otherwise].branch_control) add({});
      code_[otherwise].uip = here();
    }
    code_[start].jip = otherwise >= 0 ? otherwise + 1 : here();
    code_[start].uip = here();
    end_arm();
    blocks_.pop_back();
    blocks_.back().awaiting_end.push_back(here());
    endif.jip = here() + 1;
    add(endif);
  }

  // Channels that never halted must halt to the same place too.
  void add_halt_target(Instruction last) {
    const bool has_stack = target_.has(Feature::mask_stack);
    last.jip = last.uip = has_stack ? here() : here() + 1;
    end_arm();
    for (int32_t halt : halts_) code_[halt].uip = last.uip;
    flags_.reach_halt_target();
    add(has_stack ? gen::resume_halted_channels() : last);
  }

  const isa::Target& target_;
  unsigned simd_;
  std::vector<Instruction> code_;
  std::vector<Block> blocks_;
  std::vector<int32_t> halts_;
  UnreadFlags flags_;
  bool has_used_accumulator_ = false;
};

}  // namespace

std::vector<Instruction> finish(const Allocation& allocation, const isa::Target& target,
                                unsigned simd, std::vector<KernelAnalysis::Note>* notes) {
  std::vector<Instruction> code = Finisher(target, simd).run(allocation.steps, notes);
  if (target.has(Feature::software_scoreboard)) add_dependencies(code, notes);
  if (target.has(Erratum::fetch_past_end)) {
    code.emplace_back();
    if (notes != nullptr) notes->push_back(notes->back());
  }
  return code;
}

}  // namespace genslc::backend
