// Command buffers and their submission. Commands run in order, so barriers have nothing to do.

#include <cstdio>
#include <list>

#include "integrations/vulkan/execution.h"

using namespace genslc::vulkan;

struct VkCommandPool_T {
  std::list<VkCommandBuffer_T> buffers;
};

namespace {

bool is_met(SemaphoreValue wait) { return wait.semaphore->value >= wait.value; }

// The simulator traps where a real GPU would hang or corrupt memory, so a trap loses the device.
void run(VkDevice device, const Command& work) try {
  Execution execution{device};
  work(execution);
} catch (const std::exception& error) {
  std::fprintf(stderr, "genslc: the device is lost: %s\n", error.what());
  device->is_lost = true;
}

VkResult run_ready_work(VkDevice device) {
  std::deque<Submission>& pending = device->pending;
  for (; !pending.empty() && std::ranges::all_of(pending.front().waits, is_met);
       pending.pop_front()) {
    for (const auto [semaphore, value] : pending.front().waits) {
      if (!semaphore->is_timeline) semaphore->value = 0;
    }
    for (const Command& work : pending.front().work) {
      if (!device->is_lost) run(device, work);
    }
    for (const auto [semaphore, value] : pending.front().signals) semaphore->value = value;
  }
  device->progressed.notify_all();
  return device->is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

std::vector<SemaphoreValue> with_values(const VkSemaphore* semaphores, uint32_t count,
                                        const uint64_t* values) {
  std::vector<SemaphoreValue> list;
  for (uint32_t i = 0; i < count; ++i)
    list.push_back({semaphores[i], semaphores[i]->is_timeline ? values[i] : 1});
  return list;
}

}  // namespace

VkResult genslc::vulkan::submit(VkDevice device, Submission submission) {
  const std::scoped_lock lock(device->mutex);
  device->pending.push_back(std::move(submission));
  return run_ready_work(device);
}

VkResult genslc::vulkan::wait(VkDevice device, uint64_t nanoseconds,
                              const std::function<bool()>& is_done) {
  // A longer timeout could overflow when it is added to the clock.
  constexpr uint64_t longest = uint64_t{1} << 60;
  std::unique_lock lock(device->mutex);
  const bool ended =
      device->progressed.wait_for(lock, std::chrono::nanoseconds(std::min(nanoseconds, longest)),
                                  [&] { return device->is_lost || is_done(); });
  return device->is_lost ? VK_ERROR_DEVICE_LOST : ended ? VK_SUCCESS : VK_TIMEOUT;
}

void vkGetDeviceQueue(VkDevice device, uint32_t, uint32_t, VkQueue* queue) {
  *queue = &device->queue;
}

void vkGetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2*, VkQueue* queue) {
  *queue = &device->queue;
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  for (const VkSubmitInfo& info : std::span(infos, count)) {
    const auto* timeline = find_in_chain<VkTimelineSemaphoreSubmitInfo>(
        &info, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    Submission submission{with_values(info.pWaitSemaphores, info.waitSemaphoreCount,
                                      timeline ? timeline->pWaitSemaphoreValues : nullptr),
                          with_values(info.pSignalSemaphores, info.signalSemaphoreCount,
                                      timeline ? timeline->pSignalSemaphoreValues : nullptr)};
    for (VkCommandBuffer buffer : std::span(info.pCommandBuffers, info.commandBufferCount))
      submission.work.emplace_back([buffer](Execution& e) { e.run(*buffer); });
    submit(queue->device, std::move(submission));
  }
  return submit(queue->device, {.work = {[fence](Execution&) {
                                  if (fence != nullptr) fence->is_set = true;
                                }}});
}

VkResult vkDeviceWaitIdle(VkDevice device) {
  return wait(device, UINT64_MAX, [&] { return device->pending.empty(); });
}

VkResult vkQueueWaitIdle(VkQueue queue) { return vkDeviceWaitIdle(queue->device); }

VkResult vkSignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo* info) {
  const std::scoped_lock lock(device->mutex);
  info->semaphore->value = info->value;
  return run_ready_work(device);
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
  const std::vector<SemaphoreValue> waits =
      with_values(info->pSemaphores, info->semaphoreCount, info->pValues);
  return wait(device, timeout, [&] {
    return (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT) != 0 ? std::ranges::any_of(waits, is_met)
                                                          : std::ranges::all_of(waits, is_met);
  });
}

VkResult vkCreateCommandPool(VkDevice, const VkCommandPoolCreateInfo*, const VkAllocationCallbacks*,
                             VkCommandPool* pool) {
  *pool = new VkCommandPool_T;
  return VK_SUCCESS;
}

void vkDestroyCommandPool(VkDevice, VkCommandPool pool, const VkAllocationCallbacks*) {
  delete pool;
}

VkResult vkResetCommandPool(VkDevice, VkCommandPool pool, VkCommandPoolResetFlags) {
  for (VkCommandBuffer_T& buffer : pool->buffers) buffer.commands.clear();
  return VK_SUCCESS;
}

VkResult vkAllocateCommandBuffers(VkDevice, const VkCommandBufferAllocateInfo* info,
                                  VkCommandBuffer* buffers) {
  std::generate_n(buffers, info->commandBufferCount,
                  [&] { return &info->commandPool->buffers.emplace_back(); });
  return VK_SUCCESS;
}

void vkFreeCommandBuffers(VkDevice, VkCommandPool pool, uint32_t count,
                          const VkCommandBuffer* buffers) {
  pool->buffers.remove_if(
      [&](VkCommandBuffer_T& one) { return std::count(buffers, buffers + count, &one) != 0; });
}

VkResult vkResetCommandBuffer(VkCommandBuffer buffer, VkCommandBufferResetFlags) {
  buffer->commands.clear();
  return VK_SUCCESS;
}

VkResult vkBeginCommandBuffer(VkCommandBuffer buffer, const VkCommandBufferBeginInfo*) {
  return vkResetCommandBuffer(buffer, 0);
}

void vkCmdExecuteCommands(VkCommandBuffer buffer, uint32_t count, const VkCommandBuffer* others) {
  for (VkCommandBuffer other : std::span(others, count))
    buffer->record([other](Execution& e) { e.run(*other); });
}
