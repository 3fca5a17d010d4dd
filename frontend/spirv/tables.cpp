#include "frontend/spirv/tables.h"

#include <algorithm>

namespace genslc::frontend {
namespace {

// For a smaller array, selecting among the elements costs less than a send.
constexpr uint64_t smallest_table_bytes = 36;

bool is_literal(const ir::Builder& b, Value value) {
  const ir::Inst inst = b[value];
  if (!inst.is(Op::vec) && !inst.is(Op::matrix)) return inst.is_literal();
  return std::ranges::all_of(inst.operands(), [&](Value part) { return is_literal(b, part); });
}

bool has_long_array(const Type& type) {
  if (type.is(Type::Kind::array))
    return extent_of(type, {Packing::std430}).size >= smallest_table_bytes;
  return std::ranges::any_of(
      type.members, [](const StructMember& member) { return has_long_array(*member.type); });
}

}  // namespace

bool Tables::is_worth_a_table(const Type& type) {
  return type.opaque_field_count == 0 && has_long_array(type);
}

std::optional<Pointer> Tables::table_for(Id value) {
  const Type& type = values_.type_of(value);
  const Parts parts = values_.parts(value);
  const auto [known, is_new] = by_address_.try_emplace({&type, parts.data()});
  if (!is_new || !std::ranges::all_of(parts, [&](Value part) { return is_literal(b_, part); }))
    return known->second;

  const auto [table, is_first] = by_contents_.try_emplace({&type, {parts.begin(), parts.end()}});
  Pointer& pointer = table->second;
  if (is_first) pointer = resources_.add_table(type, parts);
  if (module_.is_constant(value)) constants_[{&type, pointer.buffer, pointer.offset.fixed}] = value;
  return known->second = pointer;
}

Id Tables::constant_at(const Pointer& pointer) const {
  if (pointer.space != Pointer::Space::memory || !pointer.offset.is_fixed()) return no_id;
  const auto found = constants_.find({pointer.type, pointer.buffer, pointer.offset.fixed});
  return found != constants_.end() ? found->second : no_id;
}

}  // namespace genslc::frontend
