// The hardware runs a two-register instruction as two halves itself, so the allocator already keeps
// the first half's result off the second half's sources, and splitting is always safe.

#include "backend/gen/legalise.h"

namespace genslc::backend {
namespace {

using gen::Instruction;
using isa::Erratum;
using isa::Feature;

unsigned destination_step(const Instruction& in) {
  return std::max<unsigned>(in.dst.region.horizontal, 1) * size_of(in.dst.type);
}

// From the first channel's element to that of the first in the second half.
unsigned half_way(const Instruction& in, unsigned index) {
  const gen::Operand& source = in.src[index];
  if (in.opcode == Opcode::pln && index == 1) return 2 * register_bytes;
  return source.region.element_of(in.exec_size / 2) * size_of(source.type);
}

// For its second half, older hardware can only step a source to the next register.
bool can_step(const Instruction& in, unsigned index, const isa::Target& target) {
  const gen::Operand& source = in.src[index];
  if (!source.is_grf() || source.region.is_scalar() || in.opcode == Opcode::pln) return true;
  if (index == 0 && size_of(source.type) == 2 && source.subreg == 0 &&
      source.region == gen::linear_region(source.type) && size_of(in.dst.type) == 4 &&
      destination_step(in) == 4)
    return true;
  const bool repeats = source.region.width > 1 && source.region.horizontal == 0;
  return half_way(in, index) == register_bytes && !repeats &&
         (source.reg % 2 == 0 || !target.has(Erratum::even_register_pairs));
}

Instruction half_of(Instruction in, bool is_second) {
  const unsigned channels = in.exec_size / 2;
  if (is_second) {
    for (unsigned i = 0; i < source_count(in); ++i) {
      if (in.src[i].is_grf()) in.src[i] = in.src[i].plus_bytes(half_way(in, i));
    }
    if (!in.dst.is_null())
      in.dst = in.dst.plus_bytes(channels * destination_step(in) * (in.halves_four_apart ? 4 : 1));
    if (channels >= 8) in.channel_offset += channels;
  }
  in.halves_four_apart = false;
  in.exec_size = channels;
  return in;
}

void add_legal(std::vector<Allocation::Step>& steps, Allocation::Step step,
               const isa::Target& target) {
  Instruction& in = step.hw;
  if (must_split(in, target)) {
    const Instruction whole = in;
    for (bool is_second : {false, true}) {
      in = half_of(whole, is_second);
      add_legal(steps, step, target);
    }
    return;
  }
  if (in.opcode == Opcode::cmp && in.dst.is_null()) {
    in.switch_thread = target.has(Erratum::compare_needs_switch);
    if (in.exec_size == 16 && target.has(Erratum::wide_compare)) in.dst.type = gen::Type::d;
  }
  steps.push_back(step);
}

}  // namespace

bool must_split(const Instruction& in, const isa::Target& target) {
  if (target.has(Feature::narrow_sources) || !is_arithmetic(in.opcode) ||
      in.exec_size * destination_step(in) <= register_bytes)
    return false;
  if (in.align16 && target.has(Erratum::wide_align16)) return true;
  if (is_three_source(in.opcode) && !target.has(Feature::simd16_three_source)) return true;
  if (in.opcode == Opcode::math && !target.has(Feature::simd16_math)) return true;
  if (in.opcode == Opcode::cmp && !in.dst.is_null() && target.has(Erratum::wide_compare))
    return true;
  if ((in.opcode == Opcode::bfi1 || in.opcode == Opcode::bfi2) &&
      target.has(Erratum::wide_bit_insert))
    return true;
  if (in.dst.is_grf() && in.dst.reg % 2 != 0 && target.has(Erratum::even_register_pairs))
    return true;
  for (unsigned i = 0; i < source_count(in); ++i) {
    if (!can_step(in, i, target)) return true;
  }
  return false;
}

void legalise(Allocation& allocation, const isa::Target& target) {
  if (target.has(Feature::narrow_sources)) return;
  std::vector<Allocation::Step> steps;
  steps.reserve(2 * allocation.steps.size());
  for (const Allocation::Step& step : allocation.steps) add_legal(steps, step, target);
  allocation.steps = std::move(steps);
}

}  // namespace genslc::backend
