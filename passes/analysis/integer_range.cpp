#include "passes/analysis/integer_range.h"

#include <algorithm>
#include <bit>

#include "passes/analysis/uses.h"

namespace genslc::passes {
namespace {

int64_t largest(Type type) { return static_cast<int64_t>(type.mask() >> 1); }
int64_t smallest(Type type) { return -largest(type) - 1; }
uint64_t low_bits(unsigned count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}
unsigned trailing_zeros(IntegerRange range) { return std::countr_one(range.zeros); }

IntegerRange anything(Type type) { return {smallest(type), largest(type)}; }

// Bounds outside the type's range mean that the value may have wrapped, so they are dropped.
IntegerRange bounded(Type type, int64_t low, int64_t high, uint64_t zeros = 0) {
  if (low < smallest(type) || high > largest(type)) return {smallest(type), largest(type), zeros};
  return {low, high, zeros};
}

IntegerRange with_bits(Type type, uint64_t zeros, uint64_t ones) {
  return {smallest(type), largest(type), zeros, ones};
}

IntegerRange either(IntegerRange a, IntegerRange b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.zeros & b.zeros, a.ones & b.ones};
}

// The low bits that are known in both terms are known in the sum.
IntegerRange sum(Type type, IntegerRange a, IntegerRange b) {
  const uint64_t known = low_bits(std::countr_one((a.zeros | a.ones) & (b.zeros | b.ones)));
  IntegerRange range = bounded(type, a.low + b.low, a.high + b.high, ~(a.ones + b.ones) & known);
  range.ones = (a.ones + b.ones) & known;
  return range;
}

IntegerRange product(Type type, IntegerRange a, IntegerRange b) {
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return bounded(type, low, high, low_bits(trailing_zeros(a) + trailing_zeros(b)));
}

// Tightens the bounds from the known bits, and the known bits from the bounds.
IntegerRange tightened(Type type, IntegerRange range) {
  range.zeros &= type.mask();
  range.ones &= type.mask();
  if (range.zeros >> (type.bits - 1) != 0) {
    range.low = std::max(range.low, static_cast<int64_t>(range.ones));
    range.high = std::min(range.high, static_cast<int64_t>(~range.zeros & type.mask()));
  }
  if (range.low >= 0) range.zeros |= type.mask() & ~low_bits(std::bit_width(uint64_t(range.high)));
  return range;
}

}  // namespace

IntegerRange IntegerRanges::operator[](Value value) {
  exits_.resize(code_.region_count());
  while (ranges_.size() <= to_index(value)) {
    const Inst inst = code_[Value(ranges_.size())];
    if (inst.is(Op::exit) && inst.operand_count() != 0) exits_[inst.region()].push_back(inst);
    const Type type = inst.type();
    ranges_.push_back(type.is_int() ? tightened(type, compute(inst)) : IntegerRange{});
  }
  return ranges_[value];
}

IntegerRange IntegerRanges::compute(Inst inst) const {
  const Type type = inst.type();
  if (inst.is_constant()) return {inst.as_signed(), inst.as_signed(), ~inst.bits(), inst.bits()};
  // The analysis computes in 64 bits, which must be wider than the type.
  if (type.bits > 32 || !type.is_scalar()) return anything(type);
  switch (inst.op()) {
    case Op::load_system: return system_value(inst);
    case Op::param: return loop_counter(inst);
    case Op::result: return merged(inst);
    case Op::select: return either(ranges_[inst.operand(1)], ranges_[inst.operand(2)]);
    case Op::b2i: return {0, 1};
    case Op::bit_count: return {0, inst.operand(0).type().bits};
    case Op::find_lsb:
    case Op::ifind_msb:
    case Op::ufind_msb: return {-1, inst.operand(0).type().bits - 1};
    case Op::extract_i8: return bounded(type, -128, 127);
    case Op::extract_u8: return bounded(type, 0, 255);
    case Op::extract_i16: return bounded(type, -32768, 32767);
    case Op::extract_u16: return bounded(type, 0, 65535);
    case Op::i2i: return bounded(type, ranges_[inst.operand(0)].low, ranges_[inst.operand(0)].high);
    case Op::u2u: {
      const Inst source = inst.operand(0);
      if (source.type().bits > 32) return anything(type);
      return bounded(type, 0, static_cast<int64_t>(ranges_[source].unsigned_high(source.type())));
    }
    default:
      if (inst.has(integer_arithmetic)) return arithmetic(inst);
      if (inst.has(manipulates_bits) || is_one_of(inst.op(), Op::iand, Op::ior, Op::ixor, Op::inot))
        return bitwise(inst);
      return anything(type);
  }
}

IntegerRange IntegerRanges::arithmetic(Inst inst) const {
  const Type type = inst.type();
  const IntegerRange a = ranges_[inst.operand(0)];
  const IntegerRange b = ranges_[inst.operand(inst.operand_count() - 1)];
  const auto a_most = static_cast<int64_t>(a.unsigned_high(type));
  const auto b_most = static_cast<int64_t>(b.unsigned_high(type));
  switch (inst.op()) {
    case Op::iadd: return sum(type, a, b);
    case Op::imul: return product(type, a, b);
    case Op::imul_32x16:
      return product(type, a, b.is_within(-32768, 32767) ? b : IntegerRange{-32768, 32767});
    case Op::umul_32x16:
      return product(type, a, b.is_within(0, 65535) ? b : IntegerRange{0, 65535});
    case Op::ineg: return bounded(type, -a.high, -a.low, low_bits(trailing_zeros(a)));
    case Op::iabs:
      return bounded(type, std::max({a.low, -a.high, int64_t{0}}), std::max(-a.low, a.high));
    case Op::isign: return {std::clamp<int64_t>(a.low, -1, 1), std::clamp<int64_t>(a.high, -1, 1)};
    case Op::imin: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::imax: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::umin: return bounded(type, 0, std::min(a_most, b_most));
    case Op::umax: return bounded(type, 0, std::max(a_most, b_most));
    case Op::udiv: return b.low > 0 ? bounded(type, 0, a_most / b.low) : anything(type);
    case Op::umod: return bounded(type, 0, b.low > 0 ? std::min(a_most, b.high - 1) : a_most);
    case Op::idiv:
      if (b.low <= 0) return anything(type);
      return {std::min<int64_t>(a.low / b.low, 0), std::max<int64_t>(a.high / b.low, 0)};
    case Op::imod: return b.low > 0 ? IntegerRange{0, b.high - 1} : anything(type);
    case Op::irem:
      return b.low > 0 ? IntegerRange{a.low < 0 ? 1 - b.high : 0, b.high - 1} : anything(type);
    case Op::umul_high:
      return bounded(type, 0, int64_t(uint64_t(a_most) * uint64_t(b_most) >> type.bits));
    default: return anything(type);
  }
}

IntegerRange IntegerRanges::bitwise(Inst inst) const {
  const Type type = inst.type();
  const Inst last = inst.operand(inst.operand_count() - 1);
  const IntegerRange a = ranges_[inst.operand(0)];
  const IntegerRange b = ranges_[last];
  const unsigned shift = last.is_constant() ? last.bits() & (type.bits - 1) : 0;
  switch (inst.op()) {
    case Op::iand: return with_bits(type, a.zeros | b.zeros, a.ones & b.ones);
    case Op::ior: return with_bits(type, a.zeros & b.zeros, a.ones | b.ones);
    case Op::ixor:
      return with_bits(type, (a.zeros & b.zeros) | (a.ones & b.ones),
                       (a.zeros & b.ones) | (a.ones & b.zeros));
    case Op::inot: return {~a.high, ~a.low, a.ones, a.zeros};
    case Op::ishl:
      if (!last.is_constant()) return with_bits(type, low_bits(trailing_zeros(a)), 0);
      return bounded(type, a.low << shift, a.high << shift, a.zeros << shift | low_bits(shift));
    case Op::ishr:
      if (!last.is_constant()) return {std::min<int64_t>(a.low, 0), std::max<int64_t>(a.high, 0)};
      return {a.low >> shift, a.high >> shift};
    case Op::ushr:
      return bounded(type, 0, static_cast<int64_t>(a.unsigned_high(type) >> shift),
                     last.is_constant() ? a.zeros >> shift : 0);
    case Op::ubitfield_extract:
      return b.is_within(0, type.bits) ? with_bits(type, ~low_bits(b.high), 0) : anything(type);
    case Op::ibitfield_extract:
      if (!b.is_within(0, type.bits) || b.high == 0) return anything(type);
      return {-(int64_t{1} << (b.high - 1)), (int64_t{1} << (b.high - 1)) - 1};
    default: return anything(type);
  }
}

IntegerRange IntegerRanges::system_value(Inst inst) const {
  constexpr int64_t most_samples = 16;
  switch (static_cast<SystemValue>(inst.index())) {
    case SystemValue::local_invocation_id: return {0, modes_.workgroup_size[inst.detail() % 3] - 1};
    case SystemValue::local_invocation_index:
    case SystemValue::subgroup_id: return {0, modes_.workgroup_invocations() - 1};
    // The limit on the workgroups of one dispatch, as Intel's drivers report it for both APIs.
    case SystemValue::workgroup_id:
    case SystemValue::workgroup_count: return {0, 65535};
    case SystemValue::invocation_id:
      // Each thread of a patch runs eight lanes, whether or not the patch needs them all.
      return {0, (modes_.stage == Stage::geometry ? modes_.invocations
                                                  : (modes_.output_vertices + 7) / 8 * 8) -
                     int64_t{1}};
    case SystemValue::patch_thread: return {0, modes_.output_vertices - int64_t{1}};
    case SystemValue::pixel_coord: return {0, 65535};
    case SystemValue::subgroup_size: return {1, widest_subgroup};
    case SystemValue::subgroup_invocation: return {0, widest_subgroup - 1};
    case SystemValue::sample_id: return {0, most_samples - 1};
    default: return anything(inst.type());
  }
}

// Recognises an induction variable that increases by a constant, in a loop that starts with an exit
// unless the variable is below a limit.
IntegerRange IntegerRanges::loop_counter(Inst param) const {
  const Type type = param.type();
  const Region& loop = code_[param.region()];
  if (loop.repeat == Value::none) return anything(type);
  const Inst update = code_[loop.repeat].operand(param.detail());
  if (!update.is(Op::iadd) || update.operand(0).value() != param) return anything(type);
  if (!update.operand(1).is_constant() || update.operand(1).as_signed() <= 0) return anything(type);

  Inst branch = first_after(code_, loop.begin);
  while (!branch.has(structural)) branch = code_[next(branch)];
  if (!branch.is(Op::if_)) return anything(type);
  const Inst test = branch.operand(0);
  const bool leaves_if_true = test.is(Op::ige) || test.is(Op::uge);
  if (!leaves_if_true && !test.is(Op::ilt) && !test.is(Op::ult)) return anything(type);
  const Region& arms = code_[branch.region()];
  const Inst limit = test.operand(1);
  if (test.operand(0).value() != param || (limit.value() > loop.begin && !limit.is_constant()) ||
      !is_exit_from(last_before(code_, leaves_if_true ? arms.otherwise : arms.end),
                    param.region())) {
    return anything(type);
  }

  const IntegerRange first = ranges_[param.operand(0)];
  const IntegerRange bound = limit.is_constant() ? compute(limit) : ranges_[limit];
  const bool is_unsigned = test.is(Op::uge) || test.is(Op::ult);
  if (is_unsigned && (first.low < 0 || bound.low < 0)) return anything(type);
  return bounded(type, first.low,
                 std::max(first.high, bound.high - 1 + update.operand(1).as_signed()));
}

IntegerRange IntegerRanges::merged(Inst result) const {
  const auto given_by = [&](Value exit) { return ranges_[code_[exit].operand(result.detail())]; };
  const std::vector<Value>& exits = exits_[result.region()];
  IntegerRange range = given_by(exits[0]);
  for (Value exit : exits) range = either(range, given_by(exit));
  return range;
}

}  // namespace genslc::passes
