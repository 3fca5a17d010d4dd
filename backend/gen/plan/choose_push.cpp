// Push constants cost no instruction and no wait, so all that fits is pushed: first the literals,
// then what the driver holds on the CPU, then the most used parts of uniform buffers.

#include <algorithm>
#include <tuple>

#include "backend/gen/plan/choose_layout.h"

namespace genslc::backend {
namespace {

using namespace ir;

constexpr unsigned most_literals = 64;
constexpr unsigned most_buffer_ranges = 3;
// In registers. Unused ones inside a range cost only their delivery, and are free for other values.
constexpr unsigned widest_gap = 2;
constexpr uint32_t float_sign = 0x80000000;
constexpr uint32_t float_one = 0x3F800000;

// Whether a constant operand needs a register. Only the last source of a two-source instruction can
// be an immediate.
bool needs_register(Inst user, unsigned operand, const PerValue<ValueForm>& forms,
                    const isa::Target& target) {
  using isa::Encoding;
  using isa::Feature;
  switch (user.op()) {
    case Op::ffma: return target.has(Feature::mad_instruction);
    case Op::sdot4:
    case Op::udot4:
    case Op::sudot4:
    case Op::sdot4_sat:
    case Op::udot4_sat:
    case Op::sudot4_sat:
    case Op::flrp:
    case Op::ibitfield_extract:
    case Op::ubitfield_extract: return true;
    case Op::bitfield_insert: return operand != 2;
    case Op::select:
      return forms[user.operand(0)].only_tested || (operand == 1 && user.operand(2).is_constant());
    case Op::fpow:
    case Op::idiv:
    case Op::udiv:
    case Op::irem:
    case Op::umod:
      if (!target.has(Feature::math_instruction)) return operand == (user.is(Op::fpow) ? 0 : 1);
      return target.has(Feature::math_regions) &&
             (operand == 0 || !target.has(Feature::math_immediate));
    case Op::ishl:
    case Op::ishr:
    case Op::ushr: return operand == 0;
    case Op::imul_32x16:
    case Op::umul_32x16: return operand == (target.has(Encoding::multiply_word_second) ? 0 : 1);
    default: return false;
  }
}

struct Candidate {
  PushRange range;
  bool is_on_cpu;
  unsigned reads;

  auto key() const { return std::tuple(range.resource, range.element, range.offset); }
};

// One candidate for each register's worth of memory that is read at a constant offset.
std::vector<Candidate> registers_read(const ShaderFacts& facts, unsigned register_bytes,
                                      bool pushes_buffers) {
  const Shader& shader = facts.shader;
  std::vector<Candidate> candidates;
  for (Inst inst : shader.code) {
    if (!inst.is(Op::load_constant) || !facts.uses.is_live(inst) || !inst.operand(0).is_literal() ||
        !inst.operand(1).is_literal())
      continue;
    const ResourceKind kind = shader.resource(inst).kind;
    const bool is_on_cpu = kind == ResourceKind::push_constants ||
                           kind == ResourceKind::constant_data ||
                           kind == ResourceKind::driver_values;
    if (!is_on_cpu && (kind != ResourceKind::uniform_buffer || !pushes_buffers)) continue;
    for (unsigned i = 0; i < inst.type().rows; ++i) {
      if ((facts.forms[inst].components >> i & 1) == 0) continue;
      const auto offset =
          static_cast<uint32_t>(inst.operand(1).bits() + i * inst.type().element_bytes());
      const Candidate read{{inst.index(), uint32_t(inst.operand(0).bits()),
                            offset & -register_bytes, register_bytes},
                           is_on_cpu,
                           1};
      if (!candidates.empty() && candidates.back().key() == read.key())
        ++candidates.back().reads;
      else
        candidates.push_back(read);
    }
  }
  return candidates;
}

std::vector<Candidate> joined_into_ranges(std::vector<Candidate> registers,
                                          unsigned register_bytes) {
  std::ranges::sort(registers, {}, &Candidate::key);
  std::vector<Candidate> ranges;
  for (const Candidate& next : registers) {
    PushRange* last = ranges.empty() ? nullptr : &ranges.back().range;
    if (last != nullptr && last->resource == next.range.resource &&
        last->element == next.range.element &&
        next.range.offset <= uint64_t{last->offset} + last->size +
                                 (next.is_on_cpu ? 0 : widest_gap * register_bytes)) {
      last->size = next.range.offset + register_bytes - last->offset;
      ranges.back().reads += next.reads;
    } else {
      ranges.push_back(next);
    }
  }
  return ranges;
}

std::vector<uint32_t> literals_needed(const ShaderFacts& facts, const isa::Target& target,
                                      size_t room) {
  std::vector<uint32_t> literals;
  const auto add = [&](uint32_t bits) {
    if (literals.size() < room && std::ranges::count(literals, bits) == 0) literals.push_back(bits);
  };
  for (Inst inst : facts.shader.code) {
    if (!inst.has(componentwise) || !facts.uses.is_live(inst)) continue;
    if (inst.is(Op::b2f) && !target.has(isa::Feature::whole_compare_result)) add(float_one);
    for (unsigned i = 0; i < inst.operand_count(); ++i) {
      const Inst operand = inst.operand(i);
      if (!operand.is_constant() || (operand.type().is_float() && operand.type() != Type::f32) ||
          !needs_register(inst, i, facts.forms, target))
        continue;
      auto bits = static_cast<uint32_t>(operand.bits());
      if (operand.type().is_bool()) bits = -bits;
      if (operand.type().is_float()) bits &= ~float_sign;  // A source modifier restores the sign.
      add(bits);
    }
  }
  return literals;
}

}  // namespace

void choose_push_constants(StageLayout& layout, const ShaderFacts& facts, const isa::Target& target,
                           unsigned budget, bool pushes_buffers) {
  const unsigned register_bytes = target.registers.bytes;
  std::vector<Candidate> candidates =
      joined_into_ranges(registers_read(facts, register_bytes, pushes_buffers), register_bytes);

  // Literals may take a quarter of the budget.
  LiteralPool& pool = layout.literals;
  pool.values =
      literals_needed(facts, target, std::min(most_literals, budget / 4 * (register_bytes / 4)));
  if (candidates.empty() && pool.values.empty() && facts.shader.stage() == Stage::vertex &&
      target.has(isa::Erratum::empty_vertex_push))
    pool.values.push_back(0);
  pool.size = target.registers.registers_for(4 * pool.values.size()) * register_bytes;

  std::ranges::sort(candidates, {},
                    [](const Candidate& c) { return std::tuple(!c.is_on_cpu, ~c.reads, c.key()); });
  unsigned room = budget * register_bytes - pool.size;
  unsigned buffer_ranges = 0;
  for (Candidate& candidate : candidates) {
    if (room == 0 || (!candidate.is_on_cpu && ++buffer_ranges > most_buffer_ranges)) break;
    candidate.range.size = std::min(candidate.range.size, room);
    room -= candidate.range.size;
    layout.push_ranges.push_back(candidate.range);
  }
}

}  // namespace genslc::backend
