// Vulkan objects that last for one piece of work.

#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#define TYPE(NAME) VK_STRUCTURE_TYPE_##NAME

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

class Objects {
 public:
  explicit Objects(VkDevice owner) : device(owner) {}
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

  // A driver that runs on the CPU has one kind of memory, which is coherent.
  VkDeviceMemory memory(const VkMemoryRequirements& needs) {
    return make(vkAllocateMemory, vkFreeMemory, {TYPE(MEMORY_ALLOCATE_INFO), nullptr, needs.size});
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
  std::vector<std::function<void()>> cleanups_;
};

}  // namespace genslc::client
