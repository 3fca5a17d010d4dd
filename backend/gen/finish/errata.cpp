// The workarounds that change or add single instructions. The labels, such as W8, are those of
// docs/hardware-checks.md.

#include "backend/gen/finish/passes.h"
#include "backend/gen/finish/unread_flags.h"
#include "isa/gen/footprint.h"

namespace genslc::backend {
namespace {

using gen::Instruction;
using isa::Erratum;

class Workarounds {
 public:
  explicit Workarounds(Program& program) : program_(program), flags_(program.file()) {}

  bool run() {
    if (program_.has(Erratum::idle_first_instruction)) idle_first_instruction(program_.code[0]);
    for (; here_ < program_.code.size(); ++here_) {
      Instr& instr = program_.code[here_];
      if (instr.hw.opcode == Opcode::cmp && instr.hw.dst.is_null()) compare_to_null(instr.hw);
      if (instr.is_send()) guard_send(instr.hw);
      if (program_.has(Erratum::unread_flag)) unread_flag(instr);
      if (program_.has(Erratum::pow_before_wide_write)) pow_before_wide_write(instr);
      has_used_accumulator_ |= instr.hw.write_accumulator;
    }
    // W15: the instruction after the last send is fetched too.
    if (program_.has(Erratum::fetch_past_end))
      insertions_.before(here_, beside(program_.code.back(), {}));
    return insertions_.apply(program_.code) || has_changed_;
  }

 private:
  void insert(const Instruction& in) {
    insertions_.before(here_, beside(program_.code[here_], in));
    follows_slow_math_ = false;
  }

  // W8. The first instruction can use NoMask, because no register is live yet. That would be wrong
  // for one that writes a flag, sends or begins a loop, so a `mov` to null goes before those.
  void idle_first_instruction(Instr& first) {
    Instruction& in = first.hw;
    const bool is_loop = first.role == Role::loop_begin;
    if (!is_loop && (in.no_mask || in.exec_size == program_.simd)) return;
    has_changed_ = true;
    if (is_arithmetic(in.opcode) && !writes_flag(in))
      in.no_mask = true;
    else
      insert(gen::mov(program_.file().narrowest_simd(), gen::null(), gen::imm_ud(0)).unmasked());
  }

  // W9 and R19.
  void compare_to_null(Instruction& compare) {
    const bool retypes = compare.exec_size == 16 && program_.has(Erratum::wide_compare);
    if (retypes) compare.dst.type = gen::Type::d;
    compare.switch_thread = program_.has(Erratum::compare_needs_switch);
    has_changed_ |= retypes || compare.switch_thread;
  }

  // W16, W14 and W7.
  void guard_send(Instruction& send) {
    send.no_preemption =
        program_.has(Erratum::preempted_payload) &&
        send.src[0].byte_offset() == gen::preemption_register * program_.file().bytes;
    has_changed_ |= send.no_preemption;
    if (send.message.unit == gen::Unit::gateway && program_.has(Erratum::stale_notification))
      insert(gen::clear_notification());
    if (send.end_of_thread && has_used_accumulator_ && program_.has(Erratum::accumulator_at_end))
      insert(gen::mov(16, gen::accumulator(gen::Type::f), gen::imm_f(0)).unmasked());
  }

  // W1.
  void unread_flag(const Instr& instr) {
    flags_.pass(instr);
    if (!instr.hw.end_of_thread) return;
    for (unsigned word = 0; word < program_.file().flag_words; word += 2) {
      if (flags_.includes(word / 2))
        insert(gen::mov(1, gen::null(), gen::flag(word, gen::Type::ud)).unmasked());
    }
  }

  // W3.
  void pow_before_wide_write(const Instr& instr) {
    if (instr.role == Role::loop_begin) return;
    const Instruction& in = instr.hw;
    if (follows_slow_math_ && !instr.is_control_flow()) {
      const isa::RegisterFile& file = program_.file();
      if (gen::destination_footprint(file, in).registers(file) > 1) insert({});
    }
    follows_slow_math_ = in.opcode == Opcode::math && (in.function == gen::MathFunction::pow ||
                                                       in.function == gen::MathFunction::fdiv);
  }

  Program& program_;
  Insertions insertions_;
  uint32_t here_ = 0;
  UnreadFlags flags_;
  bool has_used_accumulator_ = false;
  bool follows_slow_math_ = false;
  bool has_changed_ = false;
};

}  // namespace

bool avoid_errata(Program& program, const Attempt&) { return Workarounds(program).run(); }

}  // namespace genslc::backend
