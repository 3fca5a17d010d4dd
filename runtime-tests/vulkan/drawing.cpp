#include <cstring>

#include "runtime-tests/vulkan/gpu.h"
#include "runtime-tests/vulkan/objects.h"

namespace genslc::client {
namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
constexpr uint32_t layers = Drawing::layers;
constexpr VkRect2D area = {{}, {Drawing::side, Drawing::side}};

std::pair<VkImage, VkImageView> make_target(Objects& objects, VkSampleCountFlagBits samples) {
  VkImage image =
      objects.make(vkCreateImage, vkDestroyImage,
                   {TYPE(IMAGE_CREATE_INFO),
                    nullptr,
                    0,
                    VK_IMAGE_TYPE_2D,
                    format,
                    {Drawing::side, Drawing::side, 1},
                    1,
                    layers,
                    samples,
                    VK_IMAGE_TILING_OPTIMAL,
                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                        VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(objects.device, image, &needs);
  check(vkBindImageMemory(objects.device, image, objects.memory(needs), 0));
  return {image, objects.make(vkCreateImageView, vkDestroyImageView,
                              {TYPE(IMAGE_VIEW_CREATE_INFO),
                               nullptr,
                               0,
                               image,
                               VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                               format,
                               {},
                               {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layers}})};
}

// The first attachment has four samples, and is resolved into the second. It is bound as colour
// target 1, so that target 0 can supply only alpha.
VkRenderPass make_pass(Objects& objects, uint32_t view_mask) {
  VkAttachmentDescription attachments[2];
  for (VkAttachmentDescription& one : attachments) {
    one = {0,
           format,
           VK_SAMPLE_COUNT_1_BIT,
           VK_ATTACHMENT_LOAD_OP_CLEAR,
           VK_ATTACHMENT_STORE_OP_STORE,
           VK_ATTACHMENT_LOAD_OP_DONT_CARE,
           VK_ATTACHMENT_STORE_OP_DONT_CARE,
           VK_IMAGE_LAYOUT_UNDEFINED,
           general};
  }
  attachments[0].samples = VK_SAMPLE_COUNT_4_BIT;
  const VkAttachmentReference colors[] = {{VK_ATTACHMENT_UNUSED}, {0, general}};
  const VkAttachmentReference resolves[] = {{VK_ATTACHMENT_UNUSED}, {1, general}};
  const VkSubpassDescription subpass{
      .colorAttachmentCount = 2, .pColorAttachments = colors, .pResolveAttachments = resolves};
  const VkRenderPassMultiviewCreateInfo views{TYPE(RENDER_PASS_MULTIVIEW_CREATE_INFO), nullptr, 1,
                                              &view_mask};
  return objects.make(vkCreateRenderPass, vkDestroyRenderPass,
                      {TYPE(RENDER_PASS_CREATE_INFO), &views, 0, 2, attachments, 1, &subpass});
}

VkPipeline make_pipeline(Objects& objects, const Drawing& drawing, VkRenderPass pass) {
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const auto& [stage, spirv] : drawing.stages)
    stages.push_back({TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), nullptr, 0, stage,
                      objects.module(spirv), "main"});
  const bool has_patches = drawing.stages.contains(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT);
  const VkPipelineVertexInputStateCreateInfo input{TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), nullptr, 0,
      has_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineTessellationStateCreateInfo patches{TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO),
                                                      nullptr, 0, 3};
  const VkViewport whole{0, 0, Drawing::side, Drawing::side, 0, 1};
  const VkPipelineViewportStateCreateInfo viewports{
      TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), nullptr, 0, 1, &whole, 1, &area};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
      .cullMode = VK_CULL_MODE_BACK_BIT,
      .frontFace = VK_FRONT_FACE_CLOCKWISE,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
      .rasterizationSamples = VK_SAMPLE_COUNT_4_BIT,
      .alphaToCoverageEnable = drawing.alpha_to_coverage};
  const VkPipelineColorBlendAttachmentState writes[] = {{.colorWriteMask = 0xF},
                                                        {.colorWriteMask = 0xF}};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
      .attachmentCount = 2,
      .pAttachments = writes};
  const VkGraphicsPipelineCreateInfo info{
      TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
      nullptr,
      0,
      static_cast<uint32_t>(stages.size()),
      stages.data(),
      &input,
      &assembly,
      &patches,
      &viewports,
      &raster,
      &samples,
      nullptr,
      &blend,
      nullptr,
      objects.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                   {TYPE(PIPELINE_LAYOUT_CREATE_INFO)}),
      pass};
  VkPipeline pipeline;
  check(vkCreateGraphicsPipelines(objects.device, nullptr, 1, &info, nullptr, &pipeline));
  return objects.own(pipeline, vkDestroyPipeline);
}

}  // namespace

Drawing::Pixels Gpu::draw(const Drawing& drawing) {
  Objects objects(device_);
  const auto resolved = make_target(objects, VK_SAMPLE_COUNT_1_BIT);
  const VkImageView views[] = {make_target(objects, VK_SAMPLE_COUNT_4_BIT).second, resolved.second};
  VkRenderPass pass = make_pass(objects, drawing.view_mask);
  VkFramebuffer framebuffer =
      objects.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                   {TYPE(FRAMEBUFFER_CREATE_INFO), nullptr, 0, pass, 2, views, Drawing::side,
                    Drawing::side, drawing.view_mask != 0 ? 1 : layers});
  VkPipeline pipeline = make_pipeline(objects, drawing, pass);
  Drawing::Pixels pixels;
  void* mapped = nullptr;
  VkBuffer copy = objects.buffer(sizeof pixels, VK_BUFFER_USAGE_TRANSFER_DST_BIT, &mapped);
  objects.run([&](VkCommandBuffer commands) {
    const VkClearValue zeros[2] = {};
    const VkRenderPassBeginInfo begin{
        TYPE(RENDER_PASS_BEGIN_INFO), nullptr, pass, framebuffer, area, 2, zeros};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, drawing.instances, 0, drawing.first_instance);
    vkCmdEndRenderPass(commands);
    const VkMemoryBarrier drawn{TYPE(MEMORY_BARRIER), nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &drawn, 0, nullptr, 0, nullptr);
    const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layers},
                                .imageExtent = {Drawing::side, Drawing::side, 1}};
    vkCmdCopyImageToBuffer(commands, resolved.first, general, copy, 1, &all);
  });
  std::memcpy(&pixels, mapped, sizeof pixels);
  return pixels;
}

}  // namespace genslc::client
