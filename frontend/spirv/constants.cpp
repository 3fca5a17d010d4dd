// Translates constants and specialization constants.

#include <algorithm>

#include "frontend/spirv/context.h"

namespace genslc::frontend {
namespace {

uint64_t literal_bits(Instruction inst) {
  switch (inst.op()) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: return 1;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse: return 0;
    default: return inst[3] | (inst.size() > 4 ? uint64_t{inst[4]} << 32 : 0);
  }
}

uint64_t specialised_bits(Context& c, Instruction inst) {
  const Decorations decorations = c.module.decorations(inst.result());
  uint64_t bits = literal_bits(inst);
  if (!decorations.spec_id) return bits;
  for (const Specialization& given : c.options.specializations) {
    if (given.id != *decorations.spec_id) continue;
    bits = inst.op() == SpvOpSpecConstant ? given.bits : uint64_t{given.bits != 0};
  }
  c.shader.constants.push_back(
      {*decorations.spec_id, std::string(decorations.name), c.types.numeric(inst.type()), bits});
  return bits;
}

// Rewrites OpSpecConstantOp as the instruction that it wraps, which the builder then folds.
void fold_operation(Context& c, Instruction inst) {
  const std::span<const uint32_t> operands = inst.from(4);
  std::vector<uint32_t> words = {(inst.size() - 1) << SpvWordCountShift | (inst[3] & SpvOpCodeMask),
                                 inst.type(), inst.result()};
  words.insert(words.end(), operands.begin(), operands.end());
  const Instruction wrapped(words.data());
  if (!translate_arithmetic(c, wrapped) && !translate_composite(c, wrapped)) refuse(wrapped.op());
}

void define_scalar(Context& c, Instruction inst, uint64_t bits) {
  c.define(inst, c.b.constant(c.types.numeric(inst.type()), bits));
}

void define_filled(Context& c, Instruction inst, Op literal) {
  const Type& type = c.types[inst.type()];
  c.values.define(inst.result(), type, c.values.filled(type, literal));
}

}  // namespace

bool translate_constant(Context& c, Instruction inst) {
  switch (inst.op()) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant: define_scalar(c, inst, literal_bits(inst)); break;
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant: define_scalar(c, inst, specialised_bits(c, inst)); break;
    case SpvOpConstantComposite:
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
    case SpvOpSpecConstantComposite: return translate_composite(c, inst);
    case SpvOpConstantNull: define_filled(c, inst, Op::constant); break;
    case SpvOpUndef: define_filled(c, inst, Op::undef); break;
    case SpvOpSpecConstantOp: fold_operation(c, inst); break;
    default: return false;
  }
  return true;
}

}  // namespace genslc::frontend
