// Push constants under a driver's fixed layout: those that must be masked for robustness, and those
// that are indexed in their registers because they have no surface.

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

using gen::Type;

constexpr unsigned masks_at_once = 8;

// A bit for each push register that a load reads.
uint64_t registers_read(const Selection& s) {
  uint64_t registers = 0;
  for (const Inst load : s.plan.shader.code) {
    const ValueForm form = s.form_of(load);
    for (unsigned i = 0; form.may_be_pushed && i < load.type().rows; ++i) {
      const auto offset = s.plan.layout.find_pushed(load.index(), load.operand(0).bits(),
                                                    load.operand(1).bits() + uint64_t{4} * i);
      if (offset && (form.components >> i & 1) != 0)
        registers |= uint64_t{1} << *offset / s.emit.register_bytes();
    }
  }
  return registers;
}

// Spreads the bits of a byte over eight dwords, by way of the sign of a byte in each lane.
Operand masks_from(Selection& s, Operand byte) {
  const Operand shifted = s.emit.block(1, Type::uw);
  const Operand masks = s.emit.block(1, Type::d);
  s.emit.unmasked(masks_at_once, Opcode::shl, shifted, byte, gen::immediate(Type::v, 0x01234567));
  s.emit.unmasked(masks_at_once, Opcode::asr, masks, shifted.as(Type::b).strided(2), gen::imm_d(7));
  return masks;
}

}  // namespace

void mask_pushed_registers(Selection& s) {
  const ir::FixedLayout& layout = s.plan.shader.layout.value();
  const unsigned register_bytes = s.emit.register_bytes();
  uint64_t masked = 0;
  for (unsigned first = 0; const ir::PushedBytes& range : layout.push) {
    const unsigned end = first + range.size / register_bytes;
    for (; first < end; ++first) masked |= uint64_t{range.is_masked} << first;
  }
  if (masked != 0) masked &= registers_read(s);
  for (unsigned first = 0; masked != 0; first += masks_at_once, masked >>= masks_at_once) {
    if (static_cast<uint8_t>(masked) == 0) continue;
    const Operand masks =
        masks_from(s, s.payload.pushed(layout.valid_mask_offset + first / 8, Type::ub));
    for (unsigned i = 0; i < masks_at_once; ++i) {
      if ((masked >> i & 1) == 0) continue;
      const Operand pushed = s.payload.pushed((first + i) * register_bytes, Type::d).strided(1);
      s.emit.fill(Opcode::and_, pushed, pushed, masks.element(i)).partial();
    }
  }
}

void load_indexed_push(Selection& s, Inst load) {
  const InputPlan::IndexedPush& range = s.plan.inputs.indexed_push;
  const Type type = hardware_type(load.type());
  const bool is_scalar = s.form_of(load).scalar;
  const auto temporary = [&] {
    return is_scalar ? s.emit.scalar(Type::ud) : s.emit.per_lane(Type::ud);
  };
  // A stray offset must not leave the registers.
  const Operand offset = temporary();
  s.emit
      .alu(Opcode::sel, offset, as_unsigned(s.values.read(load.operand(1), plain)),
           gen::imm_ud(range.size - 4 * load.type().rows))
      .condition(gen::Condition::lt);
  OperandList components;
  for (unsigned i = 0; i < load.type().rows; ++i) {
    components.push_back((s.form_of(load).components >> i & 1) != 0 ? temporary().as(type)
                                                                    : Operand());
    if (components.back().is_null()) continue;
    move_indirectly(s, components.back().as(Type::ud),
                    s.payload.pushed(range.offset + 4 * i, Type::ud), offset);
  }
  s.values.set_components(load, components);
}

}  // namespace genslc::backend
