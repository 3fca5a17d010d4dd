// A Vulkan handle is a pointer to one of these.

#pragma once

#include <genslc/genslc.h>
#include <vulkan/vk_icd.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

#include "sim/draw.h"

namespace genslc::vulkan {

inline constexpr unsigned max_sets = 8;
inline constexpr unsigned max_push_bytes = 256;
inline constexpr unsigned max_vertex_buffers = 32;
inline constexpr unsigned max_viewports = 16;
inline constexpr unsigned subgroup_size = 32;
inline constexpr VkSampleCountFlags sample_counts = 1 | 2 | 4 | 8;
inline constexpr VkDeviceSize max_allocation = VkDeviceSize{1} << 31;

struct Execution;
using Command = std::function<void(Execution&)>;

// The base of dispatchable objects. The loader stores its dispatch table at their start.
struct Dispatchable {
  VK_LOADER_DATA loader = {ICD_LOADER_MAGIC};
};

struct SemaphoreValue {
  VkSemaphore semaphore;
  uint64_t value;
};

struct Submission {
  std::vector<SemaphoreValue> waits, signals;
  std::vector<Command> work;
};

struct Descriptor {
  sim::Surface surface;
  sim::SamplerState sampler;
  std::span<uint8_t> memory;  // Of a buffer, from the descriptor's offset to the buffer's end.
  VkDeviceSize range = 0;
};

struct CompiledStage {
  const genslc_stage* description;
  sim::Shader shader;  // With nothing bound yet.
};

}  // namespace genslc::vulkan

struct VkPhysicalDevice_T : genslc::vulkan::Dispatchable {
  std::unique_ptr<genslc_compiler, decltype(&genslc_destroy_compiler)> compiler{
      nullptr, genslc_destroy_compiler};
};

struct VkInstance_T : genslc::vulkan::Dispatchable {
  VkPhysicalDevice_T gpu;
};

struct VkQueue_T : genslc::vulkan::Dispatchable {
  VkDevice device = nullptr;
};

struct VkDevice_T : genslc::vulkan::Dispatchable {
  VkPhysicalDevice gpu = nullptr;
  VkQueue_T queue;
  bool is_robust = false;

  // A submission runs on the thread that satisfies its last wait. That thread holds the mutex while
  // it runs.
  std::mutex mutex;
  std::condition_variable progressed;
  std::deque<genslc::vulkan::Submission> pending;
  // By device address, which equals the host address.
  std::map<uint64_t, std::span<uint8_t>> allocations;
  bool is_lost = false;
};

struct VkDeviceMemory_T {
  std::unique_ptr<uint8_t, decltype(&std::free)> bytes;
};

struct VkBuffer_T {
  VkDeviceSize size;
  uint8_t* bytes = nullptr;

  std::span<uint8_t> part(VkDeviceSize offset, VkDeviceSize range = VK_WHOLE_SIZE) const {
    offset = std::min(offset, size);
    return {bytes + offset, std::min(range, size - offset)};
  }
};

struct VkBufferView_T {
  genslc::sim::Surface surface;
};

struct VkImage_T {
  explicit VkImage_T(const VkImageCreateInfo& info);

  void bind(uint8_t* bytes);
  // Some levels and layers of one aspect. A 3D image has all its slices.
  genslc::sim::Surface part(const VkImageSubresourceRange& range) const;
  genslc::sim::Surface part(const VkImageSubresourceLayers& layers) const {
    return part({layers.aspectMask, layers.mipLevel, 1, layers.baseArrayLayer, layers.layerCount});
  }

  // Stencil is a plane of its own. Either may be null.
  genslc::sim::Surface main, stencil;
  VkDeviceSize size = 0;
};

struct VkImageView_T {
  genslc::sim::Surface sampled;
  genslc::sim::Surface main, stencil;  // As an attachment.
};

struct VkSampler_T {
  genslc::sim::SamplerState state;
};

struct VkDescriptorSetLayout_T {
  struct Binding {
    VkDescriptorType type;
    uint32_t count;
    uint32_t first = 0;  // The index of its first descriptor in the set.
    std::optional<uint32_t> first_dynamic;
    std::vector<genslc::sim::SamplerState> immutable_samplers;
  };

  std::map<uint32_t, Binding> bindings;
  uint32_t descriptor_count = 0, dynamic_count = 0;
};

struct VkDescriptorSet_T {
  VkDescriptorSetLayout_T layout;
  std::vector<genslc::vulkan::Descriptor> descriptors;
};

struct VkPipelineLayout_T {
  std::vector<genslc_binding> bindings;
};

struct VkRenderPass_T {
  struct Attachment {
    bool clears_main, clears_stencil;
  };
  struct Subpass {
    std::vector<uint32_t> colors, resolves;
    uint32_t depth_stencil = VK_ATTACHMENT_UNUSED;
    uint32_t view_mask = 0;
  };

  std::vector<Attachment> attachments;
  std::vector<Subpass> subpasses;
};

struct VkCommandBuffer_T : genslc::vulkan::Dispatchable {
  std::vector<genslc::vulkan::Command> commands;

  void record(genslc::vulkan::Command command) { commands.push_back(std::move(command)); }
};

struct VkPipeline_T {
  std::unique_ptr<genslc_result, decltype(&genslc_destroy_result)> result{nullptr,
                                                                          genslc_destroy_result};
  std::vector<genslc::vulkan::CompiledStage> stages;

  genslc::sim::Draw fixed;  // The state that no command changes.
  VkCommandBuffer_T setup;  // Commands that set the remaining state, unless that state is dynamic.
  std::map<uint32_t, VkVertexInputAttributeDescription> attributes;  // By location.
  std::map<uint32_t, VkVertexInputBindingDescription> vertex_bindings;
  bool restarts_primitives = false, tests_stencil = false, biases_depth = false;
};

struct VkFence_T {
  bool is_set = false;
};

struct VkEvent_T {
  bool is_set = false;
};

struct VkSemaphore_T {
  bool is_timeline = false;
  uint64_t value = 0;
};

namespace genslc::vulkan {

template <class Structure>
const Structure* find_in_chain(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Structure*>(link);
}

// Calls fill(structure) if the application's pNext chain has an output structure of this type.
template <class Structure>
void fill_in_chain(void* chain, VkStructureType type, auto&& fill) {
  if (const auto* found = find_in_chain<Structure>(chain, type))
    fill(*const_cast<Structure*>(found));
}

// Implements Vulkan's two-call enumeration. Calls fill(item, index) for as many items as the
// application has room for.
template <class Item>
VkResult enumerate(size_t available, uint32_t* count, Item* items, auto&& fill) {
  *count = items == nullptr ? available : std::min<size_t>(*count, available);
  for (uint32_t i = 0; items != nullptr && i < *count; ++i) fill(items[i], i);
  return *count < available ? VK_INCOMPLETE : VK_SUCCESS;
}

template <class Item>
VkResult enumerate(const auto& list, uint32_t* count, Item* items) {
  return enumerate(std::size(list), count, items, [&](Item& item, size_t i) { item = list[i]; });
}

template <class Item>
std::vector<Item> copy_of(const Item* items, size_t count) {
  return {items, items + count};
}

template <size_t Size>
void copy_text(char (&to)[Size], std::string_view text) {
  to[text.copy(to, Size - 1)] = '\0';
}

// Runs the submission as soon as the semaphores that it waits for are signalled.
VkResult submit(VkDevice device, Submission submission);
// Waits until is_done() returns true or the time is up. is_done() is called with the mutex held.
VkResult wait(VkDevice device, uint64_t nanoseconds, const std::function<bool()>& is_done);

}  // namespace genslc::vulkan
