// The passes that take a kernel from instruction selection to the assembler, in order.

#include "backend/gen/machine_passes.h"

#include "backend/gen/allocate/passes.h"
#include "backend/gen/finish/passes.h"
#include "backend/gen/messages/passes.h"
#include "backend/gen/mir/text.h"
#include "backend/gen/mir/validate.h"
#include "backend/gen/schedule/passes.h"
#include "backend/gen/vec4/passes.h"

namespace genslc::backend {
namespace {

struct Row {
  Phase phase;
  std::string_view name;
  MachinePass* run;
  bool Options::* is_enabled = nullptr;  // Null if the pass cannot be left out.
};

// The packer needs to see which values share a register.
bool coalesce_for_vec4(Program& program, const Attempt& attempt) {
  return program.is_vec4 && coalesce(program, attempt);
}

// clang-format off
constexpr Row machine_passes[] = {
    {Phase::prepare,        "vec4-atomics",         vec4::do_atomics_once},
    {Phase::prepare,        "coalesce",             coalesce_for_vec4},
    {Phase::prepare,        "vec4-pack",            vec4::pack},
    {Phase::prepare,        "expand-mad",           expand_multiply_adds},
    {Phase::prepare,        "coalesce",             coalesce},

    // These three are tried in turn, and only while the kernel does not fit.
    {Phase::reorder,        "schedule-pressure",    schedule_for_pressure,  &Options::schedule},
    {Phase::rematerialise,  "rematerialise",        rematerialise},
    {Phase::spill,          "spill",                spill},

    {Phase::place_payloads, "message-registers",    assign_message_registers},
    {Phase::assign,         "schedule-latency",     schedule_for_latency,   &Options::schedule},
    {Phase::assign,         "assign-registers",     assign_registers},

    {Phase::finish,         "choose-messages",      choose_messages},
    {Phase::finish,         "physical-registers",   use_physical_registers},
    {Phase::finish,         "pair-moves",           pair_moves,             &Options::pair_moves},
    {Phase::finish,         "split-wide",           split_wide_instructions},
    {Phase::finish,         "extended-descriptors", load_extended_descriptors},
    {Phase::finish,         "float-modes",          set_float_modes},
    {Phase::finish,         "errata",               avoid_errata},
    {Phase::finish,         "jumps",                aim_jumps},
    {Phase::finish,         "scoreboard",           add_scoreboard_waits},
};
// clang-format on

}  // namespace

void run_phase(Phase phase, Program& program, const Options& options, const Attempt& attempt) {
  for (const Row& pass : machine_passes) {
    if (pass.phase != phase || (pass.is_enabled != nullptr && !(options.*pass.is_enabled)))
      continue;
    if (pass.run(program, attempt)) report_pass(pass.name, program, options);
  }
  if (options.validate && phase == Phase::assign && program.is_assigned) check_allocation(program);
}

void report_pass(std::string_view name, const Program& program, const Options& options) {
  if (options.after_pass) options.after_pass(name, print(program));
  if (options.validate) validate(program);
}

}  // namespace genslc::backend
