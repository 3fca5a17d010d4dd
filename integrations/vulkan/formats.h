#pragma once

#include <vulkan/vulkan.h>

#include "sim/format.h"

namespace genslc::vulkan {

// `raw` for a format that is not offered, or that has only stencil.
sim::Format main_format(VkFormat format);
bool has_stencil(VkFormat format);

}  // namespace genslc::vulkan
