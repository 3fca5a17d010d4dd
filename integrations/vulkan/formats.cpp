#include "integrations/vulkan/formats.h"

#include "integrations/vulkan/objects.h"

namespace genslc::vulkan {
namespace {

using enum sim::Format;

enum Use : uint8_t { vertices = 1, color = 2, storage = 4, depth = 8, all = 7 };

struct FormatInfo {
  VkFormat format;
  sim::Format hardware;
  uint8_t uses;
};

// clang-format off
#define FOUR_KINDS(NAME, name, uses) \
  {VK_FORMAT_##NAME##_UNORM, name##_unorm, uses}, {VK_FORMAT_##NAME##_SNORM, name##_snorm, uses}, \
  {VK_FORMAT_##NAME##_UINT, name##_uint, uses}, {VK_FORMAT_##NAME##_SINT, name##_sint, uses}
#define THREE_KINDS(NAME, name, uses) \
  {VK_FORMAT_##NAME##_SFLOAT, name##_float, uses}, \
  {VK_FORMAT_##NAME##_UINT, name##_uint, uses}, {VK_FORMAT_##NAME##_SINT, name##_sint, uses}

constexpr FormatInfo formats[] = {
    FOUR_KINDS(R8, r8, all),    FOUR_KINDS(R8G8, rg8, all),     FOUR_KINDS(R8G8B8A8, rgba8, all),
    FOUR_KINDS(R16, r16, all),  FOUR_KINDS(R16G16, rg16, all),  FOUR_KINDS(R16G16B16A16, rgba16, all),
    THREE_KINDS(R32, r32, all), THREE_KINDS(R32G32, rg32, all), THREE_KINDS(R32G32B32A32, rgba32, all),
    FOUR_KINDS(R8G8B8, rgb8, vertices), FOUR_KINDS(R16G16B16, rgb16, vertices),
    THREE_KINDS(R32G32B32, rgb32, vertices),
    {VK_FORMAT_R16_SFLOAT,               r16_float,     all},
    {VK_FORMAT_R16G16_SFLOAT,            rg16_float,    all},
    {VK_FORMAT_R16G16B16_SFLOAT,         rgb16_float,   vertices},
    {VK_FORMAT_R16G16B16A16_SFLOAT,      rgba16_float,  all},
    {VK_FORMAT_R8G8B8A8_SRGB,            rgba8_srgb,    color},
    {VK_FORMAT_B8G8R8A8_SRGB,            bgra8_srgb,    color},
    {VK_FORMAT_B8G8R8A8_UNORM,           bgra8_unorm,   vertices | color},
    {VK_FORMAT_A8B8G8R8_UNORM_PACK32,    rgba8_unorm,   vertices | color},
    {VK_FORMAT_A8B8G8R8_SNORM_PACK32,    rgba8_snorm,   vertices | color},
    {VK_FORMAT_A8B8G8R8_UINT_PACK32,     rgba8_uint,    vertices | color},
    {VK_FORMAT_A8B8G8R8_SINT_PACK32,     rgba8_sint,    vertices | color},
    {VK_FORMAT_A8B8G8R8_SRGB_PACK32,     rgba8_srgb,    color},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, rgb10a2_unorm, all},
    {VK_FORMAT_A2B10G10R10_SNORM_PACK32, rgb10a2_snorm, vertices | color},
    {VK_FORMAT_A2R10G10B10_SNORM_PACK32, bgr10a2_snorm, vertices | color},
    {VK_FORMAT_A2B10G10R10_UINT_PACK32,  rgb10a2_uint,  all},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, bgr10a2_unorm, color},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32,  rg11b10_float, color | storage},
    {VK_FORMAT_R5G6B5_UNORM_PACK16,      b5g6r5_unorm,  color},
    {VK_FORMAT_A1R5G5B5_UNORM_PACK16,    bgr5a1_unorm,  color},
    {VK_FORMAT_D16_UNORM,                r16_unorm,     depth},
    {VK_FORMAT_X8_D24_UNORM_PACK32,      r24_unorm_x8,  depth},
    {VK_FORMAT_D32_SFLOAT,               r32_float,     depth},
    {VK_FORMAT_S8_UINT,                  raw,           depth},
    {VK_FORMAT_D24_UNORM_S8_UINT,        r24_unorm_x8,  depth},
    {VK_FORMAT_D32_SFLOAT_S8_UINT,       r32_float,     depth},
};
// clang-format on

FormatInfo info_for(VkFormat format) {
  const auto* found = std::ranges::find(formats, format, &FormatInfo::format);
  return found == std::end(formats) ? FormatInfo{format, raw, 0} : *found;
}

VkFormatProperties properties_of(VkFormat format) {
  const FormatInfo info = info_for(format);
  const bool is_integer = info.hardware == raw || sim::info_of(info.hardware).is_integer();
  const bool has_atomics =
      info.hardware == r32_uint || info.hardware == r32_sint || info.hardware == r32_float;
  VkFormatFeatureFlags image = 0;
  VkFormatFeatureFlags buffer = 0;
  if ((info.uses & vertices) != 0) buffer |= VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
  if ((info.uses & (color | depth)) != 0) {
    image |= VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_BLIT_SRC_BIT |
             VK_FORMAT_FEATURE_BLIT_DST_BIT | VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
             VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
             (is_integer ? 0 : VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
  }
  if ((info.uses & depth) != 0) image |= VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if ((info.uses & color) != 0) {
    image |= VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT |
             (is_integer ? 0 : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
    buffer |= VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
  }
  if ((info.uses & storage) != 0) {
    image |= VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT |
             (has_atomics ? VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT : 0);
    buffer |= VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT |
              (has_atomics ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT : 0);
  }
  return {image, image, buffer};
}

bool allows(VkFormatFeatureFlags features, VkImageUsageFlags usage) {
  constexpr std::pair<VkImageUsageFlags, VkFormatFeatureFlags> needs[] = {
      {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
      {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
      {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
       VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT}};
  return std::ranges::all_of(
      needs, [&](auto need) { return (usage & need.first) == 0 || (features & need.second) != 0; });
}

}  // namespace

sim::Format main_format(VkFormat format) { return info_for(format).hardware; }

bool is_for_storage(sim::Format format) {
  return std::ranges::any_of(formats, [&](FormatInfo info) {
    return info.hardware == format && (info.uses & storage) != 0;
  });
}

bool has_stencil(VkFormat format) {
  return format >= VK_FORMAT_S8_UINT && format <= VK_FORMAT_D32_SFLOAT_S8_UINT;
}

}  // namespace genslc::vulkan

using namespace genslc::vulkan;

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice, VkFormat format,
                                         VkFormatProperties* properties) {
  *properties = properties_of(format);
}

void vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice, VkFormat format,
                                          VkFormatProperties2* properties) {
  properties->formatProperties = properties_of(format);
}

VkResult vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice, VkFormat format,
                                                  VkImageType type, VkImageTiling,
                                                  VkImageUsageFlags usage, VkImageCreateFlags flags,
                                                  VkImageFormatProperties* properties) {
  *properties = {};
  const VkFormatFeatureFlags features = properties_of(format).optimalTilingFeatures;
  const bool has_views_for_usage = (flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) != 0;
  if (features == 0 || (flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) != 0 ||
      (!has_views_for_usage && !allows(features, usage)))
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
  const bool is_3d = type == VK_IMAGE_TYPE_3D;
  const uint32_t side = is_3d ? 2048 : 16384;
  const bool can_multisample =
      type == VK_IMAGE_TYPE_2D && (flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) == 0;
  *properties = {.maxExtent = {side, type == VK_IMAGE_TYPE_1D ? 1 : side, is_3d ? side : 1},
                 .maxMipLevels = static_cast<uint32_t>(std::bit_width(side)),
                 .maxArrayLayers = is_3d ? 1U : 2048,
                 .sampleCounts = can_multisample ? sample_counts : 1,
                 .maxResourceSize = max_allocation};
  return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice gpu,
                                                   const VkPhysicalDeviceImageFormatInfo2* info,
                                                   VkImageFormatProperties2* properties) {
  const auto* external = find_in_chain<VkPhysicalDeviceExternalImageFormatInfo>(
      info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
  const bool is_external = external != nullptr && external->handleType != 0;
  return vkGetPhysicalDeviceImageFormatProperties(
      gpu, is_external ? VK_FORMAT_UNDEFINED : info->format, info->type, info->tiling, info->usage,
      info->flags, &properties->imageFormatProperties);
}
