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

Value load_patch_size(Builder& b, Interface& interface) {
  const uint32_t known = interface.modes.input_vertices;
  return known != 0 ? b.i32(known) : load_state_integer(b, interface, patch_size_uniform);
}

}  // namespace genslc::ir
