// Fences, semaphores, events and occlusion queries.

#include <cstring>

#include "integrations/vulkan/execution.h"

using namespace genslc::vulkan;

struct VkQueryPool_T {
  struct Query {
    bool is_available = false;
    uint64_t samples = 0;
  };

  std::vector<Query> queries;
};

namespace {

VkResult set_flag(VkDevice device, bool& flag, bool value) {
  const std::scoped_lock lock(device->mutex);
  flag = value;
  return VK_SUCCESS;
}

bool write_results(std::span<const VkQueryPool_T::Query> queries, uint8_t* data,
                   VkDeviceSize stride, VkQueryResultFlags flags) {
  const size_t size = (flags & VK_QUERY_RESULT_64_BIT) != 0 ? 8 : 4;
  for (const auto [is_available, samples] : queries) {
    const uint64_t availability = is_available ? 1 : 0;
    const uint64_t value = availability * samples;
    if (is_available || (flags & VK_QUERY_RESULT_PARTIAL_BIT) != 0) std::memcpy(data, &value, size);
    if ((flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0)
      std::memcpy(data + size, &availability, size);
    data += stride;
  }
  return std::ranges::all_of(queries, &VkQueryPool_T::Query::is_available);
}

}  // namespace

VkResult vkCreateFence(VkDevice, const VkFenceCreateInfo* info, const VkAllocationCallbacks*,
                       VkFence* fence) {
  *fence = new VkFence_T{(info->flags & VK_FENCE_CREATE_SIGNALED_BIT) != 0};
  return VK_SUCCESS;
}

VkResult vkResetFences(VkDevice device, uint32_t count, const VkFence* fences) {
  for (VkFence fence : std::span(fences, count)) set_flag(device, fence->is_set, false);
  return VK_SUCCESS;
}

VkResult vkWaitForFences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                         uint64_t timeout) {
  return wait(device, timeout, [&] {
    return std::ranges::count(std::span(fences, count), true, &VkFence_T::is_set) >=
           (all ? count : 1);
  });
}

VkResult vkGetFenceStatus(VkDevice device, VkFence fence) {
  const VkResult result = vkWaitForFences(device, 1, &fence, VK_TRUE, 0);
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

VkResult vkCreateSemaphore(VkDevice, const VkSemaphoreCreateInfo* info,
                           const VkAllocationCallbacks*, VkSemaphore* semaphore) {
  const auto* type =
      find_in_chain<VkSemaphoreTypeCreateInfo>(info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  const bool is_timeline = type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
  *semaphore = new VkSemaphore_T{is_timeline, is_timeline ? type->initialValue : 0};
  return VK_SUCCESS;
}

VkResult vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t* value) {
  const std::scoped_lock lock(device->mutex);
  *value = semaphore->value;
  return VK_SUCCESS;
}

VkResult vkCreateEvent(VkDevice, const VkEventCreateInfo*, const VkAllocationCallbacks*,
                       VkEvent* event) {
  *event = new VkEvent_T;
  return VK_SUCCESS;
}

VkResult vkSetEvent(VkDevice device, VkEvent event) {
  return set_flag(device, event->is_set, true);
}
VkResult vkResetEvent(VkDevice device, VkEvent event) {
  return set_flag(device, event->is_set, false);
}

VkResult vkGetEventStatus(VkDevice device, VkEvent event) {
  const std::scoped_lock lock(device->mutex);
  return event->is_set ? VK_EVENT_SET : VK_EVENT_RESET;
}

void vkCmdSetEvent(VkCommandBuffer buffer, VkEvent event, VkPipelineStageFlags) {
  buffer->record([event](Execution&) { event->is_set = true; });
}

void vkCmdResetEvent(VkCommandBuffer buffer, VkEvent event, VkPipelineStageFlags) {
  buffer->record([event](Execution&) { event->is_set = false; });
}

VkResult vkCreateQueryPool(VkDevice, const VkQueryPoolCreateInfo* info,
                           const VkAllocationCallbacks*, VkQueryPool* pool) {
  *pool = new VkQueryPool_T{std::vector<VkQueryPool_T::Query>(info->queryCount)};
  return VK_SUCCESS;
}

void vkDestroyQueryPool(VkDevice, VkQueryPool pool, const VkAllocationCallbacks*) { delete pool; }

void vkCmdResetQueryPool(VkCommandBuffer buffer, VkQueryPool pool, uint32_t first, uint32_t count) {
  buffer->record(
      [=](Execution&) { std::fill_n(&pool->queries[first], count, VkQueryPool_T::Query{}); });
}

void vkCmdBeginQuery(VkCommandBuffer buffer, VkQueryPool, uint32_t, VkQueryControlFlags) {
  buffer->record([](Execution& e) { e.samples_passed = 0; });
}

// With multiview, Vulkan uses one query for each view, and allows the first to hold the whole
// count.
void vkCmdEndQuery(VkCommandBuffer buffer, VkQueryPool pool, uint32_t query) {
  buffer->record([=](Execution& e) {
    const int views = e.pass.is_active() ? std::popcount(e.pass.subpass().view_mask) : 0;
    std::fill_n(&pool->queries[query], views, VkQueryPool_T::Query{true, 0});
    pool->queries[query] = {true, e.samples_passed};
  });
}

void vkCmdCopyQueryPoolResults(VkCommandBuffer buffer, VkQueryPool pool, uint32_t first,
                               uint32_t count, VkBuffer target, VkDeviceSize offset,
                               VkDeviceSize stride, VkQueryResultFlags flags) {
  buffer->record([=](Execution&) {
    write_results({&pool->queries[first], count}, target->bytes + offset, stride, flags);
  });
}

VkResult vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                               size_t, void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  const VkResult result =
      wait(device, (flags & VK_QUERY_RESULT_WAIT_BIT) != 0 ? UINT64_MAX : 0, [&] {
        return write_results({&pool->queries[first], count}, static_cast<uint8_t*>(data), stride,
                             flags);
      });
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}
