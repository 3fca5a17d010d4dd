#include "driver/resource_arrays.h"

#include <algorithm>

namespace genslc::driver {
namespace {

using namespace ir;

uint32_t length_for_constant_indices(const Shader& shader, uint32_t resource) {
  uint64_t length = 1;
  bool is_indexed = false;
  const auto note = [&](Inst access, unsigned operand) {
    const Inst element = access.operand(operand);
    is_indexed |= !element.is_literal();
    length = std::max(length, element.bits() + 1);
  };
  for (Inst inst : shader.code) {
    if (!names_resource(inst.op())) continue;
    if (inst.index() == resource) note(inst, 0);
    if (takes_sampler(inst.op()) && TextureDetail::unpack(inst.detail()).sampler == resource)
      note(inst, sampler_element);
  }
  return is_indexed ? 0 : std::min<uint64_t>(length, UINT32_MAX);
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
