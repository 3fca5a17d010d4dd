// Memory, and the buffers, images, views and samplers over it.

#include <cstring>

#include "integrations/vulkan/formats.h"
#include "integrations/vulkan/objects.h"

using namespace genslc;
using namespace genslc::vulkan;

namespace {

constexpr VkDeviceSize alignment = 64;

VkDeviceSize aligned(VkDeviceSize size) { return (size + alignment - 1) / alignment * alignment; }

// Each array layer holds all its mip levels, one below the other.
sim::Surface plane_of(const VkImageCreateInfo& info, sim::Format format) {
  if (format == sim::Format::raw) return {};
  constexpr sim::SurfaceType types[] = {sim::SurfaceType::d1, sim::SurfaceType::d2,
                                        sim::SurfaceType::d3};
  sim::Surface plane{
      .type = types[info.imageType],
      .format = format,
      .extent = {info.extent.width, info.extent.height, info.extent.depth * info.arrayLayers},
      .levels = info.mipLevels,
      .samples = static_cast<unsigned>(info.samples),
      .has_control_surface = info.samples != VK_SAMPLE_COUNT_1_BIT,
      .row_pitch = info.extent.width * sim::info_of(format).bytes};
  for (unsigned level = 0; level < plane.levels; ++level) {
    plane.level_origins[level].y = plane.z_step.y;
    plane.z_step.y += plane.extent_at(level).height;
  }
  return plane;
}

VkDeviceSize layer_bytes(const sim::Surface& plane) {
  return VkDeviceSize{plane.row_pitch} * plane.z_step.y * plane.samples;
}
VkDeviceSize plane_bytes(const sim::Surface& plane) {
  return aligned(layer_bytes(plane) * plane.extent.depth);
}

sim::Surface part_of(sim::Surface plane, const VkImageSubresourceRange& range, bool has_layers) {
  if (plane.type == sim::SurfaceType::null) return plane;
  plane.extent = plane.extent_at(range.baseMipLevel);
  plane.levels = std::min(range.levelCount, plane.levels - range.baseMipLevel);
  std::shift_left(plane.level_origins.begin(), plane.level_origins.end(), range.baseMipLevel);
  if (!has_layers) return plane;
  plane.extent.depth = std::min(range.layerCount, plane.extent.depth - range.baseArrayLayer);
  plane.memory = plane.memory.subspan(layer_bytes(plane) * range.baseArrayLayer);
  return plane;
}

sim::Swizzle swizzle_of(VkComponentSwizzle swizzle, sim::Swizzle identity) {
  using enum sim::Swizzle;
  return std::array{identity, zero, one, red, green, blue, alpha}.at(swizzle);
}

sim::Texel border_of(const VkSamplerCreateInfo& info) {
  const auto* custom = find_in_chain<VkSamplerCustomBorderColorCreateInfoEXT>(
      &info, VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT);
  if (info.borderColor > VK_BORDER_COLOR_INT_OPAQUE_WHITE)
    return custom ? std::to_array(custom->customBorderColor.uint32) : sim::Texel{};
  const uint32_t one = info.borderColor % 2 == 0 ? std::bit_cast<uint32_t>(1.0F) : 1;
  const uint32_t shade = info.borderColor >= VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE ? one : 0;
  return {shade, shade, shade, info.borderColor >= VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK ? one : 0};
}

void fill_requirements(VkDeviceSize size, VkMemoryRequirements2* requirements) {
  requirements->memoryRequirements = {aligned(size), alignment, 1};
  fill_in_chain<VkMemoryDedicatedRequirements>(
      requirements, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS, [](auto& dedicated) {
        dedicated.prefersDedicatedAllocation = dedicated.requiresDedicatedAllocation = VK_FALSE;
      });
}

}  // namespace

VkImage_T::VkImage_T(const VkImageCreateInfo& info)
    : main(plane_of(info, main_format(info.format))),
      stencil(plane_of(info, has_stencil(info.format) ? sim::Format::r8_uint : sim::Format::raw)),
      size(plane_bytes(main) + plane_bytes(stencil)) {}

void VkImage_T::bind(uint8_t* bytes) {
  main.memory = {bytes, plane_bytes(main)};
  stencil.memory = {bytes + plane_bytes(main), plane_bytes(stencil)};
}

sim::Surface VkImage_T::part(const VkImageSubresourceRange& range) const {
  const sim::Surface& plane = range.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT ? stencil : main;
  return part_of(plane, range, plane.type != sim::SurfaceType::d3);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                          const VkAllocationCallbacks*, VkDeviceMemory* memory) {
  const VkDeviceSize size = aligned(info->allocationSize);
  void* bytes = size <= max_allocation ? std::aligned_alloc(alignment, size) : nullptr;
  if (bytes == nullptr) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  *memory = new VkDeviceMemory_T{{static_cast<uint8_t*>(bytes), std::free}};
  const std::scoped_lock lock(device->mutex);
  device->allocations[reinterpret_cast<uint64_t>(bytes)] = {(*memory)->bytes.get(), size};
  return VK_SUCCESS;
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks*) {
  if (memory == nullptr) return;
  const std::scoped_lock lock(device->mutex);
  device->allocations.erase(reinterpret_cast<uint64_t>(memory->bytes.get()));
  delete memory;
}

VkResult vkMapMemory(VkDevice, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize,
                     VkMemoryMapFlags, void** data) {
  *data = memory->bytes.get() + offset;
  return VK_SUCCESS;
}

VkResult vkCreateBuffer(VkDevice, const VkBufferCreateInfo* info, const VkAllocationCallbacks*,
                        VkBuffer* buffer) {
  *buffer = new VkBuffer_T{info->size};
  return VK_SUCCESS;
}

VkResult vkCreateImage(VkDevice, const VkImageCreateInfo* info, const VkAllocationCallbacks*,
                       VkImage* image) {
  *image = new VkImage_T(*info);
  return VK_SUCCESS;
}

void vkGetBufferMemoryRequirements(VkDevice, VkBuffer buffer, VkMemoryRequirements* requirements) {
  *requirements = {aligned(buffer->size), alignment, 1};
}

void vkGetImageMemoryRequirements(VkDevice, VkImage image, VkMemoryRequirements* requirements) {
  *requirements = {image->size, alignment, 1};
}

void vkGetBufferMemoryRequirements2(VkDevice, const VkBufferMemoryRequirementsInfo2* info,
                                    VkMemoryRequirements2* requirements) {
  fill_requirements(info->buffer->size, requirements);
}

void vkGetImageMemoryRequirements2(VkDevice, const VkImageMemoryRequirementsInfo2* info,
                                   VkMemoryRequirements2* requirements) {
  fill_requirements(info->image->size, requirements);
}

VkResult vkBindBufferMemory(VkDevice, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  buffer->bytes = memory->bytes.get() + offset;
  return VK_SUCCESS;
}

VkResult vkBindImageMemory(VkDevice, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
  image->bind(memory->bytes.get() + offset);
  return VK_SUCCESS;
}

VkResult vkBindBufferMemory2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const auto& info : std::span(infos, count))
    vkBindBufferMemory(device, info.buffer, info.memory, info.memoryOffset);
  return VK_SUCCESS;
}

VkResult vkBindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo* infos) {
  for (const auto& info : std::span(infos, count))
    vkBindImageMemory(device, info.image, info.memory, info.memoryOffset);
  return VK_SUCCESS;
}

VkDeviceAddress vkGetBufferDeviceAddress(VkDevice, const VkBufferDeviceAddressInfo* info) {
  return reinterpret_cast<VkDeviceAddress>(info->buffer->bytes);
}

void vkGetImageSubresourceLayout(VkDevice, VkImage image, const VkImageSubresource* which,
                                 VkSubresourceLayout* layout) {
  const bool is_stencil = which->aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT;
  const sim::Surface& plane = is_stencil ? image->stencil : image->main;
  const sim::Extent extent = plane.extent_at(which->mipLevel);
  const VkDeviceSize pitch = plane.row_pitch;
  const uint32_t further_slices = plane.type == sim::SurfaceType::d3 ? extent.depth - 1 : 0;
  *layout = {.offset = (is_stencil ? plane_bytes(image->main) : 0) +
                       which->arrayLayer * layer_bytes(plane) +
                       plane.level_origins[which->mipLevel].y * pitch,
             .size = further_slices * layer_bytes(plane) + extent.height * pitch,
             .rowPitch = pitch,
             .arrayPitch = layer_bytes(plane),
             .depthPitch = layer_bytes(plane)};
}

VkResult vkCreateBufferView(VkDevice, const VkBufferViewCreateInfo* info,
                            const VkAllocationCallbacks*, VkBufferView* view) {
  *view = new VkBufferView_T{sim::buffer_surface(info->buffer->part(info->offset, info->range),
                                                 main_format(info->format))};
  return VK_SUCCESS;
}

VkResult vkCreateImageView(VkDevice, const VkImageViewCreateInfo* info,
                           const VkAllocationCallbacks*, VkImageView* view) {
  using enum sim::SurfaceType;
  const VkImageSubresourceRange& range = info->subresourceRange;
  const auto seen = [&](const sim::Surface& plane) {
    sim::Surface surface = part_of(plane, range, info->viewType != VK_IMAGE_VIEW_TYPE_3D);
    if (surface.type != null)
      surface.type = std::array{d1, d2, d3, cube, d1, d2, cube}.at(info->viewType);
    surface.is_array = info->viewType >= VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    return surface;
  };
  VkImageView_T made{.main = seen(info->image->main), .stencil = seen(info->image->stencil)};
  if (range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) made.main.format = main_format(info->format);
  made.sampled = range.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT ? made.stencil : made.main;
  const auto [r, g, b, a] = info->components;
  std::ranges::transform(std::array{r, g, b, a}, made.sampled.swizzle, made.sampled.swizzle.begin(),
                         swizzle_of);
  *view = new VkImageView_T(made);
  return VK_SUCCESS;
}

VkResult vkCreateSampler(VkDevice, const VkSamplerCreateInfo* info, const VkAllocationCallbacks*,
                         VkSampler* sampler) {
  const bool is_linear = info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR;
  *sampler = new VkSampler_T{{
      .min_filter = static_cast<sim::Filter>(info->minFilter),
      .mag_filter = static_cast<sim::Filter>(info->magFilter),
      .mip_filter = is_linear ? sim::MipFilter::linear : sim::MipFilter::nearest,
      .wrap = {static_cast<sim::Wrap>(info->addressModeU),
               static_cast<sim::Wrap>(info->addressModeV),
               static_cast<sim::Wrap>(info->addressModeW)},
      .normalized = info->unnormalizedCoordinates == VK_FALSE,
      .compare = static_cast<sim::Compare>(info->compareOp),
      .lod_bias = info->mipLodBias,
      .min_lod = info->minLod,
      .max_lod = info->maxLod,
      .border = border_of(*info),
  }};
  return VK_SUCCESS;
}
