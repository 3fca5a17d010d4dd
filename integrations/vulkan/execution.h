// The state that commands build up while a command buffer runs.

#pragma once

#include "integrations/vulkan/objects.h"

namespace genslc::vulkan {

struct BoundSet {
  VkDescriptorSet set = nullptr;
  std::vector<uint32_t> dynamic_offsets;
};

struct BindPoint {
  VkPipeline pipeline = nullptr;
  std::array<BoundSet, max_sets> sets;
};

struct ActivePass {
  VkRenderPass pass = nullptr;
  std::vector<VkImageView> attachments;
  VkRect2D area = {};
  uint32_t layers = 1;
  uint32_t subpass_number = 0;

  bool is_active() const { return pass != nullptr && subpass_number < pass->subpasses.size(); }
  const VkRenderPass_T::Subpass& subpass() const { return pass->subpasses[subpass_number]; }
  // Its surfaces are null if the attachment is unused.
  VkImageView_T view(uint32_t attachment) const {
    return attachment == VK_ATTACHMENT_UNUSED ? VkImageView_T{} : *attachments[attachment];
  }
};

struct Execution {
  VkDevice device;
  std::array<BindPoint, 2> bound;  // By VkPipelineBindPoint.
  std::array<uint8_t, max_push_bytes> push_constants = {};
  std::array<uint32_t, 3> base_workgroup = {};
  ActivePass pass;
  uint64_t samples_passed = 0;

  std::array<std::span<const uint8_t>, max_vertex_buffers> vertex_buffers;
  std::span<const uint8_t> indices;
  unsigned index_bytes = 0;

  std::array<VkViewport, max_viewports> viewports = {};
  std::array<VkRect2D, max_viewports> scissors = {};
  float line_width = 1;
  sim::DepthBias depth_bias;
  std::array<uint8_t, 2> pixel_size = {1, 1};
  sim::StreamOutput capture;  // The pipeline supplies its captures and strides.
  sim::Color blend_constant = {};
  // For the front and back faces. Only the reference value and the masks are used.
  std::array<sim::StencilFace, 2> stencil;

  void run(const VkCommandBuffer_T& buffer) {
    for (const Command& command : buffer.commands) command(*this);
  }
};

inline sim::Rectangle rectangle_of(VkRect2D rect) {
  const auto end = [](int64_t start, uint32_t size) {
    return static_cast<int>(std::min<int64_t>(start + size, INT32_MAX));
  };
  return {rect.offset.x, rect.offset.y, end(rect.offset.x, rect.extent.width),
          end(rect.offset.y, rect.extent.height)};
}

// Transform feedback, before and after a draw.
sim::StreamOutput stream_output_for(const Execution& execution, const VkPipeline_T& pipeline);
void advance_capture_buffers(Execution& execution, const sim::DrawStatistics& drawn);

// Writes `texel` to every sample of `area` in the given layers.
void fill(const sim::Surface& surface, VkRect2D area, uint32_t first_layer, uint32_t layers,
          const sim::Texel& texel);
void resolve(const sim::Surface& from, VkOffset3D from_offset, const sim::Surface& to,
             VkOffset3D to_offset, VkExtent3D extent);

}  // namespace genslc::vulkan
