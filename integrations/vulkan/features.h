// The extensions and features that the driver offers. Some depend on the target.

#pragma once

#include "integrations/vulkan/objects.h"

#define EXTENSION(NAME) \
  VkExtensionProperties { VK_##NAME##_EXTENSION_NAME, VK_##NAME##_SPEC_VERSION }

namespace genslc::vulkan {

inline const genslc_device& device_of(VkPhysicalDevice gpu) {
  return *genslc_get_device(gpu->compiler.get());
}

std::vector<VkExtensionProperties> device_extensions(const genslc_device& device);

}  // namespace genslc::vulkan
