#include "backend/gen/allocate/allocate.h"

#include <algorithm>
#include <utility>

#include "backend/gen/accumulate.h"
#include "backend/gen/allocate/assign.h"
#include "backend/gen/allocate/coalesce.h"
#include "backend/gen/allocate/message_registers.h"
#include "backend/gen/allocate/recompute.h"
#include "backend/gen/allocate/register_use.h"
#include "backend/gen/allocate/spill.h"
#include "backend/gen/schedule/schedule.h"

namespace genslc::backend {
namespace {

// Registers that the scheduler and the spiller leave for the gaps between groups.
constexpr unsigned slack = 10;
// Scalars get a register each only if that still leaves the scheduler this many to hide latency
// with.
constexpr unsigned room_for_scheduling = 24;
constexpr unsigned fewest_registers = 16;

unsigned peak_registers(const Program& program, const PerReg<Interval>& lifetimes,
                        Scalars scalars) {
  return (std::ranges::max(pressure_profile(program, lifetimes, scalars)) + register_bytes - 1) /
         register_bytes;
}

class Binder {
 public:
  Binder(const Program& program, const PerReg<uint16_t>& locations)
      : program_(program), locations_(locations) {}

  Allocation run(std::span<const PayloadCopy> copies, std::span<const KernelAnalysis::Note> notes) {
    Allocation allocation{.scratch_registers = program_.scratch_registers};
    allocation.steps.reserve(program_.code.size() + copies.size());
    auto copy = copies.begin();
    for (uint32_t i = 0; i < program_.code.size(); ++i) {
      const Instr& instr = program_.code[i];
      const size_t first_step = allocation.steps.size();
      for (; copy != copies.end() && copy->position == i && !copy->is_after; ++copy)
        add_copy(allocation, *copy);
      if (instr.hw.descriptor_in_register) allocation.steps.push_back({load_descriptor(instr)});
      if (instr.role == Role::indirect_move)
        add_indirect_move(allocation, bound(instr));
      else if (instr.has_code())
        allocation.steps.push_back({bound(instr), instr.role, instr.partial});
      for (; copy != copies.end() && copy->position == i; ++copy) add_copy(allocation, *copy);
      if (notes.empty()) continue;
      for (Allocation::Step& step : std::span(allocation.steps).subspan(first_step))
        step.note = notes[i];
    }
    return allocation;
  }

 private:
  gen::Instruction load_descriptor(const Instr& send) const {
    const gen::Operand variable = send.hw.src[2].plus_bytes(locations_[program_.uses(send).back()]);
    return gen::alu(Opcode::add, 1, gen::address(0, gen::Type::ud), variable,
                    gen::imm_ud(send.hw.message.descriptor))
        .unmasked();
  }

  // Where each channel has an address, disabled ones are read too, so they get a harmless one
  // first.
  static void add_indirect_move(Allocation& allocation, gen::Instruction move) {
    const bool is_scalar = move.exec_size == 1;
    const bool has_one_address = is_scalar || move.src[1].region == gen::scalar_region;
    const gen::Operand addresses = gen::address().strided(has_one_address ? 0 : 1);
    const gen::Operand base = gen::imm_uw(move.src[0].byte_offset());
    if (!has_one_address)
      allocation.steps.push_back({gen::mov(move.exec_size, addresses, base).unmasked()});
    gen::Instruction locate = move;
    locate.opcode = Opcode::add;
    locate.dst = addresses;
    locate.src[0] = std::exchange(locate.src[1], base);
    if (has_one_address) {
      locate.exec_size = 1;
      locate.no_mask = true;
    }
    allocation.steps.push_back({locate});
    move.src[0] = gen::indirect(0, 0, move.dst.type,
                                is_scalar         ? gen::scalar_region
                                : has_one_address ? gen::Region{8, 8, 1}
                                                  : gen::per_channel_region);
    move.src[1] = {};
    allocation.steps.push_back({move});
  }

  gen::Operand whole(Reg reg) const {
    return gen::grf(locations_[reg] / register_bytes, gen::Type::ud);
  }

  // One instruction moves at most two registers.
  void add_copy(Allocation& allocation, const PayloadCopy& copy) const {
    const RegInfo& to = program_.regs[copy.to];
    for (unsigned first = 0; first < to.registers(); first += 2) {
      const gen::Instruction move = gen::mov(8 * std::min(to.registers() - first, 2U),
                                             whole(copy.to).plus_bytes(first * register_bytes),
                                             whole(copy.from).plus_bytes(first * register_bytes));
      allocation.steps.push_back({to.masked ? move.at_channel(to.first_channel) : move.unmasked()});
    }
  }

  gen::Instruction bound(const Instr& instr) const {
    gen::Instruction hw = instr.hw;
    const std::span<const Reg> defs = program_.defs(instr);
    const std::span<const Reg> uses = program_.uses(instr);
    if (instr.hw.descriptor_in_register) hw.src[2] = {};
    if (instr.is_send() && !instr.is_seated) {
      if (!defs.empty()) hw.dst = whole(defs[0]);
      hw.src[0] = whole(uses[0]);
      if (is_split_send(hw.opcode)) hw.src[1] = whole(uses[instr.leading_uses]);
      return hw;
    }
    if (!defs.empty()) hw.dst = hw.dst.plus_bytes(locations_[defs[0]]);
    for (unsigned i = 0, use = 0; instr.virtual_sources >> i != 0; ++i) {
      if ((instr.virtual_sources >> i & 1) != 0)
        hw.src[i] = hw.src[i].plus_bytes(locations_[uses[use++]]);
    }
    return hw;
  }

  const Program& program_;
  const PerReg<uint16_t>& locations_;
};

// One way of trying to fit a program into the registers.
struct Attempt {
  Scalars scalars;
  unsigned scheduling_limit;  // 0 keeps the order.
  bool in_place = true;
};

std::optional<Allocation> try_to_fit(const Program& given, const PerReg<Interval>& given_lifetimes,
                                     const Options& options, Attempt attempt) {
  Program program = given;
  const bool reorders = attempt.scheduling_limit != 0 && options.schedule;
  if (reorders)
    schedule_for_latency(program, *options.target, given_lifetimes, attempt.scalars,
                         attempt.scheduling_limit);
  PerReg<Interval> lifetimes = reorders ? find_lifetimes(program) : given_lifetimes;
  const Grouping grouping = form_groups(program, lifetimes, *options.target, attempt.in_place);
  const auto locations =
      assign_registers(program, lifetimes, grouping.groups, attempt.scalars, *options.target);
  if (!locations) return std::nullopt;
  if (options.analyses == nullptr) return Binder(program, *locations).run(grouping.copies, {});
  RegisterUse use = find_register_use(program);
  Allocation allocation = Binder(program, *locations).run(grouping.copies, use.notes);
  allocation.peak = std::move(use.peak);
  return allocation;
}

unsigned least_registers(const Program& program) {
  return peak_registers(program, find_lifetimes(program), Scalars::packed);
}

Program ordered_for_pressure(Program program, const isa::Target& target) {
  schedule_for_pressure(program, target, find_lifetimes(program));
  return program;
}

Program recomputing(Program program, unsigned limit) {
  recompute_cheap_values(program, find_lifetimes(program), limit - slack);
  return program;
}

// Of the versions of a program that it is offered, keeps the one that needs the fewest registers.
class Leanest {
 public:
  explicit Leanest(const Program& first) : first_(first), registers_(least_registers(first)) {}

  bool offer(Program version) {
    const unsigned registers = least_registers(version);
    if (registers >= registers_) return false;
    registers_ = registers;
    better_ = std::move(version);
    return true;
  }
  const Program& program() const { return better_ ? *better_ : first_; }

 private:
  const Program& first_;
  std::optional<Program> better_;
  unsigned registers_;
};

// Each attempt gives up some speed for a better chance.
std::optional<Allocation> fit_seated(const Program& program, const Options& options, unsigned limit,
                                     bool is_last_resort) {
  const PerReg<Interval> lifetimes = find_lifetimes(program);
  const bool is_roomy =
      peak_registers(program, lifetimes, Scalars::apart) + room_for_scheduling <= limit;
  if (!is_roomy && peak_registers(program, lifetimes, Scalars::packed) > limit) return std::nullopt;
  const Attempt attempts[] = {
      {is_roomy ? Scalars::apart : Scalars::packed, limit - slack},
      {Scalars::packed, limit - std::min(limit, 3 * slack)},
      {Scalars::packed, limit / 2},
      {Scalars::packed, 0},
      {Scalars::packed, 0, false},
  };
  for (const Attempt& attempt : attempts) {
    if (!attempt.in_place && !is_last_resort) break;
    if (std::optional<Allocation> allocation = try_to_fit(program, lifetimes, options, attempt))
      return allocation;
  }
  return std::nullopt;
}

std::optional<Allocation> fit(const Program& program, const Options& options, unsigned limit,
                              bool is_last_resort) {
  if (!options.target->has(isa::Feature::message_registers))
    return fit_seated(program, options, limit, is_last_resort);
  Program seated = program;
  seat_messages(seated, *options.target);
  return fit_seated(seated, options, limit, is_last_resort);
}

void prepare(Program& program, const isa::Target& target) {
  if (!target.has(isa::Feature::mad_instruction)) expand_multiply_adds(program);
  coalesce_merges(program);
}

}  // namespace

RegisterPeak register_demand(Program program, const Options& options) {
  prepare(program, *options.target);
  Leanest leanest(program);
  if (options.schedule) leanest.offer(ordered_for_pressure(program, *options.target));
  return find_register_use(leanest.program()).peak;
}

std::optional<Allocation> allocate(Program program, const Options& options, bool may_spill) {
  prepare(program, *options.target);
  const unsigned limit =
      options.register_limit == 0
          ? gen::register_count
          : std::clamp(options.register_limit, fewest_registers + slack, gen::register_count);
  if (std::optional<Allocation> allocation = fit(program, options, limit, false)) return allocation;

  Leanest leanest(program);
  const auto try_version = [&](Program version) -> std::optional<Allocation> {
    if (!leanest.offer(std::move(version))) return std::nullopt;
    return fit(leanest.program(), options, limit, false);
  };
  if (options.schedule) {
    if (auto allocation = try_version(ordered_for_pressure(program, *options.target)))
      return allocation;
  }
  // From the order of the source: in the other, a value's users may already have run ahead.
  if (auto allocation = try_version(recomputing(program, limit))) return allocation;
  if (!may_spill) return std::nullopt;

  for (unsigned goal = limit - slack;; goal = std::max(goal - slack, fewest_registers)) {
    Program spilled = leanest.program();
    spill(spilled, *options.target, goal);
    const bool is_last_resort = goal <= gen::register_count / 2;
    if (std::optional<Allocation> allocation =
            fit(spilled, options, gen::register_count, is_last_resort))
      return allocation;
    if (goal == fewest_registers) throw ir::Error::internal("the registers cannot be allocated");
  }
}

}  // namespace genslc::backend
