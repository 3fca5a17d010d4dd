#include "driver/interfaces.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/state_uniforms.h"

namespace genslc::driver {
namespace {

// Null if there are none. Vulkan's push constants have their block's name.
auto* loose_uniforms(auto& shader) {
  auto& resources = shader.interface.resources;
  const auto found =
      std::ranges::find(resources, ir::ResourceKind::push_constants, &ir::Resource::kind);
  return found == resources.end() || found->name != ir::loose_uniforms_name ? nullptr : &*found;
}

// At a location, an output may have more components than its input.
bool clash(const ir::Varying& output, const ir::Varying& input) {
  if (output.builtin != ir::Builtin::none || input.builtin != ir::Builtin::none) return false;
  if (output.location == ir::unassigned || input.location == ir::unassigned) {
    return output.name == input.name && output.type != input.type;
  }
  return output.location == input.location && output.per_patch == input.per_patch &&
         output.component == input.component && output.type.scalar() != input.type.scalar();
}

ir::Location first_load(const ir::Shader& shader, size_t input) {
  for (const ir::Inst inst : shader.code) {
    if (reads_input(inst.op()) && inst.index() == input) return inst.location();
  }
  return {};
}

ir::Error mismatch(std::string_view name, ir::Type here, ir::Type there, ir::Location location) {
  return ir::Error::invalid(fmt::format("'{}' is {} here, but {} in the stage before", name,
                                        to_string(here), to_string(there)),
                            location);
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

std::optional<ir::Error> find_mismatch(const ir::Shader& producer, const ir::Shader& consumer) {
  for (size_t i = 0; i < consumer.interface.inputs.size(); ++i) {
    const ir::Varying& input = consumer.interface.inputs[i];
    for (const ir::Varying& output : producer.interface.outputs) {
      if (clash(output, input))
        return mismatch(input.name, input.type, output.type, first_load(consumer, i));
    }
  }
  const ir::Resource* earlier = loose_uniforms(producer);
  const ir::Resource* later = loose_uniforms(consumer);
  if (!earlier || !later) return std::nullopt;
  for (const ir::Member& member : later->members) {
    const auto same = std::ranges::find(earlier->members, member.name, &ir::Member::name);
    if (same != earlier->members.end() && same->type != member.type)
      return mismatch(member.name, member.type, same->type, {});
  }
  return std::nullopt;
}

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
