#include "backend/gen/allocate/register_use.h"

#include <algorithm>
#include <map>

#include "backend/gen/allocate/lifetimes.h"

namespace genslc::backend {
namespace {

// A value belongs to the line that first writes it.
std::vector<RegisterPeak::Holder> holders_at(uint32_t position, const Program& program,
                                             const PerReg<Interval>& lifetimes) {
  PerReg<ir::Location> origins(program.regs.size());
  for (const Instr& instr : program.code) {
    for (Reg reg : program.defs(instr)) {
      if (origins[reg].line == 0 && !program.regs[reg].is_fixed()) origins[reg] = instr.location;
    }
  }
  std::map<std::pair<uint32_t, uint32_t>, RegisterPeak::Holder> by_line;
  for (uint32_t index = 0; index < lifetimes.size(); ++index) {
    const Reg reg{index};
    if (lifetimes[reg].is_empty() || !lifetimes[reg].overlaps({position, position})) continue;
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

RegisterUse find_register_use(const Program& program) {
  const PerReg<Interval> lifetimes = find_lifetimes(program);
  const std::vector<int> bytes = pressure_profile(program, lifetimes, Scalars::packed);
  RegisterUse use;
  uint32_t peak = 0;
  for (uint32_t i = 0; i < program.code.size(); ++i) {
    const unsigned registers = (bytes[i] + register_bytes - 1) / register_bytes;
    use.notes.push_back({program.code[i].location, uint16_t(std::min(registers, 0xFFFFU))});
    if (program.code[i].has_code() && registers > use.peak.registers) {
      use.peak = {registers, program.code[i].location};
      peak = i;
    }
  }
  use.peak.holders = holders_at(peak, program, lifetimes);
  return use;
}

}  // namespace genslc::backend
