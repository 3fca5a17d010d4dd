#include "ir/state_uniforms.h"

#include <algorithm>

namespace genslc::ir {

Value load_state_integer(Builder& b, Interface& interface, std::string_view name) {
  std::vector<Resource>& resources = interface.resources;
  auto loose = std::ranges::find(resources, loose_uniforms_name, &Resource::name);
  if (loose == resources.end())
    loose =
        resources.insert(loose, {std::string(loose_uniforms_name), ResourceKind::push_constants});
  auto member = std::ranges::find(loose->members, name, &Member::name);
  if (member == loose->members.end()) {
    member = loose->members.insert(
        member, {std::string(name), Type::i32, NumberKind::unsigned_int, loose->size});
    loose->size += 4;
    if (!loose->initial_data.empty()) loose->initial_data.push_back(0);
  }
  return b.emit(Op::load_constant, Type::i32, {b.i32(0), b.i32(member->offset)},
                {static_cast<uint32_t>(loose - resources.begin())});
}

Value load_driver_value(Builder& b, Interface& interface, DriverValue value, unsigned first,
                        unsigned count) {
  std::vector<Resource>& resources = interface.resources;
  auto list = std::ranges::find(resources, ResourceKind::driver_values, &Resource::kind);
  if (list == resources.end())
    list = resources.insert(list, {"driver values", ResourceKind::driver_values});
  const auto known = std::ranges::find_if(list->values, [&](const DriverValue& other) {
    return other.kind == value.kind && other.resource == value.resource &&
           other.format == value.format;
  });
  value.offset = known != list->values.end() ? known->offset : list->size;
  if (known == list->values.end()) {
    list->values.push_back(value);
    list->size += value.size();
  }
  std::array<Value, max_rows> dwords{};
  for (unsigned i = 0; i < count; ++i) {
    dwords[i] =
        b.emit(Op::load_constant, Type::i32, {b.i32(0), b.i32(value.offset + 4 * (first + i))},
               {static_cast<uint32_t>(list - resources.begin())});
  }
  return b.vec(std::span(dwords).first(count));
}

Value load_patch_size(Builder& b, Interface& interface) {
  const uint32_t known = interface.modes.input_vertices;
  return known != 0 ? b.i32(known) : load_state_integer(b, interface, patch_size_uniform);
}

}  // namespace genslc::ir
