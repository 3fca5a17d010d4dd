#include "backend/gen/mir/register_use.h"

#include <algorithm>
#include <map>

#include "backend/gen/mir/live_ranges.h"

namespace genslc::backend {
namespace {

// A value belongs to the line that first writes it.
std::vector<RegisterPeak::Holder> holders_at(uint32_t position, const Program& program,
                                             const PerReg<LiveRange>& live_ranges) {
  PerReg<ir::Location> origins(program.regs.size());
  for (const Instr& instr : program.code) {
    for (Reg reg : program.defs(instr)) {
      if (origins[reg].line == 0 && !program.regs[reg].is_fixed()) origins[reg] = instr.location;
    }
  }
  std::map<std::pair<uint32_t, uint32_t>, RegisterPeak::Holder> by_line;
  for (uint32_t index = 0; index < live_ranges.size(); ++index) {
    const Reg reg{index};
    if (live_ranges[reg].is_empty() || !live_ranges[reg].overlaps({position, position})) continue;
    const ir::Location origin = origins[reg];
    RegisterPeak::Holder& holder = by_line[{uint32_t{origin.file}, uint32_t{origin.line}}];
    holder = {origin, holder.bytes + program.regs[reg].bytes};
  }
  std::vector<RegisterPeak::Holder> holders;
  for (const auto& [line, holder] : by_line) holders.push_back(holder);
  std::ranges::sort(holders, std::greater(), [](const RegisterPeak::Holder& holder) {
    return std::tuple(holder.bytes, ~uint32_t{holder.location.file},
                      ~uint32_t{holder.location.line});
  });
  return holders;
}

}  // namespace

RegisterPeak note_register_use(Program& program) {
  const PerReg<LiveRange> live_ranges = find_live_ranges(program);
  const std::vector<int> bytes = pressure_profile(program, live_ranges, Scalars::packed);
  RegisterPeak peak;
  uint32_t peak_position = 0;
  for (uint32_t i = 0; i < program.code.size(); ++i) {
    Instr& instr = program.code[i];
    const unsigned registers = program.file().registers_for(bytes[i]);
    instr.live_registers = std::min(registers, 0xFFFFU);
    if (instr.has_code() && registers > peak.registers) {
      peak = {registers, instr.location};
      peak_position = i;
    }
  }
  peak.holders = holders_at(peak_position, program, live_ranges);
  return peak;
}

}  // namespace genslc::backend
