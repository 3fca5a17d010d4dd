// Vulkan objects that last for one piece of work.

#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#define TYPE(NAME) VK_STRUCTURE_TYPE_##NAME
#define FUNCTION(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

namespace genslc::client {

inline void check(VkResult result) {
  if (result < VK_SUCCESS) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

template <class Item>
std::vector<Item> list_of(Item blank, auto function, auto... arguments) {
  uint32_t count = 0;
  check(function(arguments..., &count, nullptr));
  std::vector<Item> items(count, blank);
  check(function(arguments..., &count, items.data()));
  return items;
}

inline VkImageAspectFlags aspect_of(VkFormat format) {
  return format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

inline void await_writes(VkCommandBuffer commands) {
  const VkMemoryBarrier all{TYPE(MEMORY_BARRIER), nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &all, 0, nullptr, 0, nullptr);
}

struct ImageShape {
  uint32_t side = 1, levels = 1, layers = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

struct Image {
  VkImage image;
  VkImageView view;
};

class Objects {
 public:
  Objects(VkPhysicalDevice gpu, VkDevice owner) : device(owner) {
    vkGetPhysicalDeviceMemoryProperties(gpu, &memory_);
  }
  Objects(const Objects&) = delete;
  ~Objects() {
    for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
  }

  template <class Handle>
  Handle own(Handle handle, auto destroy) {
    cleanups_.emplace_back([=, this] { destroy(device, handle, nullptr); });
    return handle;
  }

  template <class Handle, class Info>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              auto destroy, const Info& info) {
    Handle handle;
    check(create(device, &info, nullptr, &handle));
    return own(handle, destroy);
  }

  VkShaderModule module(std::span<const uint32_t> spirv) {
    return make(vkCreateShaderModule, vkDestroyShaderModule,
                {TYPE(SHADER_MODULE_CREATE_INFO), nullptr, 0, spirv.size_bytes(), spirv.data()});
  }

  // All memory is coherent with the host's.
  VkDeviceMemory memory(const VkMemoryRequirements& needs) {
    uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1) == 0 ||
           (memory_.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0)
      ++type;
    return make(vkAllocateMemory, vkFreeMemory,
                {TYPE(MEMORY_ALLOCATE_INFO), nullptr, needs.size, type});
  }

  VkBuffer buffer(size_t size, VkBufferUsageFlags usage, void** mapped) {
    VkBuffer made =
        make(vkCreateBuffer, vkDestroyBuffer, {TYPE(BUFFER_CREATE_INFO), nullptr, 0, size, usage});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made, &needs);
    VkDeviceMemory bytes = memory(needs);
    check(vkBindBufferMemory(device, made, bytes, 0));
    check(vkMapMemory(device, bytes, 0, VK_WHOLE_SIZE, 0, mapped));
    return made;
  }

  Image image(VkFormat format, VkImageUsageFlags usage, ImageShape shape) {
    VkImage made =
        make(vkCreateImage, vkDestroyImage,
             {.sType = TYPE(IMAGE_CREATE_INFO),
              .imageType = VK_IMAGE_TYPE_2D,
              .format = format,
              .extent = {shape.side, shape.side, 1},
              .mipLevels = shape.levels,
              .arrayLayers = shape.layers,
              .samples = shape.samples,
              .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made, &needs);
    check(vkBindImageMemory(device, made, memory(needs), 0));
    return {
        made,
        make(vkCreateImageView, vkDestroyImageView,
             {.sType = TYPE(IMAGE_VIEW_CREATE_INFO),
              .image = made,
              .viewType = shape.layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
              .format = format,
              .subresourceRange = {aspect_of(format), 0, shape.levels, 0, shape.layers}})};
  }

  void run(const std::function<void(VkCommandBuffer)>& record) {
    const VkCommandBufferAllocateInfo wanted{
        TYPE(COMMAND_BUFFER_ALLOCATE_INFO), nullptr,
        make(vkCreateCommandPool, vkDestroyCommandPool, {TYPE(COMMAND_POOL_CREATE_INFO)}),
        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands;
    check(vkAllocateCommandBuffers(device, &wanted, &commands));
    const VkCommandBufferBeginInfo begin{TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    check(vkBeginCommandBuffer(commands, &begin));
    record(commands);
    check(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkSubmitInfo submission{
        .sType = TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &submission, nullptr));
    check(vkQueueWaitIdle(queue));
  }

  VkDevice device;

 private:
  VkPhysicalDeviceMemoryProperties memory_;
  std::vector<std::function<void()>> cleanups_;
};

}  // namespace genslc::client
