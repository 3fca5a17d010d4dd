// Turns libgenslc's output into GPU state, as every driver must. This driver fills in the
// simulator's structures where a real one would write the hardware's state packets.

#pragma once

#include "integrations/vulkan/execution.h"

namespace genslc::vulkan {

// Uploads the kernels and fills in the stage's state. Called when the pipeline is created.
CompiledStage load_stage(const genslc_device& device, const genslc_stage& stage);

// Fills in the binding table, the samplers and the push constants. Called for each draw or
// dispatch.
sim::Shader bind_stage(const CompiledStage& stage, Execution& execution, VkPipelineBindPoint point,
                       std::span<uint32_t> workgroup_count = {});

}  // namespace genslc::vulkan
