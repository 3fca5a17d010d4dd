// Pointers as values. A buffer device address is an i64. A variable pointer is three dwords: one
// more than the number of its resource, the element of that resource, and the offset. So the null
// pointer is all zeros.

#include <algorithm>

#include "frontend/spirv/context.h"
#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

Value are_equal(Context& c, Instruction inst) {
  const Value first = c.values[inst[3]], second = c.values[inst[4]];
  require(c.b.type_of(first) == c.b.type_of(second), "pointers differ in type");
  const Value same = c.b.ieq(first, second);
  Value all = c.b.extract(same, 0);
  for (unsigned i = 1; i < c.b.type_of(same).rows; ++i) all = c.b.iand(all, c.b.extract(same, i));
  return all;
}

// The bytes between neighbouring elements of the array that a pointer points into.
uint32_t stride_of(Context& c, Id pointer) {
  const Id type = c.module.type_of_pointer(pointer);
  if (const uint32_t given = c.module.decorations(type).array_stride) return given;
  const Extent extent = extent_of(*c.pointer(pointer).type, {Packing::std430});
  return align_up(extent.size, extent.alignment);
}

Value difference(Context& c, Instruction inst) {
  ir::Builder& b = c.b;
  const auto position = [&](Id pointer) {
    const Value value = c.values[pointer];
    return b.extract(value, b.type_of(value).rows - 1);
  };
  const Value first = position(inst[3]);
  const Value bytes = b.isub(first, position(inst[4]));
  const Value count = b.alu(Op::idiv, {bytes, b.constant(b.type_of(bytes), stride_of(c, inst[3]))});
  return b.convert(Op::i2i, c.types.numeric(inst.type()), count);
}

Pointer to_neighbour(Context& c, Id base, Id index) {
  ir::Builder& b = c.b;
  Pointer pointer = c.pointer(base);
  require(pointer.space == Pointer::Space::memory, "a pointer that cannot vary has neighbours");
  const uint32_t stride = stride_of(c, base);
  if (pointer.address != Value::none) {
    const Value steps = b.convert(Op::i2i, ir::Type::i64, c.values[index]);
    pointer.address = b.iadd(c.values[base], b.imul(steps, b.constant(ir::Type::i64, stride)));
    pointer.offset = {};
    return pointer;
  }
  const Value steps = b.convert(Op::i2i, ir::Type::i32, c.values[index]);
  const ir::Resource& resource = c.shader.interface.resources[pointer.buffer];
  // The neighbours of a whole block are the other buffers of its array.
  if (pointer.type->is_block && resource.kind == ir::ResourceKind::storage_buffer)
    pointer.element = {0, b.iadd(pointer.element.value(b), steps)};
  else
    pointer.offset = {0, b.iadd(pointer.offset.value(b), b.imul(steps, b.i32(stride)))};
  return pointer;
}

}  // namespace

Value Memory::pack(const Pointer& pointer) {
  require(pointer.space == Pointer::Space::memory || pointer.space == Pointer::Space::descriptors,
          "a pointer that cannot vary is used as a value");
  const Value offset = pointer.offset.value(b_);
  if (pointer.address != Value::none)
    return b_.iadd(pointer.address, b_.convert(Op::u2u, ir::Type::i64, offset));
  if (pointer.choice != Value::none)
    return b_.vec({pointer.choice, pointer.element.value(b_), offset});
  if (resources_[pointer.buffer].kind == ir::ResourceKind::storage_buffer &&
      std::ranges::count(escapes_.buffers, pointer.buffer) == 0) {
    escapes_.buffers.push_back(pointer.buffer);
    escapes_.found_more |= has_chosen_;
  }
  return b_.vec({b_.i32(pointer.buffer + 1), pointer.element.value(b_), offset});
}

Pointer Memory::unpack(const Type& pointer_type, Value value) {
  const bool is_shared = pointer_type.definition[2] == SpvStorageClassWorkgroup;
  const ir::ResourceKind kind =
      is_shared ? ir::ResourceKind::shared : ir::ResourceKind::storage_buffer;
  const auto first = std::ranges::find(resources_, kind, &ir::Resource::kind);
  require(first != resources_.end(), "a pointer has nothing to point to");
  const Type& pointee = *pointer_type.element;
  Pointer pointer{.type = &pointee,
                  .space = Pointer::Space::memory,
                  .layout = {Packing::std430},
                  .buffer = static_cast<uint32_t>(first - resources_.begin()),
                  .offset = {0, b_.extract(value, 2)}};
  if (is_shared) return pointer;
  if (pointee.is(Type::Kind::array) && pointee.without_arrays().is_block)
    pointer.space = Pointer::Space::descriptors;
  else
    pointer.element = {0, b_.extract(value, 1)};
  pointer.choice = b_.extract(value, 0);
  // The value does not say which qualifiers its variable had.
  if (std::ranges::any_of(resources_, &ir::Resource::is_volatile))
    pointer.qualifiers = coherent_memory | volatile_memory;
  return pointer;
}

Value Memory::in_chosen_buffer(const Pointer& pointer, const std::function<Value(uint32_t)>& access,
                               size_t first) {
  has_chosen_ = true;
  const std::vector<uint32_t>& buffers = escapes_.buffers;
  if (first + 1 >= buffers.size()) return access(buffers.empty() ? pointer.buffer : buffers[first]);
  if (!b_.reachable()) return access(pointer.buffer);
  const ir::RegionId region = b_.begin_if(b_.ieq(pointer.choice, b_.i32(buffers[first] + 1)));
  const auto leave_with = [&](Value result) {
    b_.exit(region, std::span(&result, b_.type_of(result).is_none() ? 0 : 1));
  };
  leave_with(access(buffers[first]));
  b_.begin_else();
  leave_with(in_chosen_buffer(pointer, access, first + 1));
  const std::vector<Value> results = b_.end();
  return results.empty() ? b_.absent() : results[0];
}

bool translate_pointer(Context& c, Instruction inst) {
  switch (inst.op()) {
    case SpvOpPtrAccessChain: {
      Pointer pointer = to_neighbour(c, inst[3], inst[4]);
      follow_indices(c, pointer, inst.from(5));
      c.values.define(inst.result(), pointer);
      break;
    }
    case SpvOpConvertUToPtr:
    case SpvOpConvertPtrToU:
      c.define(inst, c.b.convert(Op::u2u, c.types.numeric(inst.type()), c.values[inst[3]]));
      break;
    case SpvOpPtrEqual: c.define(inst, are_equal(c, inst)); break;
    case SpvOpPtrNotEqual: c.define(inst, c.b.inot(are_equal(c, inst))); break;
    case SpvOpPtrDiff: c.define(inst, difference(c, inst)); break;
    default: return false;
  }
  return true;
}

}  // namespace genslc::frontend
