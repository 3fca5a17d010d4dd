#pragma once

#include <vulkan/vulkan.h>

#include "sim/format.h"

namespace genslc::vulkan {

// Returns the format of the colour or depth plane. It is `raw` if the format is not offered or has
// only stencil.
sim::Format main_format(VkFormat format);
bool is_for_storage(sim::Format format);
bool has_stencil(VkFormat format);

}  // namespace genslc::vulkan
