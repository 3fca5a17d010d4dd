#include "frontend/spirv/locals.h"

#include <algorithm>

#include "frontend/spirv/import_limits.h"

namespace genslc::frontend {
namespace {

uint64_t element_bit(uint32_t element) { return uint64_t{1} << std::min(element, 63U); }

}  // namespace

Pointer Locals::create_variable(const Type& type) {
  type.require_flattenable();
  if (type.opaque_field_count != 0) {
    throw ir::Error::unsupported("samplers and images in variables that are not uniforms");
  }
  const Pointer pointer{.type = &type, .first_field = count()};
  create_fields(type, 1);
  return pointer;
}

void Locals::reset_arrays(const Pointer& variable) {
  for (uint32_t field = 0; field < variable.type->field_count; ++field) {
    const uint32_t local = variable.first_field + field;
    if (locals_[local].length > ir::max_rows) b_.emit(Op::reset_local, ir::Type::none, {}, {local});
  }
}

Value Locals::load(uint32_t local, Index element) {
  return b_.emit(Op::load_local, locals_[local].type, {element.value(b_)}, {local});
}

void Locals::store(uint32_t local, Index element, Value value) {
  require(b_.type_of(value) == locals_[local].type, "a stored value has the wrong type");
  written_[local] |= element.is_fixed() ? element_bit(element.fixed) : ~uint64_t{0};
  b_.emit(Op::store_local, ir::Type::none, {element.value(b_), value}, {local});
}

bool Locals::may_be_written(uint32_t local, uint32_t element) const {
  return (written_[local] & element_bit(element)) != 0;
}

uint32_t Locals::create_slot(std::span<const Value> like) {
  const uint32_t slot = count();
  for (Value value : like) create(b_.type_of(value), 1);
  return slot;
}

void Locals::put(uint32_t slot, std::span<const Value> values) {
  for (Value value : values) {
    for (uint32_t c = 0; c < b_.type_of(value).columns; ++c) store(slot, {c}, b_.column(value, c));
    ++slot;
  }
}

Value Locals::get(uint32_t slot, uint32_t index) {
  const uint32_t local = slot + index;
  std::array<Value, ir::max_rows> columns;
  for (uint32_t c = 0; c < locals_[local].length; ++c) columns[c] = load(local, {c});
  return b_.matrix(std::span(columns).first(locals_[local].length));
}

void Locals::create(ir::Type type, uint32_t length) {
  if (count() == limits::inlined_instructions) {
    throw ir::Error::over_limit("the shader has too many variables once its calls are inlined");
  }
  locals_.push_back({type.column(), length * type.columns});
  written_.push_back(0);
}

void Locals::create_fields(const Type& type, uint32_t length) {
  switch (type.kind) {
    case Type::Kind::pointer:
      require(type.is_value(), "a variable holds a pointer that cannot vary");
      [[fallthrough]];
    case Type::Kind::numeric: return create(type.ir, length);
    case Type::Kind::array: return create_fields(*type.element, length * type.length);
    case Type::Kind::structure:
      for (const StructMember& member : type.members) create_fields(*member.type, length);
      return;
    default: malformed("a variable has no type");
  }
}

}  // namespace genslc::frontend
