// The search for a version of a kernel that fits in the registers. Assignment can fail even when
// the pressure is low enough, because payloads need consecutive registers and leave gaps. So each
// version is tried with several schedules, from the fastest to the one that is most likely to fit.

#include "backend/gen/fit_registers.h"

#include <algorithm>
#include <utility>

#include "backend/gen/machine_passes.h"

namespace genslc::backend {
namespace {

// Registers that the scheduler and the spiller leave free for those gaps.
constexpr unsigned slack = 10;
// Scalars get a register each only if that still leaves the scheduler this many to hide latency
// with.
constexpr unsigned room_for_scheduling = 24;
constexpr unsigned fewest_registers = 16;

Program after(Phase phase, Program program, const Options& options, unsigned register_limit = 0) {
  run_phase(phase, program, options, {register_limit});
  return program;
}

// Of the versions of a program that it is offered, keeps the one with the lowest register pressure.
class LowestPressure {
 public:
  explicit LowestPressure(const Program& first) : first_(first), registers_(pressure_of(first)) {}

  // Returns whether the version is the best so far.
  bool offer(Program version) {
    const unsigned registers = pressure_of(version);
    if (registers >= registers_) return false;
    registers_ = registers;
    better_ = std::move(version);
    return true;
  }
  const Program& program() const { return better_ ? *better_ : first_; }

 private:
  static unsigned pressure_of(const Program& program) {
    return peak_registers(program, find_live_ranges(program), Scalars::packed);
  }

  const Program& first_;
  std::optional<Program> better_;
  unsigned registers_;
};

std::optional<Program> try_schedules(const Program& program, const Options& options, unsigned limit,
                                     bool is_last_resort) {
  const PerReg<LiveRange> live_ranges = find_live_ranges(program);
  const bool is_roomy =
      peak_registers(program, live_ranges, Scalars::apart) + room_for_scheduling <= limit;
  if (!is_roomy && peak_registers(program, live_ranges, Scalars::packed) > limit)
    return std::nullopt;
  const Attempt attempts[] = {
      {limit - slack, is_roomy ? Scalars::apart : Scalars::packed},
      {limit - std::min(limit, 3 * slack)},
      {limit / 2},
      {0},
      {.copies_payloads = true},
  };
  for (const Attempt& attempt : attempts) {
    if (attempt.copies_payloads && !is_last_resort) break;
    Program assigned = program;
    run_phase(Phase::assign, assigned, options, attempt);
    if (assigned.is_assigned) return assigned;
  }
  return std::nullopt;
}

std::optional<Program> try_version(const Program& program, const Options& options, unsigned limit,
                                   bool is_last_resort = false) {
  if (!program.has(isa::Feature::message_registers))
    return try_schedules(program, options, limit, is_last_resort);
  return try_schedules(after(Phase::place_payloads, program, options), options, limit,
                       is_last_resort);
}

Program spill_until_it_fits(const Program& program, const Options& options, unsigned limit) {
  const unsigned all = program.file().count;
  for (unsigned goal = limit - slack;; goal = std::max(goal - slack, fewest_registers)) {
    if (std::optional<Program> assigned =
            try_version(after(Phase::spill, program, options, goal), options, all, goal <= all / 2))
      return std::move(*assigned);
    if (goal == fewest_registers) throw ir::Error::internal("the registers cannot be allocated");
  }
}

}  // namespace

RegisterPeak register_demand(const Program& program, const Options& options) {
  LowestPressure lowest(program);
  lowest.offer(after(Phase::reorder, program, options));
  Program measured = lowest.program();
  return note_register_use(measured);
}

std::optional<Program> fit_registers(const Program& program, const Options& options,
                                     bool may_spill) {
  const unsigned all = program.file().count;
  const unsigned limit = options.register_limit == 0
                             ? all
                             : std::clamp(options.register_limit, fewest_registers + slack, all);
  if (std::optional<Program> assigned = try_version(program, options, limit)) return assigned;

  // Both start from the order of the source. After reordering, the users of a value that could be
  // rematerialised may already have moved up to it.
  LowestPressure lowest(program);
  for (const Phase phase : {Phase::reorder, Phase::rematerialise}) {
    if (!lowest.offer(after(phase, program, options, limit - slack))) continue;
    if (std::optional<Program> assigned = try_version(lowest.program(), options, limit))
      return assigned;
  }
  if (!may_spill) return std::nullopt;
  return spill_until_it_fits(lowest.program(), options, limit);
}

}  // namespace genslc::backend
