// Push constants cost no instruction and no wait, so all that fits is pushed: first the literals,
// then what the driver holds on the CPU, then the most used parts of uniform buffers.

#include <algorithm>
#include <tuple>

#include "backend/gen/plan/stage_plan.h"
#include "isa/gen/operand.h"

namespace genslc::backend {
namespace {

using namespace ir;
using gen::register_bytes;

constexpr unsigned most_literals = 64;
constexpr unsigned most_buffer_ranges = 3;
// Unused registers inside a range cost only their delivery, and are free again at once.
constexpr unsigned widest_gap = 2 * register_bytes;
constexpr uint32_t float_sign = 0x80000000;
constexpr uint32_t float_one = 0x3F800000;

// Only the last source of a two-source instruction can be an immediate.
bool needs_register(Inst user, unsigned operand, const PerValue<Treatment>& treatments,
                    const isa::Target& target) {
  using isa::Encoding;
  using isa::Feature;
  switch (user.op()) {
    case Op::ffma: return target.has(Feature::mad_instruction);
    case Op::flrp:
    case Op::ibitfield_extract:
    case Op::ubitfield_extract: return true;
    case Op::bitfield_insert: return operand != 2;
    case Op::select:
      return treatments[user.operand(0)].only_tested ||
             (operand == 1 && user.operand(2).is_constant());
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

std::vector<Candidate> registers_read(const Shader& shader, const passes::Uses& uses,
                                      const PerValue<Treatment>& treatments, bool pushes_buffers) {
  std::vector<Candidate> candidates;
  for (Inst inst : shader.code) {
    if (!inst.is(Op::load_constant) || !uses.is_live(inst) || !inst.operand(0).is_literal() ||
        !inst.operand(1).is_literal())
      continue;
    const ResourceKind kind = shader.resource(inst).kind;
    const bool is_on_cpu =
        kind == ResourceKind::push_constants || kind == ResourceKind::constant_data;
    if (!is_on_cpu && (kind != ResourceKind::uniform_buffer || !pushes_buffers)) continue;
    for (unsigned i = 0; i < inst.type().rows; ++i) {
      if ((treatments[inst].components >> i & 1) == 0) continue;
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

std::vector<Candidate> joined_into_ranges(std::vector<Candidate> registers) {
  std::ranges::sort(registers, {}, &Candidate::key);
  std::vector<Candidate> ranges;
  for (const Candidate& next : registers) {
    PushRange* last = ranges.empty() ? nullptr : &ranges.back().range;
    if (last != nullptr && last->resource == next.range.resource &&
        last->element == next.range.element &&
        next.range.offset <=
            uint64_t{last->offset} + last->size + (next.is_on_cpu ? 0 : widest_gap)) {
      last->size = next.range.offset + register_bytes - last->offset;
      ranges.back().reads += next.reads;
    } else {
      ranges.push_back(next);
    }
  }
  return ranges;
}

}  // namespace

PushPlan::PushPlan(Shader& shader, const passes::Uses& uses, const PerValue<Treatment>& treatments,
                   const isa::Target& target, unsigned budget, bool pushes_buffers) {
  const size_t literal_room = std::min(most_literals, budget / 4 * (register_bytes / 4));
  for (Inst inst : shader.code) {
    if (!inst.has(componentwise) || !uses.is_live(inst)) continue;
    if (inst.is(Op::b2f) && !target.has(isa::Feature::whole_compare_result) &&
        literals_.size() < literal_room && !find_literal(float_one))
      literals_.push_back(float_one);
    for (unsigned i = 0; i < inst.operand_count() && literals_.size() < literal_room; ++i) {
      const Inst operand = inst.operand(i);
      if (!operand.is_constant() || (operand.type().is_float() && operand.type() != Type::f32) ||
          !needs_register(inst, i, treatments, target))
        continue;
      auto bits = static_cast<uint32_t>(operand.bits());
      if (operand.type().is_bool()) bits = -bits;
      if (operand.type().is_float()) bits &= ~float_sign;  // A modifier gives it back.
      if (!find_literal(bits)) literals_.push_back(bits);
    }
  }
  std::vector<Candidate> candidates =
      joined_into_ranges(registers_read(shader, uses, treatments, pushes_buffers));
  if (candidates.empty() && literals_.empty() && shader.stage() == Stage::vertex &&
      target.has(isa::Erratum::empty_vertex_push))
    literals_.push_back(0);
  if (!literals_.empty()) {
    Resource pool{
        .name = "literals", .kind = ResourceKind::constant_data, .initial_data = literals_};
    pool.size = (literals_.size() * 4 + register_bytes - 1) & -register_bytes;
    pool.initial_data.resize(pool.size / 4);
    ranges_.push_back({static_cast<uint32_t>(shader.interface.resources.size()), 0, 0, pool.size});
    shader.interface.resources.push_back(std::move(pool));
  }

  std::ranges::sort(candidates, {},
                    [](const Candidate& c) { return std::tuple(!c.is_on_cpu, ~c.reads, c.key()); });
  unsigned room = (budget - registers()) * register_bytes;
  unsigned buffer_ranges = 0;
  for (Candidate& candidate : candidates) {
    if (room == 0 || (!candidate.is_on_cpu && ++buffer_ranges > most_buffer_ranges)) break;
    candidate.range.size = std::min(candidate.range.size, room);
    room -= candidate.range.size;
    ranges_.push_back(candidate.range);
  }
}

unsigned PushPlan::registers() const {
  unsigned bytes = 0;
  for (const PushRange& range : ranges_) bytes += range.size;
  return bytes / register_bytes;
}

std::optional<unsigned> PushPlan::find(uint32_t resource, uint32_t element, uint32_t offset) const {
  unsigned start = 0;
  for (const PushRange& range : ranges_) {
    if (range.resource == resource && range.element == element &&
        offset - range.offset < range.size) {
      return start + offset - range.offset;
    }
    start += range.size;
  }
  return std::nullopt;
}

std::optional<unsigned> PushPlan::find_literal(uint32_t bits) const {
  const auto found = std::ranges::find(literals_, bits);
  return found == literals_.end() ? std::nullopt
                                  : std::optional(4 * unsigned(found - literals_.begin()));
}

}  // namespace genslc::backend
