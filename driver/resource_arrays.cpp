#include "driver/resource_arrays.h"

#include <fmt/core.h>

#include <algorithm>

namespace genslc::driver {
namespace {

using namespace ir;

std::string describe(const Resource& resource) {
  return !resource.name.empty()
             ? fmt::format("'{}'", resource.name)
             : fmt::format("the array at set {}, binding {}", resource.set, resource.binding);
}

uint32_t length_for_constant_indices(const Shader& shader, uint32_t resource) {
  uint64_t length = 1;
  const auto note = [&](Inst access, unsigned operand) {
    const Inst element = access.operand(operand);
    if (!element.is_literal()) {
      throw Error::unsupported(
          fmt::format("a variable index into {}, whose length is unknown; give the array a size, "
                      "or give --state=unsized-array-length=N or the count of its binding",
                      describe(shader.interface.resources[resource])),
          access.location());
    }
    length = std::max(length, element.bits() + 1);
  };
  for (Inst inst : shader.code) {
    if (!names_resource(inst.op())) continue;
    if (inst.index() == resource) note(inst, 0);
    if (is_texture(inst.op()) && TextureDetail::unpack(inst.detail()).sampler == resource)
      note(inst, sampler_element);
  }
  return std::min<uint64_t>(length, UINT32_MAX);
}

}  // namespace

void size_resource_arrays(Shader& shader, const backend::PipelineKey& key) {
  std::vector<Resource>& resources = shader.interface.resources;
  for (uint32_t i = 0; i < resources.size(); ++i) {
    if (resources[i].array_size != 0) continue;
    const backend::DriverBinding* given = key.binding_of(resources[i]);
    const uint32_t length =
        given != nullptr ? std::max(given->count, 1U) : key.unsized_array_length;
    resources[i].array_size = length != 0 ? length : length_for_constant_indices(shader, i);
  }
}

}  // namespace genslc::driver
