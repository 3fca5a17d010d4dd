// What a driver does with libgenslc's output. Here the simulator's structures stand where the
// hardware's state packets would.

#pragma once

#include "integrations/vulkan/execution.h"

namespace genslc::vulkan {

// When the pipeline is made: uploads the kernels and fills in the state.
CompiledStage load_stage(const genslc_device& device, const genslc_stage& stage);

// For each draw or dispatch: fills in the binding table, the samplers and the push constants.
sim::Shader bind_stage(const CompiledStage& stage, Execution& execution, VkPipelineBindPoint point,
                       std::span<uint32_t> workgroup_count = {});

}  // namespace genslc::vulkan
