#pragma once

#include "integrations/vulkan/objects.h"

namespace genslc::vulkan {

// Indexed by genslc_stage_kind, which has the order of VkShaderStageFlagBits.
inline constexpr const char* stage_names[] = {
    "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"};

struct PipelineShaders {
  std::span<const VkPipelineShaderStageCreateInfo> stages;
  VkPipelineLayout layout;
  const void* chain;  // The create info's pNext.
};

// Returns null if compiling fails. The compiler has then logged the reason.
VkPipeline compile_pipeline(VkDevice device, VkPipelineCache cache, const PipelineShaders& shaders,
                            genslc_state_key state);

}  // namespace genslc::vulkan
