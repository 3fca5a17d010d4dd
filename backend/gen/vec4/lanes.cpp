#include "backend/gen/vec4/lanes.h"

#include <algorithm>
#include <tuple>

namespace genslc::backend::vec4 {
namespace {

using enum Place::Kind;

bool has_align16_form(const Instr& instr, const isa::Target& target) {
  using enum Opcode;
  const gen::Instruction& in = instr.hw;
  const bool is_plain = instr.role == Role::ordinary || instr.role == Role::phi_copy;
  if (!is_plain || in.exec_size != vec4_lanes || in.no_mask || in.write_accumulator ||
      (in.predicate != gen::Predicate::none && in.predicate != gen::Predicate::normal))
    return false;
  if (in.opcode == math) return target.has(isa::Feature::math_regions);
  constexpr Opcode plain[] = {mov,  sel,  not_,  and_, or_,  xor_, shr,  shl, asr,
                              cmp,  cmpn, bfrev, bfe,  bfi1, bfi2, add,  mul, frc,
                              rndu, rndd, rnde,  rndz, lzd,  fbl,  cbit, mad, lrp};
  return std::ranges::count(plain, in.opcode) != 0;
}

uint64_t mixed(uint64_t state, uint64_t more) {
  const uint64_t product = (state ^ more) * 0x9E3779B97F4A7C15;
  return product ^ product >> 29;
}

}  // namespace

Places::Places(Program& program)
    : bundles(program.regs.size()), program_(program), facts_(program.regs.size()) {
  count_and_pin();
  std::vector<Instr> kept;
  for (uint32_t i = 0; i < program.code.size(); ++i) {
    if (!absorb(i)) kept.push_back(program.code[i]);
  }
  program.code = std::move(kept);
  find_shapes();
}

std::optional<Place> Places::place_of(const gen::Operand& operand, Reg reg) const {
  Place place{.reg = reg,
              .value = operand.byte_offset() / 4,
              .type = operand.type,
              .negate = operand.negate,
              .absolute = operand.absolute};
  if (operand.is_immediate() && !is_packed_vector(operand.type))
    return Place{immediate, Reg::none, static_cast<uint32_t>(operand.value), operand.type};
  if (reg == Reg::none || size_of(operand.type) != 4) return std::nullopt;
  if (operand.region.is_scalar() || operand.region == component_region) {
    place.kind = operand.region.is_scalar() ? constant : component;
    return place;
  }
  if (operand.region != gen::linear_region(operand.type) || place.value != 0) return std::nullopt;
  const Facts& facts = facts_[reg];
  place.kind = facts.vector == Reg::none ? free : component;
  if (place.is(component))
    std::tie(place.reg, place.value) = std::pair(facts.vector, facts.component);
  return place;
}

std::optional<Lane> Places::lane_of(uint32_t index) const {
  const Instr& instr = program_.code[index];
  const gen::Instruction& in = instr.hw;
  if (!has_align16_form(instr, program_.target())) return std::nullopt;
  Lane lane{index};
  if (instr.def_count != 0) {
    const Reg def = program_.defs(instr)[0];
    const std::optional<Place> dst =
        in.align16 ? Place{component, def, uint32_t(std::countr_zero(in.write_mask)), in.dst.type}
                   : place_of(in.dst, def);
    if (!dst || dst->is(constant)) return std::nullopt;
    lane.dst = *dst;
  } else if (!in.dst.is_null()) {
    return std::nullopt;
  }
  for (unsigned i = 0; i < source_count(in); ++i) {
    const std::optional<Place> source = place_of(in.src[i], program_.source(instr, i).reg);
    if (!source) return std::nullopt;
    lane.sources[i] = *source;
  }
  return lane;
}

std::optional<unsigned> Places::movable_source(const Instr& instr, unsigned use) const {
  const gen::Instruction& in = instr.hw;
  const bool takes_no_region =
      in.opcode == Opcode::math && program_.has(isa::Feature::math_instruction);
  if (instr.role != Role::ordinary || !is_arithmetic(in.opcode) || is_three_source(in.opcode) ||
      takes_no_region || in.exec_size != vec4_lanes || in.no_mask)
    return std::nullopt;
  unsigned sources = instr.virtual_sources;
  for (unsigned skipped = 0; skipped < use; ++skipped) sources &= sources - 1;
  const unsigned source = std::countr_zero(sources);
  const gen::Operand& operand = in.src[source];
  const bool is_whole = size_of(operand.type) == 4 && operand.byte_offset() == 0 &&
                        operand.region == gen::linear_region(operand.type);
  return is_whole ? std::optional(source) : std::nullopt;
}

// Counts the reads and writes, and closes the bundle of each value that must stay in all four
// channels. That includes the result of an instruction that writes a flag, whose four bits must be
// alike.
void Places::count_and_pin() {
  for (uint32_t i = 0; i < program_.code.size(); ++i) {
    const Instr& instr = program_.code[i];
    for (Reg reg : program_.uses(instr)) ++facts_[reg].reads;
    for (Reg reg : program_.defs(instr)) ++facts_[reg].writes;
    if (instr.role == Role::define) continue;
    const bool is_lane = lane_of(i).has_value();
    for (Reg reg : program_.defs(instr)) {
      if (!is_lane || writes_flag(instr.hw)) bundles.close(to_index(reg));
    }
    for (unsigned use = 0; !is_lane && use < instr.use_count; ++use) {
      if (!movable_source(instr, use)) bundles.close(to_index(program_.uses(instr)[use]));
    }
  }
  for (uint32_t reg = 0; reg < facts_.size(); ++reg) {
    if (!program_.regs[Reg{reg}].masked) bundles.close(reg);
  }
}

bool Places::absorb(uint32_t move) {
  const gen::Instruction& in = program_.code[move].hw;
  if (in.opcode != Opcode::mov || in.saturate || in.predicate != gen::Predicate::none ||
      writes_flag(in) || in.src[0].has_modifier() || in.src[0].type != in.dst.type)
    return false;
  const std::optional<Lane> lane = lane_of(move);
  if (!lane) return false;
  const Place &to = lane->dst, &from = lane->sources[0];
  const bool is_output = in.align16;
  const auto [scalar, vector] = is_output ? std::pair(from, to) : std::pair(to, from);
  if (!scalar.is(free) || !vector.is(component) || bundles.is_closed(to_index(scalar.reg)))
    return false;
  Facts& facts = facts_[scalar.reg];
  if (!is_output && (facts.writes != 1 || in.src[0].region != component_region)) return false;
  facts.vector = vector.reg;
  facts.component = vector.value;
  facts.is_output = is_output;
  return true;
}

uint64_t Places::shape_of(const Place& place) const {
  if (place.is(free)) return facts_[place.reg].shape;
  return place.reg == Reg::none
             ? 0
             : mixed(to_index(place.reg), place.is(constant) ? 1 + place.value / 4 : 0);
}

void Places::find_shapes() {
  for (uint32_t i = 0; i < program_.code.size(); ++i) {
    const Instr& instr = program_.code[i];
    uint64_t shape = i;
    if (const std::optional<Lane> lane = lane_of(i)) {
      shape =
          static_cast<uint64_t>(instr.hw.opcode) << 8 | static_cast<uint64_t>(instr.hw.function);
      for (const Place& source : lane->sources) shape += mixed(shape_of(source), 1);
    }
    for (Reg reg : program_.defs(instr)) {
      facts_[reg].shape = mixed(shape, 2);
      facts_[reg].writer = i;
    }
  }
}

bool Places::are_together(const Place& a, const Place& b) const {
  if (a.kind != b.kind) return false;
  if (a.is(free)) return bundles.find(to_index(a.reg)) == bundles.find(to_index(b.reg));
  return a.reg == b.reg && (!a.is(constant) || a.value / 4 == b.value / 4);
}

bool Places::join(const Place& a, const Place& b, bool strict) {
  if (are_together(a, b)) return true;
  return a.is(free) && b.is(free) && (!strict || are_alike(a, b)) &&
         bundles.join(to_index(a.reg), to_index(b.reg));
}

std::optional<uint32_t> Places::sole_producer(const Place& place) const {
  if (!place.is(free) || place.negate || place.absolute) return std::nullopt;
  const Facts& facts = facts_[place.reg];
  return facts.writes == 1 && facts.reads == 1 ? std::optional(facts.writer) : std::nullopt;
}

}  // namespace genslc::backend::vec4
