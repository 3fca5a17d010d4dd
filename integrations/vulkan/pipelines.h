#pragma once

#include "integrations/vulkan/objects.h"

namespace genslc::vulkan {

// By genslc_stage_kind, which counts as VkShaderStageFlagBits does.
inline constexpr const char* stage_names[] = {
    "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"};

struct PipelineShaders {
  std::span<const VkPipelineShaderStageCreateInfo> stages;
  VkPipelineLayout layout;
  const void* chain;  // Of the create info.
};

// Null if the compiler refuses, which it has then logged.
VkPipeline compile_pipeline(VkDevice device, VkPipelineCache cache, const PipelineShaders& shaders,
                            genslc_state_key state);

}  // namespace genslc::vulkan
