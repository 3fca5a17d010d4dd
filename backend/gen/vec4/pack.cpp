#include <algorithm>
#include <utility>

#include "backend/gen/vec4/packs.h"
#include "backend/gen/vec4/passes.h"

namespace genslc::backend::vec4 {

bool do_atomics_once(Program& program, const Attempt&) {
  if (!program.is_vec4) return false;
  Insertions insertions;
  bool has_atomics = false;
  for (uint32_t position = 0; position < program.code.size(); ++position) {
    Instr& send = program.code[position];
    const auto* access = program.access_of<MemoryAccess>(send);
    if (access == nullptr || access->operation != MemoryAccess::Operation::atomic) continue;
    has_atomics = true;
    send.hw = send.hw.in_align16(1);
    if (send.def_count == 0) continue;
    const Reg first_only = program.add_reg({.bytes = 4 * vec4_lanes, .masked = true});
    const Reg result = std::exchange(program.refs(send)[0], first_only);
    insertions.before(position + 1,
                      program.make_alu(beside(send, masked(Opcode::mov, vec4_lanes)), whole(result),
                                       {whole(first_only).with(component_region)}));
  }
  insertions.apply(program.code);
  return has_atomics;
}

// `dp4` and `mac` round differently from `mad`, so they cannot replace an exact one.
bool pack(Program& program, const Attempt&) {
  if (!program.is_vec4) return false;
  Places places(program);
  const Packs packs = find_packs(program, places, !program.has_exact_mad);
  write_packs(program, places, packs, !program.has_exact_mad);
  return true;
}

}  // namespace genslc::backend::vec4
