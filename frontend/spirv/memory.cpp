#include "frontend/spirv/memory.h"

#include <fmt/core.h>

#include <cstring>

#include "frontend/spirv/vectors.h"

namespace genslc::frontend {

using Space = Pointer::Space;

namespace {

// An unaligned message moves at most one dword.
bool needs_single_dwords(const Pointer& pointer, ir::Type type) {
  return (pointer.qualifiers & unaligned_memory) != 0 && type.bits >= 32;
}

}  // namespace

void Memory::require_aligned(const Pointer& pointer, uint32_t distance, const Type& type,
                             std::string_view what) const {
  if ((distance & (type.access_alignment - 1U)) == 0) return;
  throw ir::Error::invalid(fmt::format("the {} {} in '{}' is not a multiple of {}", what, distance,
                                       resources_[pointer.buffer].name, type.access_alignment));
}

void Memory::step(Pointer& pointer, Index index) {
  const Type& type = *pointer.type;
  if (type.is(Type::Kind::structure)) return step_to_member(pointer, index);
  require(type.is(Type::Kind::array) || type.length != 0, "an index into what has no parts");
  if (type.is(Type::Kind::array)) {
    step_to_element(pointer, index);
  } else if (type.ir.is_matrix()) {
    step_to_column(pointer, index);
  } else {
    step_to_component(pointer, index);
  }
  pointer.type = type.element;
}

void Memory::step_to_member(Pointer& pointer, Index index) {
  require(index.is_fixed() && index.fixed < pointer.type->members.size(), "no such member");
  const StructMember& member = pointer.type->members[index.fixed];
  pointer.type = member.type;
  if (pointer.space == Space::local || pointer.space == Space::varying) {
    pointer.first_field += member.first_field;
    return;
  }
  const uint32_t offset = member.offset[pointer.layout.packing];
  require_aligned(pointer, offset, *member.type, "offset");
  require_aligned(pointer, member.decorations.matrix_stride, *member.type, "matrix stride");
  pointer.offset.fixed += offset;
  pointer.layout = pointer.layout.of(member);
  pointer.qualifiers |= member.decorations.qualifiers;
  if (pointer.space != Space::opaque) return;
  pointer.sampler = pointer.first_field += member.first_opaque_field;
  if (member.type->opaque_field_count == 0) {
    pointer.space = Space::memory;
    pointer.element = {};
  }
}

void Memory::step_to_element(Pointer& pointer, Index index) {
  const Type& array = *pointer.type;
  if (pointer.space == Space::vertices) {
    pointer.space = Space::varying;
    pointer.vertex = index;
    return;
  }
  if (pointer.space != Space::memory) descend(pointer.element, index, array.length);
  if (pointer.space == Space::memory || pointer.space == Space::opaque) {
    require_aligned(pointer, array.array_stride, array, "array stride");
    advance(pointer.offset, index, array_stride(array, pointer.layout));
  }
  if (pointer.space == Space::opaque) pointer.sampler_element = pointer.element;
  if (pointer.space == Space::descriptors && !array.element->is(Type::Kind::array)) {
    pointer.space = Space::memory;
  }
}

bool Memory::takes_wide_index(const Pointer& pointer) const {
  return pointer.address != Value::none && pointer.type->is(Type::Kind::array) &&
         pointer.type->length == 0;
}

void Memory::step_by_wide_index(Pointer& pointer, Value index) {
  const Type& array = *pointer.type;
  require_aligned(pointer, array.array_stride, array, "array stride");
  const Value stride = b_.constant(ir::Type::i64, array_stride(array, pointer.layout));
  pointer.address = b_.iadd(pointer.address, b_.imul(index, stride));
  pointer.type = array.element;
}

void Memory::step_to_column(Pointer& pointer, Index index) {
  const ir::Type matrix = pointer.type->ir;
  if (pointer.space == Space::local || pointer.space == Space::varying)
    return descend(pointer.element, index, matrix.columns);
  const uint32_t stride = matrix_stride(matrix, pointer.layout);
  advance(pointer.offset, index, pointer.layout.row_major ? matrix.element_bytes() : stride);
  pointer.component_stride = pointer.layout.row_major ? stride : 0;
}

void Memory::step_to_component(Pointer& pointer, Index index) {
  if (pointer.space == Space::memory) {
    const uint32_t size = stored_type(pointer.type->ir).element_bytes();
    advance(pointer.offset, index, pointer.component_stride != 0 ? pointer.component_stride : size);
    pointer.component_stride = 0;
  } else {
    pointer.vector = pointer.type;
    pointer.component = index;
  }
}

// offset += index * stride
void Memory::advance(Index& offset, Index index, uint32_t stride) {
  offset.fixed += index.fixed * stride;
  if (index.is_fixed() || stride == 0) return;
  const Value scaled = stride == 1 ? index.dynamic : b_.imul(index.dynamic, b_.i32(stride));
  offset.dynamic = offset.is_fixed() ? scaled : b_.iadd(offset.dynamic, scaled);
}

// element = element * length + index
void Memory::descend(Index& element, Index index, uint32_t length) {
  advance(index, element, length);
  element = index;
}

template <class Visit>
void Memory::for_each_part(const Pointer& pointer, Visit&& visit) {
  const Type& type = *pointer.type;
  if (!type.is_aggregate()) return visit(pointer);
  const size_t count = type.is(Type::Kind::array) ? type.length : type.members.size();
  for (uint32_t i = 0; i < count; ++i) for_each_part(stepped(pointer, i), visit);
}

void Memory::load(const Pointer& pointer, std::span<Value> parts) {
  auto next = parts.begin();
  for_each_part(pointer, [&](const Pointer& part) {
    *next++ = part.type->is(Type::Kind::opaque) ? b_.absent() : load(part);
  });
}

void Memory::store(const Pointer& pointer, Parts parts) {
  require(parts.size() == pointer.type->part_count, "a stored value has the wrong type");
  auto next = parts.begin();
  for_each_part(pointer, [&](const Pointer& part) { store(part, *next++); });
}

Value Memory::load(const Pointer& pointer) {
  require(pointer.type->is_value(), "a load of what is not numeric");
  const ir::Type type = pointer.type->ir;
  if (type.is_matrix()) return load_matrix(pointer);
  if (pointer.space == Space::memory) {
    const uint32_t stride = pointer.component_stride;
    if (stride == 0) return load_bytes(pointer, type, 0);
    return make_vector(b_, type.rows,
                       [&](unsigned i) { return load_bytes(pointer, type.scalar(), i * stride); });
  }
  if (pointer.space == Space::varying) return varyings_.load(pointer);
  if (pointer.space == Space::helper_flag) return b_.emit(Op::is_helper, type, {});
  require(pointer.space == Space::local || pointer.space == Space::value, "a load of no memory");
  const Value whole = pointer.space == Space::value
                          ? pointer.value
                          : locals_.load(pointer.first_field, pointer.element);
  return pointer.vector ? extract_component(b_, whole, pointer.component) : whole;
}

Value Memory::load_matrix(const Pointer& pointer) {
  const ir::Type type = pointer.type->ir;
  if (pointer.space != Space::memory || !pointer.layout.row_major) {
    return make_matrix(b_, type.columns, [&](unsigned c) { return load(stepped(pointer, c)); });
  }
  const uint32_t stride = matrix_stride(type, pointer.layout);
  const Value rows = make_matrix(b_, type.rows, [&](unsigned row) {
    return load_bytes(pointer, type.scalar().vector(type.columns), row * stride);
  });
  return b_.alu(Op::transpose, {rows});
}

Value Memory::load_bytes(const Pointer& pointer, ir::Type type, uint32_t extra_offset) {
  const ir::Type stored = stored_type(type);
  const Index offset{pointer.offset.fixed + extra_offset, pointer.offset.dynamic};
  const ir::Resource& resource = resources_[pointer.buffer];
  const Value value = resource.kind == ir::ResourceKind::constant_data && offset.is_fixed()
                          ? read_table(resource, stored, offset.fixed)
                          : load_vector(pointer, stored, offset);
  return type.is_bool() ? b_.ine(value, b_.constant(stored, 0)) : value;
}

Value Memory::load_vector(const Pointer& pointer, ir::Type type, Index offset) {
  const uint8_t promises = pointer.qualifiers & ~unaligned_memory;
  const bool is_constant =
      pointer.read_only || promises == (non_writable_memory | restricted_memory);
  const auto load_at = [&](ir::Type loaded, uint32_t distance) {
    const Index at{offset.fixed + distance, offset.dynamic};
    const Value value = in_buffer(pointer, [&](uint32_t buffer) {
      return b_.emit(is_constant ? Op::load_constant : Op::load, loaded,
                     {pointer.element_operand(b_), at.value(b_)}, {buffer, pointer.access_flags()});
    });
    if ((promises & (non_writable_memory | coherent_memory)) == non_writable_memory &&
        b_[value].is(Op::load))
      non_writable_loads_.push_back(value);
    return value;
  };
  if (!needs_single_dwords(pointer, type)) return load_at(type, 0);
  return make_vector(b_, type.rows, [&](unsigned row) {
    const Value dwords = make_vector(b_, type.bits / 32, [&](unsigned i) {
      return load_at(ir::Type::i32, row * type.element_bytes() + 4 * i);
    });
    return reinterpret(b_, dwords, type.scalar());
  });
}

void Memory::store_vector(const Pointer& pointer, Value value, Index offset) {
  const auto store_at = [&](Value stored, uint32_t distance) {
    const Index at{offset.fixed + distance, offset.dynamic};
    in_buffer(pointer, [&](uint32_t buffer) {
      return b_.emit(Op::store, ir::Type::none, {pointer.element_operand(b_), at.value(b_), stored},
                     {buffer, pointer.access_flags()});
    });
  };
  const ir::Type type = b_.type_of(value);
  if (!needs_single_dwords(pointer, type)) return store_at(value, 0);
  for (unsigned row = 0; row < type.rows; ++row) {
    const unsigned count = type.bits / 32;
    const Value dwords = reinterpret(b_, b_.extract(value, row), ir::Type::i32.vector(count));
    for (unsigned i = 0; i < count; ++i) store_at(b_.extract(dwords, i), 4 * (row * count + i));
  }
}

void Memory::find_constant_loads(ir::Code& code) const {
  if (non_writable_loads_.empty()) return;
  for (const ir::Inst inst : code) {
    const bool accesses_memory = inst.is(Op::store) || inst.is(Op::atomic);
    const bool writes_image = inst.is(Op::image_store) || inst.is(Op::image_atomic);
    if ((accesses_memory && resources_[inst.index()].kind != ir::ResourceKind::shared) ||
        (writes_image && resources_[inst.index()].dimension == ir::Dimension::buffer) ||
        (inst.is(Op::fence) && (inst.index() & ir::buffer_memory) != 0))
      return;
  }
  for (const Value load : non_writable_loads_) code.make_constant(load);
}

Value Memory::read_table(const ir::Resource& table, ir::Type type, uint32_t offset) {
  const auto bytes = std::as_bytes(std::span(table.initial_data));
  const size_t size = type.element_bytes();
  return make_vector(b_, type.rows, [&](unsigned i) {
    uint64_t bits = 0;
    const size_t position = offset + i * size;
    if (position + size <= bytes.size()) std::memcpy(&bits, &bytes[position], size);
    return b_.constant(type.scalar(), bits);
  });
}

void Memory::store(const Pointer& pointer, Value value) {
  const ir::Type type = pointer.type->ir;
  require(pointer.type->is_value() && b_.type_of(value) == type,
          "a stored value has the wrong type");
  if (type.is_matrix()) {
    for (unsigned c = 0; c < type.columns; ++c) store(stepped(pointer, c), b_.column(value, c));
  } else if (pointer.space == Space::varying) {
    varyings_.store(pointer, value);
  } else if (pointer.space == Space::local) {
    if (pointer.vector) {
      const Value whole = locals_.load(pointer.first_field, pointer.element);
      value = insert_component(b_, whole, pointer.component, value);
    }
    locals_.store(pointer.first_field, pointer.element, value);
  } else if (pointer.component_stride != 0) {
    for (unsigned i = 0; i < type.rows; ++i) store(stepped(pointer, i), b_.extract(value, i));
  } else {
    require(pointer.space == Space::memory && !pointer.read_only, "a store to what is read-only");
    if (type.is_bool()) value = b_.convert(Op::b2i, ir::Type::i32, value);
    store_vector(pointer, value, pointer.offset);
  }
}

void Memory::initialise(const Pointer& pointer, Parts parts) {
  require(parts.size() == pointer.type->part_count, "an initialiser has the wrong type");
  ir::Resource& resource = resources_[pointer.buffer];
  resource.initial_data.resize(align_up(resource.size, 4) / 4);
  auto next = parts.begin();
  for_each_part(pointer, [&](const Pointer& part) {
    const Value value = *next++;
    const ir::Type type = part.type->ir;
    require(!type.is_none() && b_.type_of(value) == type, "an initialiser has the wrong type");
    if (!type.is_matrix()) return initialise_vector(part, value);
    for (unsigned c = 0; c < type.columns; ++c) {
      initialise_vector(stepped(part, c), b_.column(value, c));
    }
  });
}

void Memory::initialise_vector(const Pointer& pointer, Value vector) {
  const auto bytes = std::as_writable_bytes(std::span(resources_[pointer.buffer].initial_data));
  const size_t size = stored_type(pointer.type->ir).element_bytes();
  const size_t stride = pointer.component_stride != 0 ? pointer.component_stride : size;
  for (unsigned i = 0; i < pointer.type->ir.rows; ++i) {
    const ir::Inst scalar = b_[b_.extract(vector, i)];
    const uint64_t bits = scalar.bits();
    const size_t position = pointer.offset.fixed + i * stride;
    require(scalar.is_literal() && position + size <= bytes.size(), "a bad initialiser");
    std::memcpy(&bytes[position], &bits, size);
  }
}

}  // namespace genslc::frontend
