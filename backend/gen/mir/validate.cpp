#include "backend/gen/mir/validate.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/mir/text.h"
#include "isa/gen/footprint.h"

namespace genslc::backend {
namespace {

class Validator {
 public:
  explicit Validator(const Program& program)
      : program_(program), is_written_(program.regs.size()), has_write_(program.regs.size()) {}

  void run() {
    for (here_ = 0; here_ < program_.code.size(); ++here_) check_lists(program_.code[here_]);
    bool has_ended = false;
    for (here_ = 0; here_ < program_.code.size(); ++here_) {
      const Instr& instr = program_.code[here_];
      require(!has_ended || instr.hw.opcode == Opcode::nop, "it follows the end of the thread");
      has_ended |= instr.hw.end_of_thread;
      check_nesting(instr);
      check_send(instr);
      check_operands(instr);
      check_written(instr);
    }
    if (!has_ended) throw ir::Error::internal("the machine IR does not end the thread");
  }

 private:
  void require(bool holds, std::string_view fault) const {
    if (!holds) fail_at(program_, here_, fault);
  }

  // The printer and the other checks rely on these, so the instruction cannot be quoted.
  void check_lists(const Instr& instr) {
    const bool is_sound =
        instr.sources_before(std::size(instr.hw.src)) <= instr.use_count &&
        (instr.access == Instr::no_access || instr.access < program_.accesses.size()) &&
        std::ranges::all_of(program_.refs(instr),
                            [&](Reg reg) { return to_index(reg) < program_.regs.size(); });
    if (!is_sound)
      throw ir::Error::internal(fmt::format("instruction {} has a broken list", here_));
    for (Reg reg : program_.defs(instr)) has_write_[reg] = true;
    has_loop_markers_ |= instr.role == Role::loop_begin;
  }

  void check_nesting(const Instr& instr) {
    const Opcode opcode = instr.hw.opcode;
    const auto is_in = [&](Opcode wanted) { return !open_.empty() && open_.back() == wanted; };
    if (opcode == Opcode::if_) open_.push_back(opcode);
    if (instr.role == Role::loop_begin) open_.push_back(Opcode::do_);
    if (opcode == Opcode::else_) {
      require(is_in(Opcode::if_), "it is not in the first arm of an `if`");
      open_.back() = opcode;
    }
    if (opcode == Opcode::endif) {
      require(is_in(Opcode::if_) || is_in(Opcode::else_), "it is not in an `if`");
      open_.pop_back();
    }
    if (opcode == Opcode::while_ && has_loop_markers_) {
      require(is_in(Opcode::do_), "it is not at the end of a loop");
      open_.pop_back();
    }
    if (opcode == Opcode::break_ && has_loop_markers_)
      require(std::ranges::count(open_, Opcode::do_) != 0, "it is not in a loop");
    if (instr.hw.end_of_thread) require(open_.empty(), "it ends the thread inside a branch");
  }

  void check_send(const Instr& instr) const {
    require(instr.is_send() == (instr.access != Instr::no_access),
            "a send, and only a send, has an access");
    if (!instr.is_send()) {
      require(!instr.hw.end_of_thread, "only a send can end the thread");
      require(instr.def_count <= 1, "only a send has several results");
      require(instr.payload_count() == 0 || instr.role == Role::release,
              "only a send has a payload");
      return;
    }
    if (!instr.hw.src[0].is_null()) return;  // Its payload is in physical registers by now.
    require(instr.payload_count() != 0, "it has no payload");
    require(std::max(instr.header_uses, instr.split_after) <= instr.payload_count(),
            "its header or first run is longer than its payload");
    const auto is_scalar = [&](Reg reg) { return program_.regs[reg].is_scalar(); };
    require(std::ranges::none_of(program_.payload(instr), is_scalar) &&
                std::ranges::none_of(program_.defs(instr), is_scalar),
            "its payload and results are not whole registers");
  }

  void check_operands(const Instr& instr) const {
    if (instr.is_send() || !instr.has_code()) return;
    if (instr.def_count != 0) {
      require(instr.hw.dst.is_grf(), "its destination is not its virtual register");
      const RegInfo& info = program_.regs[program_.defs(instr)[0]];
      require(gen::destination_footprint(program_.file(), instr.hw).end <= info.bytes,
              "it writes past the end of its register");
    }
    for (unsigned i = 0; i < std::size(instr.hw.src); ++i) {
      const Operand source = program_.source(instr, i);
      if (source.reg == Reg::none) continue;
      require(gen::source_footprint(program_.file(), instr.hw, i).end <=
                  program_.regs[source.reg].bytes,
              "it reads past the end of a register");
    }
  }

  // A payload may have a register that nothing ever writes, in place of an undefined value.
  void check_written(const Instr& instr) {
    for (unsigned i = 0; Reg reg : program_.uses(instr)) {
      const bool is_padding = i++ < instr.payload_count() && !has_write_[reg];
      require(is_written_[reg] || program_.regs[reg].is_fixed() || is_padding,
              "it reads a register that has not been written");
    }
    for (Reg reg : program_.defs(instr)) is_written_[reg] = true;
  }

  const Program& program_;
  PerReg<bool> is_written_;  // So far.
  PerReg<bool> has_write_;   // Anywhere.
  std::vector<Opcode> open_;
  bool has_loop_markers_ = !program_.is_assigned;  // They go when the jumps get their targets.
  size_t here_ = 0;
};

}  // namespace

void validate(const Program& program) { Validator(program).run(); }

void fail_at(const Program& program, size_t position, std::string_view fault) {
  Program alone = program;
  alone.code = {program.code[position]};
  alone.code[0].location = {};
  std::string text = print(alone);
  text.pop_back();
  throw ir::Error::internal(fmt::format("instruction {} of the machine IR, `{}`: {}", position,
                                        text.substr(text.rfind('\n') + 1), fault),
                            program.code[position].location);
}

}  // namespace genslc::backend
