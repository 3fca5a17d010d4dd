#include <algorithm>
#include <utility>

#include "backend/gen/allocate/coalesce.h"
#include "backend/gen/vec4/packs.h"
#include "backend/gen/vec4/vec4.h"
#include "isa/gen/message_decoder.h"
#include "passes/rewriter.h"

namespace genslc::backend::vec4 {
namespace {

bool is_atomic(const isa::Target& target, const Instr& instr) {
  if (!instr.is_send() || instr.memory != Memory::writes) return false;
  const gen::DecodedMessage message = gen::decode_message(target, instr.hw.message);
  return std::holds_alternative<gen::UntypedAtomic>(message) ||
         std::holds_alternative<gen::TypedAtomic>(message);
}

// Only one of a vertex's four channels may do an atomic, and it then tells the others.
void do_atomics_once(Program& program, const isa::Target& target) {
  for (Instr instr : std::exchange(program.code, {})) {
    const bool is_once = is_atomic(target, instr);
    if (is_once) instr.hw = instr.hw.in_align16(1);
    program.code.push_back(instr);
    if (!is_once || instr.def_count == 0) continue;
    const Reg first_only = program.add_reg({.bytes = register_bytes, .masked = true});
    const Reg result = std::exchange(program.refs(instr)[0], first_only);
    const gen::Operand whole = gen::grf(0, gen::Type::ud);
    const Instr spread{.hw = gen::mov(8, whole, whole.with(component_region)),
                       .virtual_sources = 1,
                       .location = instr.location};
    program.code.push_back(program.make(spread, {&result, 1}, {&first_only, 1}));
  }
}

}  // namespace

void pack(Program& program, const StagePlan& plan) {
  const isa::Target& target = *plan.options.target;
  if (plan.state.writes_memory) do_atomics_once(program, target);
  coalesce_merges(program);
  // `dp4` and `mac` round otherwise than `mad`, and an exact one must give one result wherever it
  // is.
  const bool keeps_mads = passes::contains(
      plan.shader.code, [](Inst inst) { return inst.is(Op::ffma) && inst.exact(); });
  Places places(program, target);
  const Packs packs = find_packs(program, places, !keeps_mads);
  write_packs(program, target, places, packs, !keeps_mads);
}

}  // namespace genslc::backend::vec4
