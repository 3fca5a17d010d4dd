// Loads, stores and atomics by 64-bit address.

#include "backend/gen/select/selection.h"
#include "passes/analysis/address.h"

namespace genslc::backend {
namespace {

using gen::Type;

Operand paired(Selection& s, std::array<Operand, 2> halves) {
  const Operand pairs = s.emit.per_lane_double().as(Type::d);
  for (unsigned i = 0; i < 2; ++i) s.emit.mov(pairs.plus_bytes(4 * i).strided(2), halves[i]);
  return pairs.as(Type::uq);
}

// The comparison gives -1 where the low half has carried.
Operand add_in_halves(Selection& s, Inst base, Inst offset) {
  const Operand distance = as_unsigned(s.values.read(offset, immediate));
  const auto half = [&](unsigned which) {
    return base.is(Op::vec) ? s.values.read(base.operand(which), plain)
                            : s.values.read_component(base, which);
  };
  const Operand low = s.emit.per_lane(Type::d);
  const Operand carry = s.emit.per_lane(Type::d);
  const Operand high = s.emit.per_lane(Type::d);
  const std::array halves = {half(0), half(1)};
  s.emit.alu(Opcode::add, low, halves[0], distance);
  const Flag flag = s.flags.take();
  s.emit.alu(Opcode::cmp, carry, as_unsigned(low), distance)
      .condition(gen::Condition::lt, flag.word);
  s.flags.release(flag);
  s.emit.alu(Opcode::add, high, -carry, halves[1]);
  return paired(s, {low, high});
}

Operand addresses_of(Selection& s, Inst access) {
  const Inst base = access.operand(0);
  const Inst offset = access.operand(1);
  if (!offset.is_bits(0) && !s.has(isa::Feature::int64)) return add_in_halves(s, base, offset);
  const Operand whole = s.values.memo({.kind = MemoKey::Kind::address, .base = base}, [&] {
    return paired(s, {s.values.read_component(base, 0), s.values.read_component(base, 1)});
  });
  if (offset.is_bits(0)) return whole;
  Operand distance = as_unsigned(s.values.read(offset, immediate));
  // A dword source of a 64-bit instruction must have a stride of eight bytes too.
  if (!distance.is_immediate() && !distance.is_scalar()) {
    const Operand spread = s.emit.per_lane_double().as(Type::ud).strided(2);
    s.emit.mov(spread, distance);
    distance = spread;
  }
  const Operand sum = s.emit.per_lane_double().as(Type::uq);
  s.emit.alu(Opcode::add, sum, whole, distance);
  return sum;
}

// The operands and the result of a 64-bit atomic are qwords, like its addresses.
void update_qwords(Selection& s, Inst atomic, const LaneSend& kind, Operand addresses) {
  const auto pairs_of = [&](Inst value) {
    return paired(s, {s.values.read_component(value, 0), s.values.read_component(value, 1)});
  };
  OperandList operands = {addresses};
  if (!atomic.operand(3).is_absent()) operands.push_back(pairs_of(atomic.operand(3)));
  operands.push_back(pairs_of(atomic.operand(2)));
  const Operand old =
      s.plan.uses.count(atomic) != 0 ? s.emit.per_lane_double().as(Type::d).strided(2) : Operand();
  for (unsigned first = 0; first < s.emit.simd(); first += kind.widest) {
    Send send{.access = kind.access, .lanes = Lanes{first, kind.widest}, .order = kind.order};
    for (const Operand& operand : operands)
      send.payload.push_back(s.emit.from_lane(operand, first).reg);
    if (!old.is_null()) send.results = {s.emit.from_lane(old, first).reg};
    gen::Instruction& hw = s.emit.send(send).hw;
    if (kind.predicate) hw = hw.predicated(kind.predicate->word, kind.predicate->inverted);
  }
  if (old.is_null()) return;
  const OperandList halves = {s.emit.per_lane(Type::d), s.emit.per_lane(Type::d)};
  for (unsigned i = 0; i < 2; ++i) s.emit.mov(halves[i], old.plus_bytes(4 * i));
  s.values.set_components(atomic, halves);
}

}  // namespace

void access_device_memory(Selection& s, Inst inst) {
  const Operand addresses = addresses_of(s, inst);
  const ir::Type type = passes::accessed_type(inst);
  const bool is_bytewise = !inst.is(Op::atomic) && passes::is_bytewise(inst);
  MemoryAccess access{.space = AddressSpace::global};
  if (inst.is(Op::atomic) && type.rows == 2) {
    access.element_bytes = 8;
    return update_qwords(s, inst, begin_access(s, inst, access), addresses);
  }
  if (is_bytewise) {
    access.addressing = MemoryAccess::Addressing::bytes;
    access.element_bytes = type.element_bytes();
  } else {
    // These messages move all the components up to the last one that is needed.
    const unsigned count =
        inst.is(Op::store) ? type.rows : std::bit_width(s.form_of(inst).components);
    access.components = (1 << count) - 1;
  }
  LaneSend send = begin_access(s, inst, access);
  send.wide_addresses = addresses;
  if (inst.is(Op::atomic)) {
    add_atomic(s, inst, send);
  } else if (inst.is(Op::store)) {
    add_store(s, inst, send);
  } else if (is_bytewise) {
    add_byte_load(s, inst, send);
  } else {
    send.results = s.values.define_components(inst);
    send.results.resize(std::bit_width(access.components));
  }
  s.emit.send_lanes(send);
}

}  // namespace genslc::backend
