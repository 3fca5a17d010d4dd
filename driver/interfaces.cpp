#include "driver/interfaces.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/fields.h"
#include "ir/state_uniforms.h"

namespace genslc::driver {
namespace {

// Returns the resource that holds the loose uniforms, or null. Vulkan's push constants are of the
// same kind, but are named after their block.
auto* loose_uniforms(auto& shader) {
  auto& resources = shader.interface.resources;
  const auto found =
      std::ranges::find(resources, ir::ResourceKind::push_constants, &ir::Resource::kind);
  return found == resources.end() || found->name != ir::loose_uniforms_name ? nullptr : &*found;
}

bool is_at_same_place(const ir::Varying& output, const ir::Varying& input) {
  return output.builtin == ir::Builtin::none && input.builtin == ir::Builtin::none &&
         input.location != ir::unassigned && output.location == input.location &&
         output.per_patch == input.per_patch && output.component == input.component;
}

// Whether the two match each other but differ in type. When they match by location, the output may
// have more components than the input.
bool clash(const ir::Varying& output, const ir::Varying& input) {
  if (output.builtin != ir::Builtin::none || input.builtin != ir::Builtin::none) return false;
  if (output.location == ir::unassigned || input.location == ir::unassigned) {
    return output.name == input.name && output.type != input.type;
  }
  return is_at_same_place(output, input) && output.type.scalar() != input.type.scalar();
}

ir::Location first_load(const ir::Shader& shader, size_t input) {
  for (const ir::Inst inst : shader.code) {
    if (reads_input(inst.op()) && inst.index() == input) return inst.location();
  }
  return {};
}

// Leaves out any array index, so that all elements of an array share one message.
std::string describe(const ir::Varying& input) {
  const std::string_view name = std::string_view(input.name).substr(0, input.name.find('['));
  if (!name.empty() && !name.starts_with('.') && !name.ends_with('.'))
    return fmt::format("'{}'", name);
  return fmt::format("the input at location {}", input.location);
}

// Recovers the type in the source. The IR stores a varying as 32-bit components, and a 64-bit
// number takes two of them.
ir::Type declared_type(const ir::Varying& varying) {
  const ir::Type element = varying.declared_element;
  if (element == ir::Type::none) return varying.type;
  return element.vector(varying.type.rows / (element.bits == 64 ? 2 : 1));
}

std::string other_type(std::string_view subject, ir::Type here, ir::Type there) {
  return fmt::format("{} is {} here, but {} in the stage before", subject, to_string(here),
                     to_string(there));
}

// From Vulkan 1.3 on, an output vector may be longer than its input.
std::optional<std::string> compare_sizes(const ir::Varying& output, const ir::Varying& input,
                                         unsigned vulkan_minor_version) {
  const ir::Type here = declared_type(input), there = declared_type(output);
  if (here == there) return std::nullopt;
  const std::string difference = other_type(describe(input), here, there);
  if (here.scalar() != there.scalar() || here.rows > there.rows) return difference;
  if (vulkan_minor_version >= 3) return std::nullopt;
  return difference + ", which needs Vulkan 1.3 or maintenance4";
}

// Textures and samplers are one class, because a shader may use a combined image sampler as a
// texture alone or as a sampler alone.
std::string_view descriptor_class(ir::ResourceKind kind) {
  switch (kind) {
    case ir::ResourceKind::uniform_buffer: return "a uniform buffer";
    case ir::ResourceKind::storage_buffer: return "a storage buffer";
    case ir::ResourceKind::texture:
    case ir::ResourceKind::sampler:
    case ir::ResourceKind::combined_sampler: return "a texture or sampler";
    case ir::ResourceKind::image: return "a storage image";
    default: return {};
  }
}

ir::Location first_access(const ir::Shader& shader, size_t resource) {
  for (const ir::Inst inst : shader.code) {
    if (names_resource(inst.op()) && inst.index() == resource) return inst.location();
  }
  return {};
}

void compare_bindings(const ir::Shader& earlier, const ir::Shader& consumer,
                      std::vector<Mismatch>& found) {
  for (size_t i = 0; i < consumer.interface.resources.size(); ++i) {
    const ir::Resource& here = consumer.interface.resources[i];
    const std::string_view own = descriptor_class(here.kind);
    const auto other = std::ranges::find_if(earlier.interface.resources, [&](const auto& there) {
      const std::string_view its = descriptor_class(there.kind);
      return there.set == here.set && there.binding == here.binding && !its.empty() && its != own;
    });
    if (own.empty() || other == earlier.interface.resources.end()) continue;
    found.push_back({fmt::format("'{}' at set {}, binding {} is {} here, but {} in the {} shader",
                                 here.name, here.set, here.binding, own,
                                 descriptor_class(other->kind), ir::name_of(earlier.stage())),
                     first_access(consumer, i)});
  }
}

// A uniform with no initialiser is zero, so only values that are not zero are copied.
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
        return ir::Error::invalid(
            "cannot link: " +
                other_type(describe(input), declared_type(input), declared_type(output)),
            first_load(consumer, i));
    }
  }
  const ir::Resource* earlier = loose_uniforms(producer);
  const ir::Resource* later = loose_uniforms(consumer);
  if (!earlier || !later) return std::nullopt;
  for (const ir::Member& member : later->members) {
    const auto same = std::ranges::find(earlier->members, member.name, &ir::Member::name);
    if (same != earlier->members.end() && same->type != member.type)
      return ir::Error::invalid("cannot link: " +
                                other_type("'" + member.name + "'", member.type, same->type));
  }
  return std::nullopt;
}

std::vector<Mismatch> find_vulkan_mismatches(std::span<const ir::Shader> earlier,
                                             const ir::Shader& consumer,
                                             unsigned vulkan_minor_version) {
  std::vector<Mismatch> found;
  for (size_t i = 0; i < consumer.interface.inputs.size(); ++i) {
    const ir::Varying& input = consumer.interface.inputs[i];
    for (const ir::Varying& output : earlier.back().interface.outputs) {
      if (!is_at_same_place(output, input)) continue;
      std::optional<std::string> message = compare_sizes(output, input, vulkan_minor_version);
      if (message && std::ranges::count(found, *message, &Mismatch::message) == 0)
        found.push_back({std::move(*message), first_load(consumer, i)});
    }
  }
  for (const ir::Shader& shader : earlier) compare_bindings(shader, consumer, found);
  return found;
}

std::optional<Mismatch> describe_unwritten(const ir::Varying& input, ir::Location read) {
  if (input.builtin != ir::Builtin::none || input.name.starts_with("gl_")) return std::nullopt;
  return Mismatch{describe(input) + " is read, but the stage before does not write it", read};
}

void share_initialisers(std::span<ir::Shader> shaders) {
  for (ir::Shader& source : shaders) {
    const ir::Resource* from = loose_uniforms(source);
    if (!from || from->initial_data.empty()) continue;
    for (ir::Shader& destination : shaders) {
      ir::Resource* to = loose_uniforms(destination);
      if (to && to != from) copy_initialisers(*from, *to);
    }
  }
}

}  // namespace genslc::driver
