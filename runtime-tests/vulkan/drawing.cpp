#include <cstring>

#include "runtime-tests/vulkan/gpu.h"

namespace genslc::client {
namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
constexpr uint32_t layers = Drawing::layers;
constexpr VkRect2D area = {{}, {Drawing::side, Drawing::side}};

// The attachments are the colour, the depth, and the colour once it is resolved. The first is bound
// as colour target 1, so that target 0 can supply only alpha.
VkRenderPass make_pass(Objects& objects, const Drawing& drawing) {
  VkAttachmentDescription attachments[3];
  for (VkAttachmentDescription& one : attachments)
    one = {.format = format,
           .samples = drawing.samples,
           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
           .finalLayout = general};
  attachments[1].format = VK_FORMAT_D32_SFLOAT;
  attachments[2].samples = VK_SAMPLE_COUNT_1_BIT;
  const VkAttachmentReference colors[] = {{VK_ATTACHMENT_UNUSED}, {0, general}};
  const VkAttachmentReference depth{1, general};
  const VkAttachmentReference resolves[] = {{VK_ATTACHMENT_UNUSED}, {2, general}};
  const VkSubpassDescription subpass{
      .colorAttachmentCount = 2,
      .pColorAttachments = colors,
      .pResolveAttachments = drawing.samples > 1 ? resolves : nullptr,
      .pDepthStencilAttachment = drawing.tests_depth ? &depth : nullptr};
  const VkRenderPassMultiviewCreateInfo views{TYPE(RENDER_PASS_MULTIVIEW_CREATE_INFO), nullptr, 1,
                                              &drawing.view_mask};
  return objects.make(vkCreateRenderPass, vkDestroyRenderPass,
                      {TYPE(RENDER_PASS_CREATE_INFO), &views, 0, 3, attachments, 1, &subpass});
}

VkPipeline make_pipeline(Objects& objects, const Drawing& drawing, VkPipelineLayout layout,
                         VkRenderPass pass) {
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
      .rasterizationSamples = drawing.samples,
      .alphaToCoverageEnable = drawing.alpha_to_coverage};
  const VkPipelineColorBlendAttachmentState writes[] = {{.colorWriteMask = 0xF},
                                                        {.colorWriteMask = 0xF}};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
      .attachmentCount = 2,
      .pAttachments = writes};
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO),
      .depthTestEnable = drawing.tests_depth,
      .depthCompareOp = VK_COMPARE_OP_LESS};
  const VkPipelineFragmentShadingRateStateCreateInfoKHR rate{
      TYPE(PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR), nullptr, drawing.pixel_size};
  const VkGraphicsPipelineCreateInfo info{
      TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
      drawing.pixel_size.width * drawing.pixel_size.height > 1 ? &rate : nullptr,
      0,
      static_cast<uint32_t>(stages.size()),
      stages.data(),
      &input,
      &assembly,
      &patches,
      &viewports,
      &raster,
      &samples,
      &depth,
      &blend,
      nullptr,
      layout,
      pass};
  VkPipeline pipeline;
  check(vkCreateGraphicsPipelines(objects.device, nullptr, 1, &info, nullptr, &pipeline));
  return objects.own(pipeline, vkDestroyPipeline);
}

void draw_and_capture(VkDevice device, VkCommandBuffer commands, const Drawing& drawing,
                      std::span<const VkBuffer> buffers) {
  const std::vector<VkDeviceSize> offsets(buffers.size());
  if (!buffers.empty()) {
    FUNCTION(vkCmdBindTransformFeedbackBuffersEXT)(commands, 0, buffers.size(), buffers.data(),
                                                   offsets.data(), nullptr);
    FUNCTION(vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, nullptr, nullptr);
  }
  vkCmdDraw(commands, 3, drawing.instances, 0, drawing.first_instance);
  if (!buffers.empty()) FUNCTION(vkCmdEndTransformFeedbackEXT)(commands, 0, 0, nullptr, nullptr);
}

}  // namespace

Drawing::Pixels Gpu::draw(Drawing& drawing) {
  Objects objects(gpu_, device_);
  const BoundResources bound(objects, drawing.resources, {});
  const ImageShape shape{.side = Drawing::side, .layers = layers, .samples = drawing.samples};
  const Image color = objects.image(format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, shape);
  const Image depth =
      objects.image(VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, shape);
  const Image resolved = objects.image(format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                       {.side = Drawing::side, .layers = layers});
  const VkImageView views[] = {color.view, depth.view, resolved.view};
  VkRenderPass pass = make_pass(objects, drawing);
  VkFramebuffer framebuffer =
      objects.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                   {TYPE(FRAMEBUFFER_CREATE_INFO), nullptr, 0, pass, 3, views, Drawing::side,
                    Drawing::side, drawing.view_mask != 0 ? 1 : layers});
  VkPipeline pipeline = make_pipeline(objects, drawing, bound.layout(), pass);
  Drawing::Pixels pixels;
  void* mapped = nullptr;
  VkBuffer copy = objects.buffer(sizeof pixels, VK_BUFFER_USAGE_TRANSFER_DST_BIT, &mapped);
  std::vector<VkBuffer> captures(drawing.captured.size());
  std::vector<void*> captured(captures.size());
  for (size_t i = 0; i < captures.size(); ++i) {
    const auto bytes = std::as_bytes(std::span(drawing.captured[i]));
    captures[i] = objects.buffer(bytes.size(), VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT,
                                 &captured[i]);
    std::memcpy(captured[i], bytes.data(), bytes.size());
  }
  objects.run([&](VkCommandBuffer commands) {
    const VkClearValue cleared[3] = {{}, {.depthStencil = {0.5}}, {}};
    const VkRenderPassBeginInfo begin{
        TYPE(RENDER_PASS_BEGIN_INFO), nullptr, pass, framebuffer, area, 3, cleared};
    bound.upload_images(commands);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    bound.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    draw_and_capture(device_, commands, drawing, captures);
    vkCmdEndRenderPass(commands);
    await_writes(commands);
    const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layers},
                                .imageExtent = {Drawing::side, Drawing::side, 1}};
    vkCmdCopyImageToBuffer(commands, (drawing.samples > 1 ? resolved : color).image, general, copy,
                           1, &all);
  });
  bound.read_back();
  for (size_t i = 0; i < captures.size(); ++i)
    std::memcpy(drawing.captured[i].data(), captured[i],
                std::span(drawing.captured[i]).size_bytes());
  std::memcpy(&pixels, mapped, sizeof pixels);
  return pixels;
}

}  // namespace genslc::client
