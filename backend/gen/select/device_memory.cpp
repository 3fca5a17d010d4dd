// Memory by address, eight channels to a message.

#include "backend/gen/select/selection.h"
#include "isa/gen/messages.h"
#include "passes/analysis/address.h"

namespace genslc::backend {
namespace {

using gen::Type;

Operand paired(Selection& s, std::array<Operand, 2> halves) {
  const Operand pairs = s.emit.per_channel_double().as(Type::d);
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
  const Operand low = s.emit.per_channel(Type::d);
  const Operand carry = s.emit.per_channel(Type::d);
  const Operand high = s.emit.per_channel(Type::d);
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
  // Beside 64-bit operands, a dword has the same stride in bytes.
  if (!distance.is_immediate() && !distance.is_scalar()) {
    const Operand spread = s.emit.per_channel_double().as(Type::ud).strided(2);
    s.emit.mov(spread, distance);
    distance = spread;
  }
  const Operand sum = s.emit.per_channel_double().as(Type::uq);
  s.emit.alu(Opcode::add, sum, whole, distance);
  return sum;
}

}  // namespace

void access_device_memory(Selection& s, Inst access) {
  using Kind = gen::GlobalAccess::Kind;
  const Operand addresses = addresses_of(s, access);
  const ir::Type type = passes::accessed_type(access);
  const bool is_atomic = access.is(Op::atomic);
  const bool is_bytewise = !is_atomic && passes::is_bytewise(access);
  ChannelMessage message{.widest = 8, .memory = order_of_load(access)};
  gen::GlobalAccess kind{.kind = is_bytewise ? Kind::byte_scattered : Kind::untyped,
                         .write = access.is(Op::store),
                         .size = uint8_t(is_bytewise ? type.element_bytes() : type.rows)};
  gen::GlobalAtomic atomic;
  if (is_atomic) {
    atomic = {.op = prepare_atomic(s, access, message), .returns = !message.results.empty()};
  } else if (kind.write) {
    prepare_store(s, access, message);
  } else if (is_bytewise) {
    prepare_byte_load(s, access, message);
  } else {
    message.results = s.values.define_components(access);
    while (message.results.back().is_null()) message.results.pop_back();
    kind.size = message.results.size();
  }
  for (unsigned first = 0; first < s.emit.simd(); first += 8) {
    message.header = s.emit.from_channel(addresses, first).reg;
    s.emit.send(message, {first, 8},
                is_atomic ? atomic.encode(s.target()) : kind.encode(s.target()));
  }
}

}  // namespace genslc::backend
