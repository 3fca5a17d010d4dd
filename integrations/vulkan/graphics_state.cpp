// The fixed-function state of a graphics pipeline, and the commands that set its dynamic parts.

#include "integrations/vulkan/execution.h"
#include "integrations/vulkan/pipelines.h"

using namespace genslc;
using namespace genslc::vulkan;

namespace {

sim::Topology topology_of(VkPrimitiveTopology topology) {
  using enum sim::Topology;
  return std::array{points,
                    lines,
                    line_strip,
                    triangles,
                    triangle_strip,
                    triangle_fan,
                    lines_adjacency,
                    line_strip_adjacency,
                    triangles_adjacency,
                    triangle_strip_adjacency,
                    patches}
      .at(topology);
}

sim::BlendState::Equation equation_of(VkBlendFactor source, VkBlendFactor destination,
                                      VkBlendOp op) {
  using enum sim::BlendFactor;
  constexpr std::array factors = {zero,
                                  one,
                                  source_color,
                                  inverse_source_color,
                                  destination_color,
                                  inverse_destination_color,
                                  source_alpha,
                                  inverse_source_alpha,
                                  destination_alpha,
                                  inverse_destination_alpha,
                                  constant_color,
                                  inverse_constant_color,
                                  constant_alpha,
                                  inverse_constant_alpha,
                                  source_alpha_saturate,
                                  second_color,
                                  inverse_second_color,
                                  second_alpha,
                                  inverse_second_alpha};
  // The hardware applies the blend factors to MIN and MAX too, but Vulkan does not.
  if (op >= VK_BLEND_OP_MIN) source = destination = VK_BLEND_FACTOR_ONE;
  return {factors.at(source), factors.at(destination), static_cast<sim::BlendOp>(op)};
}

sim::StencilFace face_of(const VkStencilOpState& state) {
  using enum sim::StencilOp;
  constexpr std::array ops = {keep,   zero,      replace,  increment_clamped, decrement_clamped,
                              invert, increment, decrement};
  return {static_cast<sim::Compare>(state.compareOp), ops.at(state.failOp),
          ops.at(state.depthFailOp), ops.at(state.passOp)};
}

bool is_dynamic(const VkGraphicsPipelineCreateInfo& info, VkDynamicState which) {
  const VkPipelineDynamicStateCreateInfo* dynamic = info.pDynamicState;
  return dynamic != nullptr &&
         std::ranges::count(std::span(dynamic->pDynamicStates, dynamic->dynamicStateCount),
                            which) != 0;
}

VkExtent2D fixed_pixel_size(const VkGraphicsPipelineCreateInfo& info) {
  const auto* rate = find_in_chain<VkPipelineFragmentShadingRateStateCreateInfoKHR>(
      &info, VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR);
  return rate != nullptr ? rate->fragmentSize : VkExtent2D{1, 1};
}

class StateReader {
 public:
  StateReader(const VkGraphicsPipelineCreateInfo& info, VkPipeline_T& pipeline)
      : info_(info), pipeline_(pipeline), draw_(pipeline.fixed), setup_(&pipeline.setup) {}

  // Vulkan allows an invalid pointer for any state that the pipeline does not use, so such state
  // must not be read.
  void run() {
    read_vertex_input();
    read_rasterisation();
    if (draw_.raster.discard) return;
    read_viewports();
    const VkRenderPass_T::Subpass& subpass = info_.renderPass->subpasses[info_.subpass];
    const auto is_used = [](uint32_t attachment) { return attachment != VK_ATTACHMENT_UNUSED; };
    if (is_used(subpass.depth_stencil)) read_depth_and_stencil();
    if (std::ranges::any_of(subpass.colors, is_used)) read_blending();
  }

 private:
  bool is_static(VkDynamicState which) const { return !is_dynamic(info_, which); }

  void read_vertex_input() {
    const VkPipelineVertexInputStateCreateInfo& input = *info_.pVertexInputState;
    for (const auto& binding :
         std::span(input.pVertexBindingDescriptions, input.vertexBindingDescriptionCount))
      pipeline_.vertex_bindings[binding.binding] = binding;
    for (const auto& attribute :
         std::span(input.pVertexAttributeDescriptions, input.vertexAttributeDescriptionCount))
      pipeline_.attributes[attribute.location] = attribute;
    draw_.topology = topology_of(info_.pInputAssemblyState->topology);
    pipeline_.restarts_primitives = info_.pInputAssemblyState->primitiveRestartEnable;
    if (draw_.topology == sim::Topology::patches)
      draw_.patch_vertices = info_.pTessellationState->patchControlPoints;
  }

  void read_rasterisation() {
    const VkPipelineRasterizationStateCreateInfo& state = *info_.pRasterizationState;
    const auto* provoking = find_in_chain<VkPipelineRasterizationProvokingVertexStateCreateInfoEXT>(
        &state, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT);
    sim::RasterState& raster = draw_.raster;
    raster.discard = state.rasterizerDiscardEnable;
    const auto* clip = find_in_chain<VkPipelineRasterizationDepthClipStateCreateInfoEXT>(
        &state, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT);
    raster.clip_near = raster.clip_far =
        clip != nullptr ? clip->depthClipEnable : !state.depthClampEnable;
    raster.depth_from_zero = true;
    raster.front = state.frontFace == VK_FRONT_FACE_CLOCKWISE ? sim::Winding::clockwise
                                                              : sim::Winding::counter_clockwise;
    raster.cull_front = (state.cullMode & VK_CULL_MODE_FRONT_BIT) != 0;
    raster.cull_back = (state.cullMode & VK_CULL_MODE_BACK_BIT) != 0;
    raster.first_vertex_provokes =
        provoking == nullptr ||
        provoking->provokingVertexMode == VK_PROVOKING_VERTEX_MODE_FIRST_VERTEX_EXT;
    raster.front_fill = raster.back_fill = static_cast<sim::Fill>(state.polygonMode);
    const VkExtent2D pixel_size = fixed_pixel_size(info_);
    if (is_static(VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR))
      vkCmdSetFragmentShadingRateKHR(setup_, &pixel_size, nullptr);
    pipeline_.biases_depth = state.depthBiasEnable;
    if (is_static(VK_DYNAMIC_STATE_LINE_WIDTH)) vkCmdSetLineWidth(setup_, state.lineWidth);
    if (is_static(VK_DYNAMIC_STATE_DEPTH_BIAS))
      vkCmdSetDepthBias(setup_, state.depthBiasConstantFactor, state.depthBiasClamp,
                        state.depthBiasSlopeFactor);
    if (raster.discard) return;
    const VkPipelineMultisampleStateCreateInfo& samples = *info_.pMultisampleState;
    raster.samples = samples.rasterizationSamples;
    if (samples.pSampleMask != nullptr) raster.sample_mask = *samples.pSampleMask;
    raster.alpha_to_coverage = samples.alphaToCoverageEnable;
  }

  void read_viewports() {
    const VkPipelineViewportStateCreateInfo& state = *info_.pViewportState;
    draw_.raster.viewports.resize(state.viewportCount);
    if (is_static(VK_DYNAMIC_STATE_VIEWPORT))
      vkCmdSetViewport(setup_, 0, state.viewportCount, state.pViewports);
    if (is_static(VK_DYNAMIC_STATE_SCISSOR))
      vkCmdSetScissor(setup_, 0, state.scissorCount, state.pScissors);
  }

  void read_depth_and_stencil() {
    const VkPipelineDepthStencilStateCreateInfo& state = *info_.pDepthStencilState;
    draw_.depth = {.test = state.depthTestEnable != VK_FALSE,
                   .write = state.depthTestEnable && state.depthWriteEnable,
                   .compare = static_cast<sim::Compare>(state.depthCompareOp),
                   .front = face_of(state.front),
                   .back = face_of(state.back)};
    pipeline_.tests_stencil = state.stencilTestEnable;
    for (const auto& [face, given] : {std::pair(VK_STENCIL_FACE_FRONT_BIT, state.front),
                                      std::pair(VK_STENCIL_FACE_BACK_BIT, state.back)}) {
      if (is_static(VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK))
        vkCmdSetStencilCompareMask(setup_, face, given.compareMask);
      if (is_static(VK_DYNAMIC_STATE_STENCIL_WRITE_MASK))
        vkCmdSetStencilWriteMask(setup_, face, given.writeMask);
      if (is_static(VK_DYNAMIC_STATE_STENCIL_REFERENCE))
        vkCmdSetStencilReference(setup_, face, given.reference);
    }
  }

  void read_blending() {
    const VkPipelineColorBlendStateCreateInfo& state = *info_.pColorBlendState;
    for (uint32_t i = 0; i < state.attachmentCount; ++i) {
      const VkPipelineColorBlendAttachmentState& a = state.pAttachments[i];
      draw_.blend.at(i).write_mask = a.colorWriteMask;
      if (!a.blendEnable) continue;
      draw_.blend[i].enabled = true;
      draw_.blend[i].color =
          equation_of(a.srcColorBlendFactor, a.dstColorBlendFactor, a.colorBlendOp);
      draw_.blend[i].alpha =
          equation_of(a.srcAlphaBlendFactor, a.dstAlphaBlendFactor, a.alphaBlendOp);
    }
    if (is_static(VK_DYNAMIC_STATE_BLEND_CONSTANTS))
      vkCmdSetBlendConstants(setup_, state.blendConstants);
  }

  const VkGraphicsPipelineCreateInfo& info_;
  VkPipeline_T& pipeline_;
  sim::Draw& draw_;
  VkCommandBuffer setup_;
};

genslc_state_key key_of(const VkGraphicsPipelineCreateInfo& info) {
  const VkRenderPass_T::Subpass& subpass = info.renderPass->subpasses[info.subpass];
  genslc_state_key key{.view_mask = subpass.view_mask,
                       .color_targets = static_cast<uint8_t>(subpass.colors.size())};
  if (info.pInputAssemblyState->topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
    key.patch_vertices = info.pTessellationState->patchControlPoints;
  if (info.pRasterizationState->rasterizerDiscardEnable) return key;
  const VkPipelineMultisampleStateCreateInfo& samples = *info.pMultisampleState;
  key.sample_shading =
      samples.sampleShadingEnable &&
      samples.minSampleShading * static_cast<float>(samples.rasterizationSamples) > 1;
  key.alpha_to_coverage = samples.alphaToCoverageEnable;
  const auto [width, height] = fixed_pixel_size(info);
  key.shading_rate =
      width * height > 1 || is_dynamic(info, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR);
  return key;
}

// With the tessellation domain's origin at the lower left, clockwise and counter-clockwise are
// swapped.
void set_domain_origin(const VkGraphicsPipelineCreateInfo& info, gen::TessEvaluationState& state) {
  using enum gen::TessellatorOutput;
  const auto* origin = find_in_chain<VkPipelineTessellationDomainOriginStateCreateInfo>(
      info.pTessellationState,
      VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO);
  if (origin != nullptr && origin->domainOrigin == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT &&
      state.output >= clockwise)
    state.output = state.output == clockwise ? counter_clockwise : clockwise;
}

void set_stencil(VkCommandBuffer buffer, VkStencilFaceFlags faces,
                 uint8_t sim::StencilFace::* field, uint32_t value) {
  buffer->record([=](Execution& e) {
    for (unsigned face = 0; face < 2; ++face) {
      if ((faces >> face & 1) != 0) e.stencil[face].*field = value;
    }
  });
}

}  // namespace

VkResult vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo* infos,
                                   const VkAllocationCallbacks*, VkPipeline* pipelines) {
  for (uint32_t i = 0; i < count; ++i) {
    const VkGraphicsPipelineCreateInfo& info = infos[i];
    pipelines[i] = compile_pipeline(
        device, cache, {{info.pStages, info.stageCount}, info.layout, &info}, key_of(info));
    if (pipelines[i] == nullptr) continue;
    StateReader(info, *pipelines[i]).run();
    for (CompiledStage& stage : pipelines[i]->stages) {
      if (stage.description->tess_evaluation)
        set_domain_origin(info, stage.shader.state.tess_evaluation);
    }
  }
  return std::count(pipelines, pipelines + count, nullptr) == 0 ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

void vkCmdSetViewport(VkCommandBuffer buffer, uint32_t first, uint32_t count,
                      const VkViewport* list) {
  buffer->record([=, all = copy_of(list, count)](Execution& e) {
    std::ranges::copy(all, &e.viewports[first]);
  });
}

void vkCmdSetScissor(VkCommandBuffer buffer, uint32_t first, uint32_t count, const VkRect2D* list) {
  buffer->record([=, all = copy_of(list, count)](Execution& e) {
    std::ranges::copy(all, &e.scissors[first]);
  });
}

void vkCmdSetLineWidth(VkCommandBuffer buffer, float width) {
  buffer->record([=](Execution& e) { e.line_width = width; });
}

void vkCmdSetDepthBias(VkCommandBuffer buffer, float constant, float clamp, float slope) {
  buffer->record([=](Execution& e) {
    e.depth_bias = {.constant = constant, .slope = slope, .clamp = clamp, .fills = 7};
  });
}

// Only the pipeline has a rate, so there is nothing to combine it with. The hardware has no pixel
// that is four times as long as it is wide.
void vkCmdSetFragmentShadingRateKHR(VkCommandBuffer buffer, const VkExtent2D* size,
                                    const VkFragmentShadingRateCombinerOpKHR*) {
  buffer->record([given = *size](Execution& e) {
    e.pixel_size = {uint8_t(std::min(given.width, 2 * given.height)),
                    uint8_t(std::min(given.height, 2 * given.width))};
  });
}

void vkCmdSetBlendConstants(VkCommandBuffer buffer, const float c[4]) {
  buffer->record(
      [color = sim::Color{c[0], c[1], c[2], c[3]}](Execution& e) { e.blend_constant = color; });
}

void vkCmdSetStencilCompareMask(VkCommandBuffer buffer, VkStencilFaceFlags faces, uint32_t mask) {
  set_stencil(buffer, faces, &sim::StencilFace::test_mask, mask);
}

void vkCmdSetStencilWriteMask(VkCommandBuffer buffer, VkStencilFaceFlags faces, uint32_t mask) {
  set_stencil(buffer, faces, &sim::StencilFace::write_mask, mask);
}

void vkCmdSetStencilReference(VkCommandBuffer buffer, VkStencilFaceFlags faces, uint32_t value) {
  set_stencil(buffer, faces, &sim::StencilFace::reference, value);
}
