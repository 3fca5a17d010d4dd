#include "tools/genslc-run/script/uniforms.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace genslc::tools {
namespace {

// The resource's name has the length of each array but the innermost: "lights[4].shadows".
std::string element_name(const ir::Resource& resource, uint32_t element) {
  std::string name = resource.name;
  uint32_t inner = std::max(resource.array_size, 1U);
  for (size_t open = name.find('['); open != std::string::npos; open = name.find('[', open + 1)) {
    inner /= std::stoul(name.substr(open + 1));
    name.replace(open + 1, name.find(']', open) - open - 1, std::to_string(element / inner));
    element %= inner;
  }
  return inner > 1 ? fmt::format("{}[{}]", name, element) : name;
}

}  // namespace

std::string element_name(const ir::Member& member, uint32_t element) {
  std::string name = member.name;
  if (member.array_stride == 0) return name;
  const size_t gap = name.find("[]");
  return gap == std::string::npos ? fmt::format("{}[{}]", name, element)
                                  : name.insert(gap + 1, std::to_string(element));
}

void Uniforms::set(std::string name, ir::Type type, std::vector<uint64_t> components) {
  if (name.ends_with("[0]")) name.resize(name.size() - 3);
  block_values_[selected_block_][name] = values_[name] = {type, std::move(components)};
}

void Uniforms::set_floats(std::string name, std::span<const float> components) {
  std::vector<uint64_t> bits;
  for (const float component : components) bits.push_back(std::bit_cast<uint32_t>(component));
  set(std::move(name), ir::Type::f32, std::move(bits));
}

void Uniforms::forget_own() {
  std::erase_if(values_, [](const auto& entry) {
    return !entry.first.starts_with("gl_") && !entry.first.starts_with("genslc_");
  });
}

// An array's own name stands for its first element.
const Uniforms::Uniform* Uniforms::find(const Values& values, const std::string& name) {
  const auto found = values.find(name.ends_with("[0]") ? name.substr(0, name.size() - 3) : name);
  return found == values.end() ? nullptr : &found->second;
}

std::vector<uint8_t> Uniforms::lay_out(const ir::Resource& block, uint32_t block_element) const {
  std::vector<uint8_t> bytes(block.size);
  std::copy_n(reinterpret_cast<const uint8_t*>(block.initial_data.data()),
              4 * block.initial_data.size(), bytes.begin());
  if (block.array_size > 1 && !block_values_.contains(block_element)) return bytes;
  const Values& values = block.array_size > 1 ? block_values_.at(block_element) : values_;
  for (const ir::Member& member : block.members) {
    for (uint32_t element = 0; element < member.array_size; ++element) {
      const std::string name = element_name(member, element);
      const Uniform* uniform = find(values, name);
      if (!uniform) uniform = find(values, block.name + "." + name);
      if (!uniform) continue;
      const size_t count = std::min<size_t>(member.type.components(), uniform->components.size());
      for (unsigned i = 0; i < count; ++i) {
        uint64_t bits = uniform->components[i];
        if (member.kind == ir::NumberKind::boolean) {
          bits = uniform->type.is_float() ? ir::to_double(bits, uniform->type) != 0 : bits != 0;
        }
        std::memcpy(&bytes[member.offset_of(element, i)], &bits, member.type.element_bytes());
      }
    }
  }
  return bytes;
}

std::optional<uint32_t> Uniforms::unit_of(const ir::Resource& resource, uint32_t element) const {
  const Uniform* uniform = find(values_, element_name(resource, element));
  return uniform ? std::optional<uint32_t>(uniform->components.front()) : std::nullopt;
}

}  // namespace genslc::tools
