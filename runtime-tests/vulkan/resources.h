// The buffers, images and samplers that a shader is given, and their descriptor sets.

#pragma once

#include <map>

#include "runtime-tests/vulkan/objects.h"

namespace genslc::client {

// What one binding holds. The elements of an array share the bytes equally.
struct Resource {
  VkDescriptorType type;
  std::vector<uint8_t> bytes;
  uint32_t count = 1;
  // An image is square, with four bytes to a texel. Its levels follow one another.
  VkFormat format = VK_FORMAT_R32_UINT;
  uint32_t side = 1, levels = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  uint32_t first_clamped = 0;  // The samplers before this one repeat their texture.
};

using Resources = std::map<std::pair<uint32_t, uint32_t>, Resource>;  // By set and binding.

class BoundResources {
 public:
  BoundResources(Objects& objects, Resources& resources, std::span<const uint8_t> push_constants);

  VkPipelineLayout layout() const { return layout_; }
  void upload_images(VkCommandBuffer commands) const;
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;
  // Copies the buffers back into the resources.
  void read_back() const;

 private:
  struct Upload {
    const Resource* resource;
    VkImage image;
    VkBuffer texels;
  };

  void make_sets();
  void describe(VkWriteDescriptorSet write, Resource& resource);
  VkSampler sampler_for(const Resource& resource, uint32_t element);

  Objects& objects_;
  Resources& resources_;
  std::span<const uint8_t> push_constants_;
  VkPipelineLayout layout_ = nullptr;
  std::vector<VkDescriptorSet> sets_;
  std::vector<std::pair<std::span<uint8_t>, void*>> mapped_;
  std::vector<Upload> uploads_;
};

}  // namespace genslc::client
