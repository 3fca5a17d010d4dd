// Rematerialisation (Briggs, Cooper and Torczon, 1992). The optimiser shares equal values however
// far apart their users are, so long code can hold hundreds of values like `x + 0.25` for a second
// use. One instruction computes such a value again, which is cheaper than a spill and a fill.
//
// Nothing is gained if that keeps the instruction's sources live instead. So each source must be
// live there anyway, or have many readers, or be rematerialised in turn.

#include <algorithm>
#include <ranges>
#include <utility>

#include "backend/gen/allocate/passes.h"
#include "backend/gen/mir/architecture_use.h"
#include "backend/gen/mir/arms.h"

namespace genslc::backend {
namespace {

constexpr uint32_t shortest_wait = 64;  // In instructions.
constexpr unsigned deepest_chain = 3;
constexpr uint32_t many_readers = 16;

// Whether it depends on nothing but its sources, and changes nothing but its result.
bool is_repeatable(const Program& program, const Instr& instr) {
  const auto is_state = [](const gen::Operand& source) {
    return source.file == gen::File::arf && !source.is_null();
  };
  return instr.role == Role::ordinary && std::ranges::none_of(instr.hw.src, is_state) &&
         instr.def_count == 1 && !instr.partial && instr.order == MemoryOrder::none &&
         is_arithmetic(instr.hw.opcode) && instr.hw.opcode != Opcode::math &&
         architecture_use(instr, program.file()).is_none();
}

// On some targets all arithmetic overwrites the accumulator, so none may be put where it is live.
std::vector<bool> find_live_accumulator(const Program& program) {
  const std::vector<Instr>& code = program.code;
  std::vector<bool> is_live(code.size() + 1);
  for (size_t i = code.size(); i-- > 0;) {
    const ArchitectureUse use = architecture_use(code[i], program.file());
    is_live[i] = (use.reads & ArchitectureUse::accumulator) != 0 ||
                 (is_live[i + 1] && (use.writes & ArchitectureUse::accumulator) == 0);
  }
  return is_live;
}

class Rematerialiser {
 public:
  Rematerialiser(Program& program, const PerReg<LiveRange>& live_ranges, unsigned register_limit)
      : program_(program),
        live_ranges_(live_ranges),
        values_(program.regs.size()),
        is_accumulating_(find_live_accumulator(program)) {
    for (int bytes : pressure_profile(program, live_ranges_, Scalars::packed)) {
      const bool is_over_limit = bytes > static_cast<int>(register_limit * program.file().bytes);
      over_limit_before_.push_back(over_limit_before_.back() + (is_over_limit ? 1 : 0));
    }
    for (const Instr& instr : program.code) {
      for (Reg reg : program.defs(instr)) ++values_[reg].writes;
      for (Reg reg : program.uses(instr)) ++values_[reg].readers;
    }
  }

  void run() {
    old_ = std::exchange(program_.code, {});
    program_.code.reserve(old_.size());
    for (here_ = 0; here_ < old_.size(); ++here_) {
      const Instr& instr = old_[here_];
      arms_.pass(instr);
      const bool can_repeat = is_repeatable(program_, instr);
      program_.code.push_back(with_current_sources(instr));
      for (Reg reg : program_.defs(instr)) {
        State& value = values_[reg];
        if (can_repeat && value.writes == 1 && !program_.regs[reg].is_fixed())
          value.definition = here_;
        value.definition_arm = arms_.current();
        value.last_mention = here_;
      }
    }
  }

 private:
  static constexpr uint32_t none = ~0U;

  struct State {
    uint32_t writes = 0;
    uint32_t readers = 0;
    uint32_t definition = none;  // The position of its only write.
    uint32_t definition_arm = 0;
    Reg copy = Reg::none;
    uint32_t copy_arm = 0;
    uint32_t last_mention = 0;
  };

  bool has_waited(const State& value) const {
    if (value.copy != Reg::none && !arms_.is_open(value.copy_arm)) return true;
    return here_ - value.last_mention > shortest_wait &&
           over_limit_before_[here_] != over_limit_before_[value.last_mention];
  }

  bool can_recompute(Reg reg, unsigned depth) const {
    const State& value = values_[reg];
    if (value.definition == none || depth == 0 || !arms_.is_open(value.definition_arm))
      return false;
    return std::ranges::all_of(program_.uses(old_[value.definition]), [&](Reg source) {
      const State& state = values_[source];
      if (state.writes > (program_.regs[source].is_fixed() ? 0 : 1)) return false;
      return live_ranges_[source].end >= here_ || state.readers >= many_readers ||
             can_recompute(source, depth - 1);
    });
  }

  // The register to read a value from now.
  Reg current(Reg reg, unsigned depth) {
    State& value = values_[reg];
    if (!is_accumulating_[here_] && has_waited(value) && can_recompute(reg, depth)) {
      value.copy = recompute(reg, depth);
      value.copy_arm = arms_.current();
    }
    value.last_mention = here_;
    return value.copy != Reg::none && arms_.is_open(value.copy_arm) ? value.copy : reg;
  }

  // With NoMask, because the user may read lanes that are disabled here.
  Reg recompute(Reg reg, unsigned depth) {
    Instr definition = with_current_sources(old_[values_[reg].definition], depth - 1);
    definition.hw = definition.hw.unmasked();
    RegInfo info = program_.regs[reg];
    info.masked = false;
    program_.code.push_back(definition);
    return program_.refs(definition)[0] = program_.add_reg(info);
  }

  Instr with_current_sources(const Instr& instr, unsigned depth = deepest_chain) {
    refs_.assign(program_.refs(instr).begin(), program_.refs(instr).end());
    const std::span<const Reg> refs = refs_;
    const Instr result =
        program_.make(instr, refs.first(instr.def_count), refs.subspan(instr.def_count));
    for (unsigned i = result.def_count; i < program_.refs(result).size(); ++i) {
      const Reg source = current(program_.refs(result)[i], depth);
      program_.refs(result)[i] = source;
    }
    return result;
  }

  Program& program_;
  const PerReg<LiveRange>& live_ranges_;
  PerReg<State> values_;
  std::vector<bool> is_accumulating_;
  std::vector<uint32_t> over_limit_before_ = {0};  // Counts the positions that are over the limit.
  std::vector<Instr> old_;
  std::vector<Reg> refs_;  // A copy, as make() may move those that the program holds.
  Arms arms_;
  uint32_t here_ = 0;
};

// The original definition has no reader left if even its first use was far away.
void drop_unread(Program& program) {
  PerReg<uint32_t> readers(program.regs.size());
  for (const Instr& instr : program.code) {
    for (Reg reg : program.uses(instr)) ++readers[reg];
  }
  const auto is_unread = [&](const Instr& instr) {
    return instr.def_count == 1 && readers[program.defs(instr)[0]] == 0 &&
           is_repeatable(program, instr);
  };
  auto kept = program.code.end();
  for (const Instr& instr : std::views::reverse(program.code)) {
    if (!is_unread(instr)) {
      *--kept = instr;
      continue;
    }
    for (Reg reg : program.uses(instr)) --readers[reg];
  }
  program.code.erase(program.code.begin(), kept);
}

}  // namespace

bool rematerialise(Program& program, const Attempt& attempt) {
  Rematerialiser(program, find_live_ranges(program), attempt.register_limit).run();
  drop_unread(program);
  return true;
}

}  // namespace genslc::backend
