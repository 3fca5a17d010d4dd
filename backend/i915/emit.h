#pragma once

#include "backend/i915/allocate.h"
#include "backend/i915/constants.h"
#include "backend/i915/inputs.h"

namespace genslc::backend::i915 {

// The register assignment of every kind of operand.
struct Layout {
  const std::vector<Place>& nodes;
  const InputLayout& inputs;
  const ConstantLayout& constants;
};

hw::Program emit(const Graph& graph, std::span<const Step> steps, const Layout& layout,
                 std::span<const hw::SamplerKind> samplers);

}  // namespace genslc::backend::i915
