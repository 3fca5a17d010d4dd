// Render passes. Draws write directly to the attachments, so a pass only has to clear and resolve.

#include "integrations/vulkan/execution.h"

using namespace genslc;
using namespace genslc::vulkan;

struct VkFramebuffer_T {
  std::vector<VkImageView> attachments;  // None if it is imageless.
  uint32_t layers;
};

namespace {

// Both versions of the structures have the same fields.
VkRenderPass create_pass(const auto& info, auto&& view_mask_of) {
  auto* pass = new VkRenderPass_T;
  for (const auto& attachment : std::span(info.pAttachments, info.attachmentCount)) {
    pass->attachments.push_back({attachment.loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR,
                                 attachment.stencilLoadOp == VK_ATTACHMENT_LOAD_OP_CLEAR});
  }
  for (uint32_t i = 0; i < info.subpassCount; ++i) {
    const auto& given = info.pSubpasses[i];
    VkRenderPass_T::Subpass& subpass = pass->subpasses.emplace_back();
    for (uint32_t c = 0; c < given.colorAttachmentCount; ++c) {
      subpass.colors.push_back(given.pColorAttachments[c].attachment);
      if (given.pResolveAttachments)
        subpass.resolves.push_back(given.pResolveAttachments[c].attachment);
    }
    if (given.pDepthStencilAttachment)
      subpass.depth_stencil = given.pDepthStencilAttachment->attachment;
    subpass.view_mask = view_mask_of(i);
  }
  return pass;
}

void clear(const VkImageView_T& view, VkImageAspectFlags aspects, const VkClearValue& value,
           VkClearRect rect, uint32_t view_mask) {
  for (uint32_t left = view_mask; left != 0; left &= left - 1)
    clear(view, aspects, value, {rect.rect, static_cast<uint32_t>(std::countr_zero(left)), 1}, 0);
  if (view_mask != 0) return;
  // A clear value's depth is at the same offset as the first channel of its colour.
  if ((aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT) != 0)
    fill(view.main, rect.rect, rect.baseArrayLayer, rect.layerCount,
         std::to_array(value.color.uint32));
  if ((aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0)
    fill(view.stencil, rect.rect, rect.baseArrayLayer, rect.layerCount,
         {value.depthStencil.stencil & 0xFF});
}

void begin_pass(const ActivePass& active, std::span<const VkClearValue> values) {
  uint32_t view_mask = 0;
  for (const VkRenderPass_T::Subpass& subpass : active.pass->subpasses)
    view_mask |= subpass.view_mask;
  for (size_t i = 0; i < std::min(values.size(), active.attachments.size()); ++i) {
    const auto [clears_main, clears_stencil] = active.pass->attachments[i];
    const VkImageAspectFlags aspects = (clears_main ? VK_IMAGE_ASPECT_COLOR_BIT : 0) |
                                       (clears_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    clear(active.view(i), aspects, values[i], {active.area, 0, active.layers}, view_mask);
  }
}

void end_subpass(ActivePass& active) {
  const VkRenderPass_T::Subpass& subpass = active.subpass();
  for (size_t i = 0; i < subpass.resolves.size(); ++i) {
    if (subpass.resolves[i] == VK_ATTACHMENT_UNUSED) continue;
    const auto [offset, extent] = active.area;
    for (int layer = 0; layer < static_cast<int>(subpass.view_mask != 0 ? 32 : active.layers);
         ++layer) {
      if (subpass.view_mask != 0 && (subpass.view_mask >> layer & 1) == 0) continue;
      const VkOffset3D corner{offset.x, offset.y, layer};
      resolve(active.view(subpass.colors[i]).main, corner, active.view(subpass.resolves[i]).main,
              corner, {extent.width, extent.height, 1});
    }
  }
  ++active.subpass_number;
}

}  // namespace

VkResult vkCreateRenderPass(VkDevice, const VkRenderPassCreateInfo* info,
                            const VkAllocationCallbacks*, VkRenderPass* pass) {
  const auto* views = find_in_chain<VkRenderPassMultiviewCreateInfo>(
      info, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  *pass = create_pass(*info, [&](uint32_t i) {
    return views && i < views->subpassCount ? views->pViewMasks[i] : 0;
  });
  return VK_SUCCESS;
}

VkResult vkCreateRenderPass2(VkDevice, const VkRenderPassCreateInfo2* info,
                             const VkAllocationCallbacks*, VkRenderPass* pass) {
  *pass = create_pass(*info, [&](uint32_t i) { return info->pSubpasses[i].viewMask; });
  return VK_SUCCESS;
}

void vkGetRenderAreaGranularity(VkDevice, VkRenderPass, VkExtent2D* granularity) {
  *granularity = {1, 1};
}

VkResult vkCreateFramebuffer(VkDevice, const VkFramebufferCreateInfo* info,
                             const VkAllocationCallbacks*, VkFramebuffer* framebuffer) {
  const bool is_imageless = (info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) != 0;
  *framebuffer = new VkFramebuffer_T{
      copy_of(info->pAttachments, is_imageless ? 0 : info->attachmentCount), info->layers};
  return VK_SUCCESS;
}

void vkDestroyFramebuffer(VkDevice, VkFramebuffer framebuffer, const VkAllocationCallbacks*) {
  delete framebuffer;
}

void vkCmdBeginRenderPass(VkCommandBuffer buffer, const VkRenderPassBeginInfo* info,
                          VkSubpassContents) {
  ActivePass pass{info->renderPass, info->framebuffer->attachments, info->renderArea,
                  info->framebuffer->layers};
  const auto* given = find_in_chain<VkRenderPassAttachmentBeginInfo>(
      info, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  if (given != nullptr && pass.attachments.empty())
    pass.attachments = copy_of(given->pAttachments, given->attachmentCount);
  const uint32_t value_count = info->pClearValues != nullptr ? info->clearValueCount : 0;
  buffer->record([pass, values = copy_of(info->pClearValues, value_count)](Execution& e) {
    begin_pass(e.pass = pass, values);
  });
}

void vkCmdEndRenderPass(VkCommandBuffer buffer) {
  buffer->record([](Execution& e) { end_subpass(e.pass); });
}

void vkCmdNextSubpass(VkCommandBuffer buffer, VkSubpassContents) { vkCmdEndRenderPass(buffer); }

void vkCmdBeginRenderPass2(VkCommandBuffer buffer, const VkRenderPassBeginInfo* info,
                           const VkSubpassBeginInfo* subpass) {
  vkCmdBeginRenderPass(buffer, info, subpass->contents);
}

void vkCmdNextSubpass2(VkCommandBuffer buffer, const VkSubpassBeginInfo*, const VkSubpassEndInfo*) {
  vkCmdEndRenderPass(buffer);
}

void vkCmdEndRenderPass2(VkCommandBuffer buffer, const VkSubpassEndInfo*) {
  vkCmdEndRenderPass(buffer);
}

void vkCmdClearAttachments(VkCommandBuffer buffer, uint32_t count, const VkClearAttachment* list,
                           uint32_t rect_count, const VkClearRect* rects) {
  buffer->record([clears = copy_of(list, count), areas = copy_of(rects, rect_count)](Execution& e) {
    const VkRenderPass_T::Subpass& subpass = e.pass.subpass();
    for (const auto& [aspects, color, value] : clears) {
      const uint32_t attachment =
          aspects == VK_IMAGE_ASPECT_COLOR_BIT ? subpass.colors[color] : subpass.depth_stencil;
      for (const VkClearRect& rect : areas)
        clear(e.pass.view(attachment), aspects, value, rect, subpass.view_mask);
    }
  });
}
