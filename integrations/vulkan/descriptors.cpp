// Descriptor sets. A set is one list of descriptors, in the order of its bindings.

#include <list>

#include "integrations/vulkan/execution.h"

using namespace genslc::vulkan;

struct VkDescriptorPool_T {
  std::list<VkDescriptorSet_T> sets;
};

struct VkDescriptorUpdateTemplate_T {
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
};

namespace {

bool has_sampler(VkDescriptorType type) {
  return type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}
bool is_texel_buffer(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}
bool is_buffer(VkDescriptorType type) {
  return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
         type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

Descriptor* descriptor_at(VkDescriptorSet set, uint32_t binding, uint32_t element) {
  return &set->descriptors[set->layout.bindings.at(binding).first + element];
}

// `info` is the structure that goes with the binding's type.
void write(VkDescriptorSet set, uint32_t number, uint32_t element, const void* info) {
  const VkDescriptorSetLayout_T::Binding& binding = set->layout.bindings.at(number);
  Descriptor& descriptor = *descriptor_at(set, number, element) = {};
  if (is_buffer(binding.type)) {
    const auto [buffer, offset, range] = *static_cast<const VkDescriptorBufferInfo*>(info);
    if (buffer != nullptr) descriptor = {.memory = buffer->part(offset), .range = range};
  } else if (is_texel_buffer(binding.type)) {
    if (VkBufferView view = *static_cast<const VkBufferView*>(info))
      descriptor.surface = view->surface;
  } else {
    const auto [sampler, view, layout] = *static_cast<const VkDescriptorImageInfo*>(info);
    if (binding.type != VK_DESCRIPTOR_TYPE_SAMPLER && view != nullptr)
      descriptor.surface = view->sampled;
    if (has_sampler(binding.type) && binding.immutable_samplers.empty() && sampler != nullptr)
      descriptor.sampler = sampler->state;
  }
}

}  // namespace

VkResult vkCreateDescriptorSetLayout(VkDevice, const VkDescriptorSetLayoutCreateInfo* info,
                                     const VkAllocationCallbacks*, VkDescriptorSetLayout* layout) {
  VkDescriptorSetLayout_T& made = *(*layout = new VkDescriptorSetLayout_T);
  for (const VkDescriptorSetLayoutBinding& given : std::span(info->pBindings, info->bindingCount)) {
    auto& binding = made.bindings[given.binding] = {given.descriptorType, given.descriptorCount};
    if (!has_sampler(binding.type) || given.pImmutableSamplers == nullptr) continue;
    for (VkSampler sampler : std::span(given.pImmutableSamplers, binding.count))
      binding.immutable_samplers.push_back(sampler->state);
  }
  for (auto& [number, binding] : made.bindings) {
    binding.first = made.descriptor_count;
    made.descriptor_count += binding.count;
    if (!is_buffer(binding.type) || binding.type < VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC)
      continue;
    binding.first_dynamic = made.dynamic_count;
    made.dynamic_count += binding.count;
  }
  return VK_SUCCESS;
}

void vkGetDescriptorSetLayoutSupport(VkDevice, const VkDescriptorSetLayoutCreateInfo*,
                                     VkDescriptorSetLayoutSupport* support) {
  support->supported = VK_TRUE;
}

// The compiler needs only the lengths of descriptor arrays. It assigns the binding table entries
// itself.
VkResult vkCreatePipelineLayout(VkDevice, const VkPipelineLayoutCreateInfo* info,
                                const VkAllocationCallbacks*, VkPipelineLayout* layout) {
  *layout = new VkPipelineLayout_T;
  for (uint32_t set = 0; set < info->setLayoutCount; ++set) {
    for (const auto& [number, binding] : info->pSetLayouts[set]->bindings)
      (*layout)->bindings.push_back({set, number, binding.count, -1, -1});
  }
  return VK_SUCCESS;
}

VkResult vkCreateDescriptorPool(VkDevice, const VkDescriptorPoolCreateInfo*,
                                const VkAllocationCallbacks*, VkDescriptorPool* pool) {
  *pool = new VkDescriptorPool_T;
  return VK_SUCCESS;
}

void vkDestroyDescriptorPool(VkDevice, VkDescriptorPool pool, const VkAllocationCallbacks*) {
  delete pool;
}

VkResult vkResetDescriptorPool(VkDevice, VkDescriptorPool pool, VkDescriptorPoolResetFlags) {
  pool->sets.clear();
  return VK_SUCCESS;
}

VkResult vkAllocateDescriptorSets(VkDevice, const VkDescriptorSetAllocateInfo* info,
                                  VkDescriptorSet* sets) {
  for (VkDescriptorSetLayout layout : std::span(info->pSetLayouts, info->descriptorSetCount)) {
    info->descriptorPool->sets.push_back(
        {*layout, std::vector<Descriptor>(layout->descriptor_count)});
    *sets++ = &info->descriptorPool->sets.back();
  }
  return VK_SUCCESS;
}

VkResult vkFreeDescriptorSets(VkDevice, VkDescriptorPool pool, uint32_t count,
                              const VkDescriptorSet* sets) {
  pool->sets.remove_if(
      [&](VkDescriptorSet_T& set) { return std::count(sets, sets + count, &set) != 0; });
  return VK_SUCCESS;
}

void vkUpdateDescriptorSets(VkDevice, uint32_t write_count, const VkWriteDescriptorSet* writes,
                            uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  for (const VkWriteDescriptorSet& w : std::span(writes, write_count)) {
    for (uint32_t i = 0; i < w.descriptorCount; ++i) {
      const void* info = is_buffer(w.descriptorType) ? static_cast<const void*>(w.pBufferInfo + i)
                         : is_texel_buffer(w.descriptorType)
                             ? static_cast<const void*>(w.pTexelBufferView + i)
                             : w.pImageInfo + i;
      write(w.dstSet, w.dstBinding, w.dstArrayElement + i, info);
    }
  }
  for (const VkCopyDescriptorSet& c : std::span(copies, copy_count)) {
    std::copy_n(descriptor_at(c.srcSet, c.srcBinding, c.srcArrayElement), c.descriptorCount,
                descriptor_at(c.dstSet, c.dstBinding, c.dstArrayElement));
  }
}

VkResult vkCreateDescriptorUpdateTemplate(VkDevice,
                                          const VkDescriptorUpdateTemplateCreateInfo* info,
                                          const VkAllocationCallbacks*,
                                          VkDescriptorUpdateTemplate* made) {
  *made = new VkDescriptorUpdateTemplate_T{
      copy_of(info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount)};
  return VK_SUCCESS;
}

void vkDestroyDescriptorUpdateTemplate(VkDevice, VkDescriptorUpdateTemplate update,
                                       const VkAllocationCallbacks*) {
  delete update;
}

void vkUpdateDescriptorSetWithTemplate(VkDevice, VkDescriptorSet set,
                                       VkDescriptorUpdateTemplate update, const void* data) {
  for (const VkDescriptorUpdateTemplateEntry& entry : update->entries) {
    for (uint32_t i = 0; i < entry.descriptorCount; ++i) {
      write(set, entry.dstBinding, entry.dstArrayElement + i,
            static_cast<const char*>(data) + entry.offset + i * entry.stride);
    }
  }
}

void vkCmdBindDescriptorSets(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipelineLayout,
                             uint32_t first, uint32_t count, const VkDescriptorSet* sets, uint32_t,
                             const uint32_t* offsets) {
  for (VkDescriptorSet set : std::span(sets, count)) {
    const BoundSet bound{set, copy_of(offsets, set->layout.dynamic_count)};
    offsets += set->layout.dynamic_count;
    buffer->record([=, number = first++](Execution& e) { e.bound[point].sets[number] = bound; });
  }
}
