// Follows the thread through the program, and tracks which virtual register each dword of the
// register file holds. This is the idea of regalloc2's checker, and it needs no live ranges.
//
// The thread may run both arms of every `if`, and skipping an arm can only overwrite less, so one
// path is enough: straight down, and twice through each loop.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "backend/gen/mir/validate.h"

namespace genslc::backend {
namespace {

class AllocationChecker {
 public:
  explicit AllocationChecker(const Program& program)
      : program_(program),
        file_(program.file()),
        values_(program.regs.size()),
        owners_(size_t{file_.count} * file_.bytes / 4, Reg::none) {}

  void run() {
    for (here_ = 0; here_ < program_.code.size(); ++here_) check_locations(program_.code[here_]);
    for (uint32_t index = 0; index < values_.size(); ++index) {
      const Reg reg{index};
      if (program_.regs[reg].is_fixed() && values_[reg].first_mention != none) write(reg);
    }
    walk(0, program_.code.size(), true);
  }

 private:
  static constexpr uint32_t none = ~0U;

  struct Value {
    uint32_t first_mention = none, last_mention = 0;
    bool is_written = false;
    Reg overwritten_by = Reg::none;
  };

  void require(bool holds, std::string_view fault) const {
    if (!holds) fail_at(program_, here_, fault);
  }
  unsigned begin_of(Reg reg) const { return program_.regs[reg].location; }
  unsigned end_of(Reg reg) const { return begin_of(reg) + program_.regs[reg].bytes; }

  void check_locations(const Instr& instr) {
    for (Reg reg : program_.refs(instr)) {
      const RegInfo& info = program_.regs[reg];
      require(end_of(reg) <= file_.count * file_.bytes, "a register is outside the file");
      require(info.location % (info.is_scalar() ? 4 : file_.bytes) == 0,
              "a register is misaligned");
      require(!info.is_fixed() || info.location == info.fixed * file_.bytes,
              "a register of the thread's payload has moved");
      values_[reg].first_mention = std::min(values_[reg].first_mention, here_);
      values_[reg].last_mention = here_;
    }
    // The hardware may write a result's first register before it has read a source's second.
    for (Reg def : program_.defs(instr)) {
      for (Reg use : program_.uses(instr)) {
        require(def == use || end_of(def) <= begin_of(use) || end_of(use) <= begin_of(def),
                "a result overlaps a source");
      }
    }
    if (instr.is_send()) check_send(instr);
  }

  void check_send(const Instr& send) const {
    const std::span<const Reg> payload = program_.payload(send);
    const size_t cut = send.split_after != 0 ? send.split_after : payload.size();
    require(send.split_after == 0 || program_.has(isa::Feature::split_send),
            "the target cannot split a send");
    require(are_consecutive(payload.first(cut)) && are_consecutive(payload.subspan(cut)),
            "its payload is not in consecutive registers");
    require(are_consecutive(program_.defs(send)), "its results are not in consecutive registers");
    for (Reg reg : payload) {
      require(
          !send.hw.end_of_thread || begin_of(reg) >= file_.first_for_end_of_thread() * file_.bytes,
          "the payload that ends the thread is not in the last registers");
    }
  }

  bool are_consecutive(std::span<const Reg> run) const {
    const auto has_gap = [&](Reg a, Reg b) { return end_of(a) != begin_of(b); };
    return std::ranges::adjacent_find(run, has_gap) == run.end();
  }

  // A loop that is being repeated does not repeat the loops inside it again.
  void walk(uint32_t first, uint32_t end, bool repeats_loops) {
    std::vector<uint32_t> open_loops;
    for (uint32_t position = first; position < end; ++position) {
      const Instr& instr = program_.code[position];
      here_ = position;
      for (Reg reg : program_.uses(instr)) read(reg);
      for (Reg reg : program_.defs(instr)) write(reg);
      if (instr.role == Role::loop_begin) open_loops.push_back(position);
      if (instr.hw.opcode != Opcode::while_) continue;
      const uint32_t start = open_loops.back();
      open_loops.pop_back();
      end_trip(start, position);
      if (repeats_loops) walk(start, position + 1, false);
    }
  }

  // A value that only the loop's body mentions is computed afresh on each trip.
  void end_trip(uint32_t start, uint32_t end) {
    for (const Instr& instr : std::span(program_.code).subspan(start, end - start)) {
      for (Reg reg : program_.defs(instr)) {
        Value& value = values_[reg];
        if (value.first_mention < start || value.last_mention > end ||
            program_.regs[reg].is_fixed())
          continue;
        value.is_written = false;
        value.overwritten_by = Reg::none;
      }
    }
  }

  void read(Reg reg) const {
    const Reg other = values_[reg].overwritten_by;
    if (other != Reg::none)
      fail_at(program_, here_,
              fmt::format("%{} has been overwritten by %{}", to_index(reg), to_index(other)));
  }

  // Writing a value again does not mend it, because other lanes may need what it held before.
  void write(Reg reg) {
    values_[reg].is_written = true;
    for (unsigned dword = begin_of(reg) / 4; dword < end_of(reg) / 4; ++dword) {
      const Reg owner = std::exchange(owners_[dword], reg);
      if (owner != Reg::none && owner != reg && values_[owner].is_written)
        values_[owner].overwritten_by = reg;
    }
  }

  const Program& program_;
  const isa::RegisterFile& file_;
  PerReg<Value> values_;
  std::vector<Reg> owners_;  // Of each dword.
  uint32_t here_ = 0;
};

}  // namespace

void check_allocation(const Program& program) { AllocationChecker(program).run(); }

}  // namespace genslc::backend
