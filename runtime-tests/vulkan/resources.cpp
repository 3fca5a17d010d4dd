#include "runtime-tests/vulkan/resources.h"

#include <cstring>

namespace genslc::client {

BoundResources::BoundResources(Objects& objects, Resources& resources,
                               std::span<const uint8_t> push_constants)
    : objects_(objects), resources_(resources), push_constants_(push_constants) {
  make_sets();
  for (auto& [place, resource] : resources) {
    for (uint32_t i = 0; i < resource.count; ++i)
      describe({TYPE(WRITE_DESCRIPTOR_SET), nullptr, sets_[place.first], place.second, i, 1,
                resource.type},
               resource);
  }
}

void BoundResources::make_sets() {
  const uint32_t count = resources_.empty() ? 0 : resources_.rbegin()->first.first + 1;
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings(count);
  std::vector<VkDescriptorPoolSize> sizes;
  for (const auto& [place, resource] : resources_) {
    bindings[place.first].push_back(
        {place.second, resource.type, resource.count, VK_SHADER_STAGE_ALL});
    sizes.push_back({resource.type, resource.count});
  }
  std::vector<VkDescriptorSetLayout> layouts(count);
  for (uint32_t i = 0; i < count; ++i) {
    layouts[i] = objects_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                               {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), nullptr, 0,
                                static_cast<uint32_t>(bindings[i].size()), bindings[i].data()});
  }
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0,
                                  static_cast<uint32_t>(push_constants_.size())};
  layout_ = objects_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {TYPE(PIPELINE_LAYOUT_CREATE_INFO), nullptr, 0, count, layouts.data(),
                           range.size != 0 ? 1U : 0, &range});
  if (count == 0) return;
  const VkDescriptorSetAllocateInfo wanted{
      TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), nullptr,
      objects_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                    {TYPE(DESCRIPTOR_POOL_CREATE_INFO), nullptr, 0, count,
                     static_cast<uint32_t>(sizes.size()), sizes.data()}),
      count, layouts.data()};
  sets_.resize(count);
  check(vkAllocateDescriptorSets(objects_.device, &wanted, sets_.data()));
}

void BoundResources::describe(VkWriteDescriptorSet write, Resource& resource) {
  constexpr VkBufferUsageFlags any_use = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
  const size_t size = resource.bytes.size() / resource.count;
  const auto bytes = std::span(resource.bytes).subspan(write.dstArrayElement * size, size);
  VkDescriptorBufferInfo buffer{nullptr, 0, VK_WHOLE_SIZE};
  VkDescriptorImageInfo image{nullptr, nullptr, VK_IMAGE_LAYOUT_GENERAL};
  if (size != 0) {
    void*& copy = mapped_.emplace_back(bytes, nullptr).second;
    buffer.buffer = objects_.buffer(size, any_use, &copy);
    std::memcpy(copy, bytes.data(), size);
  }
  if (write.descriptorType <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
    image.sampler = sampler_for(resource, write.dstArrayElement);
  if (write.descriptorType != VK_DESCRIPTOR_TYPE_SAMPLER &&
      write.descriptorType <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
    const bool is_storage = write.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    const Image made = objects_.image(
        resource.format, is_storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT,
        {.side = resource.side, .levels = resource.levels, .samples = resource.samples});
    image.imageView = made.view;
    uploads_.push_back({&resource, made.image, buffer.buffer});
  }
  write.pBufferInfo = &buffer;
  write.pImageInfo = &image;
  vkUpdateDescriptorSets(objects_.device, 1, &write, 0, nullptr);
}

// It takes the nearest texel of the nearest level. For depths, it asks if the reference is less.
VkSampler BoundResources::sampler_for(const Resource& resource, uint32_t element) {
  const VkSamplerAddressMode wrap = element < resource.first_clamped
                                        ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                        : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return objects_.make(vkCreateSampler, vkDestroySampler,
                       {.sType = TYPE(SAMPLER_CREATE_INFO),
                        .addressModeU = wrap,
                        .addressModeV = wrap,
                        .compareEnable = resource.format == VK_FORMAT_D32_SFLOAT,
                        .compareOp = VK_COMPARE_OP_LESS,
                        .maxLod = VK_LOD_CLAMP_NONE});
}

void BoundResources::upload_images(VkCommandBuffer commands) const {
  for (const auto& [resource, image, texels] : uploads_) {
    const VkImageAspectFlags aspect = aspect_of(resource->format);
    const VkImageMemoryBarrier first_use{.sType = TYPE(IMAGE_MEMORY_BARRIER),
                                         .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .image = image,
                                         .subresourceRange = {aspect, 0, resource->levels, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                         &first_use);
    VkDeviceSize offset = 0;
    for (uint32_t level = 0; texels != nullptr && level < resource->levels; ++level) {
      const uint32_t side = resource->side >> level;
      const VkBufferImageCopy copy{offset, 0, 0, {aspect, level, 0, 1}, {}, {side, side, 1}};
      vkCmdCopyBufferToImage(commands, texels, image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
      offset += sizeof(uint32_t) * side * side;
    }
  }
  await_writes(commands);
}

void BoundResources::bind(VkCommandBuffer commands, VkPipelineBindPoint point) const {
  if (!sets_.empty())
    vkCmdBindDescriptorSets(commands, point, layout_, 0, sets_.size(), sets_.data(), 0, nullptr);
  if (!push_constants_.empty())
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL, 0, push_constants_.size(),
                       push_constants_.data());
}

void BoundResources::read_back() const {
  for (const auto& [bytes, copy] : mapped_) std::memcpy(bytes.data(), copy, bytes.size());
}

}  // namespace genslc::client
