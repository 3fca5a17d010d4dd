#include "frontend/spirv/values.h"

#include "frontend/spirv/import_limits.h"

namespace genslc::frontend {

Values::Values(uint32_t id_bound, ir::Builder& builder, Locals& locals, Escapes& escapes,
               Packer pack)
    : b_(builder), locals_(locals), escapes_(escapes), pack_(std::move(pack)), entries_(id_bound) {}

void Values::define(Id id, const Type& type, Parts parts) {
  require(parts.size() == type.part_count, "a composite has the wrong number of parts");
  if (!type.is_aggregate()) return define(id, type, parts[0]);
  Value newest = Value::none;
  for (Value part : parts) {
    if (!b_[part].is_literal() && (newest == Value::none || part > newest)) newest = part;
  }
  set(id, {.type = &type, .newest_part = newest, .parts = parts.data()});
}

void Values::define(Id id, const Pointer& pointer) {
  std::pmr::polymorphic_allocator<> allocator(&arena_);
  set(id, {.type = pointer.type, .pointer = allocator.new_object<Pointer>(pointer)});
}

void Values::define_copy(Id id, Id original) {
  if (is_pointer(original)) return define(id, pointer(original));
  Entry copy = entry(original);
  if (!is_visible(copy)) return define(id, *copy.type, parts(original));
  copy.slot = no_slot;
  set(id, copy);
}

std::span<Value> Values::allocate(const Type& type) {
  type.require_flattenable();
  allocated_parts_ += type.part_count;
  if (allocated_parts_ > uint64_t{4} * limits::inlined_instructions) {
    throw ir::Error::over_limit("the shader copies too many array and struct elements");
  }
  std::pmr::polymorphic_allocator<Value> allocator(&arena_);
  return {allocator.allocate(type.part_count), type.part_count};
}

Parts Values::filled(const Type& type, Op literal) {
  const std::span<Value> parts = allocate(type);
  Value* next = parts.data();
  fill(type, literal, next);
  return parts;
}

void Values::fill(const Type& type, Op literal, Value*& next) {
  if (type.is(Type::Kind::array)) {
    for (uint32_t i = 0; i < type.length; ++i) fill(*type.element, literal, next);
  } else if (type.is(Type::Kind::structure)) {
    for (const StructMember& member : type.members) fill(*member.type, literal, next);
  } else {
    *next++ = literal == Op::undef ? b_.undef(type.ir) : b_.constant(type.ir, 0);
  }
}

Parts Values::parts(Id id) {
  const Entry& found = entry(id);
  if (found.pointer != nullptr)
    return {std::pmr::polymorphic_allocator<>(&arena_).new_object<Value>(pack_(pointer(id))), 1};
  const Parts own(found.parts ? found.parts : &found.value, found.type->part_count);
  if (is_visible(found)) return own;

  const uint32_t slot = slot_of(id);
  const std::span<Value> restored = allocate(*found.type);
  for (uint32_t i = 0; i < own.size(); ++i) restored[i] = locals_.get(slot, i);
  return restored;
}

Pointer Values::pointer(Id id) {
  require(is_pointer(id), "an operand is not a pointer");
  entries_[id].is_unused_variable = false;
  Pointer pointer = *entries_[id].pointer;
  uint32_t position = 0;
  for (Value* value : pointer.values()) {
    if (*value == Value::none) continue;
    if (!b_.is_visible(*value)) *value = locals_.get(slot_of(id), position);
    ++position;
  }
  return pointer;
}

Index Values::index(Id id) {
  const ir::Inst inst = b_[(*this)[id]];
  require(inst.type().is_int() && inst.type().is_scalar(), "an index is not an integer");
  if (inst.is_constant()) return {static_cast<uint32_t>(inst.bits())};
  const bool is_signed = type_of(id).number == ir::NumberKind::signed_int;
  return {0, b_.convert(is_signed ? Op::i2i : Op::u2u, ir::Type::i32, inst)};
}

uint64_t Values::constant(Id id) {
  const ir::Inst inst = b_[(*this)[id]];
  require(inst.is_constant(), "an operand is not constant");
  return inst.bits();
}

bool Values::is_visible(const Entry& entry) const {
  const Value newest = entry.parts ? entry.newest_part : entry.value;
  return newest == Value::none || b_.is_visible(newest);
}

std::vector<Value> Values::run_time_values(const Entry& entry) const {
  if (entry.parts) return {entry.parts, entry.parts + entry.type->part_count};
  if (!entry.pointer) return {entry.value};
  std::vector<Value> values;
  for (Pointer pointer = *entry.pointer; const Value* value : pointer.values()) {
    if (*value != Value::none) values.push_back(*value);
  }
  return values;
}

void Values::save(Entry& entry) {
  const std::vector<Value> values = run_time_values(entry);
  entry.slot = locals_.create_slot(values);
  locals_.put(entry.slot, values);
}

// An id that was not saved is marked as escaping and gets an empty slot, so that this attempt can
// continue and find the other escaping ids.
uint32_t Values::slot_of(Id id) {
  Entry& found = entries_[id];
  if (found.slot == no_slot) {
    escapes_.ids.resize(entries_.size());
    escapes_.ids[id] = escapes_.found_more = true;
    found.slot = locals_.create_slot(run_time_values(found));
  }
  return found.slot;
}

}  // namespace genslc::frontend
