#include "driver/initialisers.h"

#include <algorithm>

namespace genslc::driver {
namespace {

ir::Resource* loose_uniforms(ir::Shader& shader) {
  std::vector<ir::Resource>& resources = shader.interface.resources;
  const auto found =
      std::ranges::find(resources, ir::ResourceKind::push_constants, &ir::Resource::kind);
  return found == resources.end() ? nullptr : &*found;
}

// What has no initialiser is zero, so only other bytes need copying.
void copy_initialisers(const ir::Resource& from, ir::Resource& to) {
  to.initial_data.resize(to.size / 4);
  const auto source = std::as_bytes(std::span(from.initial_data));
  const auto target = std::as_writable_bytes(std::span(to.initial_data));
  for (const ir::Member& given : from.members) {
    const auto same = std::ranges::find(to.members, given.name, &ir::Member::name);
    if (same == to.members.end() || same->type != given.type) continue;
    for (uint32_t element = 0; element < std::min(given.array_size, same->array_size); ++element) {
      for (unsigned c = 0; c < given.type.components(); ++c) {
        const auto bytes = source.subspan(given.offset_of(element, c), given.type.element_bytes());
        if (std::ranges::count(bytes, std::byte{0}) == std::ssize(bytes)) continue;
        std::ranges::copy(bytes, &target[same->offset_of(element, c)]);
      }
    }
  }
}

}  // namespace

void share_initialisers(std::span<ir::Shader> shaders) {
  for (ir::Shader& giver : shaders) {
    const ir::Resource* from = loose_uniforms(giver);
    if (!from || from->initial_data.empty()) continue;
    for (ir::Shader& taker : shaders) {
      ir::Resource* to = loose_uniforms(taker);
      if (to && to != from) copy_initialisers(*from, *to);
    }
  }
}

}  // namespace genslc::driver
