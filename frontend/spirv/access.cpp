// Translates Function and Private variables, and the instructions that use pointers: loads, stores,
// copies and access chains.

#include <bit>

#include "frontend/spirv/context.h"
#include "frontend/spirv/enumerants.h"

namespace genslc::frontend {
namespace {

// Returns a constant table for a variable that only ever holds one constant value. glslang makes
// such a variable each time a constant array is indexed, and spirv-opt may store the value again.
std::optional<Pointer> constant_table(Context& c, Instruction variable, const Type& type) {
  const VariableUse& use = c.module.use(variable.result());
  const Id value = variable.size() > 4 ? variable[4] : use.whole_value;
  if (use.writes != 0 && use.whole_value != value) return std::nullopt;
  if (!c.module.is_constant(value) || &c.values.type_of(value) != &type ||
      !Tables::is_worth_a_table(type))
    return std::nullopt;
  return c.tables.table_for(value);
}

// The value that one inlined call stores in a variable may also turn out to be constant, as when a
// table is passed as an argument. If the variable has not been used yet and nothing else writes it,
// this redefines it as that table and returns true.
bool becomes_table(Context& c, Id variable, Id value) {
  if (!c.values.is_unused_variable(variable) || c.module.use(variable).writes != 1) return false;
  const Type& type = c.values.type_of(variable);
  if (&c.values.type_of(value) != &type || !Tables::is_worth_a_table(type)) return false;
  const std::optional<Pointer> table = c.tables.table_for(value);
  if (table) c.values.define(variable, *table);
  return table.has_value();
}

bool is_table(const Context& c, const Pointer& pointer) {
  return pointer.space == Pointer::Space::memory &&
         c.shader.interface.resources[pointer.buffer].kind == ir::ResourceKind::constant_data;
}

Parts load_parts(Context& c, const Pointer& pointer) {
  const std::span<Value> parts = c.values.allocate(*pointer.type);
  c.memory.load(pointer, parts);
  return parts;
}

// Returns the pointer in word `word`, with the qualifiers from the memory operands at `mask_word`,
// if there are any.
Pointer qualified_pointer(Context& c, Instruction inst, unsigned word, unsigned mask_word) {
  Pointer pointer = c.pointer(inst[word]);
  if (mask_word >= inst.size()) return pointer;
  const uint32_t mask = inst[mask_word];
  require_accepted_bits(OperandKind::MemoryAccess, mask);
  if ((mask & SpvMemoryAccessVolatileMask) != 0)
    pointer.qualifiers |= volatile_memory | coherent_memory;
  if ((mask & (SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask)) !=
      0)
    pointer.qualifiers |= coherent_memory;
  // Another stage may write this memory, so fences must order the access.
  if ((mask & SpvMemoryAccessNonPrivatePointerMask) != 0) pointer.qualifiers |= aliased_memory;
  if ((mask & SpvMemoryAccessAlignedMask) != 0 && pointer.address != Value::none &&
      inst[mask_word + 1] < pointer.type->access_alignment)
    pointer.qualifiers |= unaligned_memory;
  return pointer;
}

// If there is a second mask of memory operands, it applies to the source.
void copy_memory(Context& c, Instruction inst) {
  constexpr uint32_t with_argument = SpvMemoryAccessAlignedMask |
                                     SpvMemoryAccessMakePointerAvailableMask |
                                     SpvMemoryAccessMakePointerVisibleMask;
  const Pointer target = qualified_pointer(c, inst, 1, 3);
  const unsigned second = inst.size() > 3 ? 4 + std::popcount(inst[3] & with_argument) : 4;
  const Pointer source = qualified_pointer(c, inst, 2, second < inst.size() ? second : 3);
  c.memory.store(target, load_parts(c, source));
}

void load(Context& c, Instruction inst) {
  const Pointer pointer = qualified_pointer(c, inst, 3, 4);
  const Type& type = *pointer.type;
  if (type.is_value()) {
    c.values.define(inst.result(), type, c.memory.load(pointer));
  } else if (type.is(Type::Kind::opaque)) {
    c.values.define(inst.result(), pointer);
  } else if (const Id constant = c.tables.constant_at(pointer); constant != no_id) {
    c.values.define_copy(inst.result(), constant);
  } else {
    c.values.define(inst.result(), type, load_parts(c, pointer));
  }
}

void store(Context& c, Instruction inst) {
  if (becomes_table(c, inst[1], inst[2])) return;
  const Pointer pointer = qualified_pointer(c, inst, 1, 3);
  if (pointer.type->is_value()) return c.memory.store(pointer, c.values[inst[2]]);
  if (!is_table(c, pointer)) c.memory.store(pointer, c.values.parts(inst[2]));
}

void access_chain(Context& c, Instruction inst) {
  c.types[inst.type()].require_support();
  Pointer pointer = c.pointer(inst[3]);
  follow_indices(c, pointer, inst.from(4));
  c.values.define(inst.result(), pointer);
}

void array_length(Context& c, Instruction inst) {
  const Pointer array = c.memory.stepped(c.pointer(inst[3]), inst[4]);
  require(array.space == Pointer::Space::memory && array.address == Value::none &&
              array.type->is(Type::Kind::array),
          "the length of what is not an array in a buffer");
  ir::Builder& b = c.b;
  const Value size = c.memory.in_buffer(array, [&](uint32_t buffer) {
    return b.emit(Op::buffer_size, ir::Type::i32, {array.element.value(b)}, {buffer});
  });
  const Value bytes = b.alu(Op::imax, {b.isub(size, array.offset.value(b)), b.i32(0)});
  c.define(inst, b.alu(Op::udiv, {bytes, b.i32(array_stride(*array.type, array.layout))}));
}

}  // namespace

void follow_indices(Context& c, Pointer& pointer, std::span<const Id> indices) {
  for (Id index : indices) {
    if (c.memory.takes_wide_index(pointer)) {
      const bool is_signed = c.values.type_of(index).number == ir::NumberKind::signed_int;
      c.memory.step_by_wide_index(
          pointer, c.b.convert(is_signed ? Op::i2i : Op::u2u, ir::Type::i64, c.values[index]));
    } else {
      c.memory.step(pointer, c.values.index(index));
    }
  }
}

void declare_private_variable(Context& c, Instruction inst) {
  const Type& pointer_type = c.types[inst.type()];
  require(pointer_type.is(Type::Kind::pointer), "a variable is not a pointer");
  const Type& type = *pointer_type.element;
  if (const std::optional<Pointer> table = constant_table(c, inst, type))
    return c.values.define(inst.result(), *table);
  const Pointer pointer = c.locals.create_variable(type);
  c.values.define(inst.result(), pointer);
  if (c.is_in_loop) c.locals.reset_arrays(pointer);
  if (inst.size() > 4)
    c.memory.store(pointer, c.values.parts(inst[4]));
  else if (inst[3] == SpvStorageClassFunction && type.is_aggregate())
    c.values.mark_unused_variable(inst.result());
}

bool translate_access(Context& c, Instruction inst) {
  switch (inst.op()) {
    case SpvOpLoad: load(c, inst); break;
    case SpvOpStore: store(c, inst); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: access_chain(c, inst); break;
    case SpvOpArrayLength: array_length(c, inst); break;
    case SpvOpCopyMemory: copy_memory(c, inst); break;
    case SpvOpVariable:
      if (const VariableUse& use = c.module.use(inst.result()); use.used) {
        c.b.set_location(use.first_use);
        declare_private_variable(c, inst);
      }
      break;
    default: return false;
  }
  return true;
}

}  // namespace genslc::frontend
