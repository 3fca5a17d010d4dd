// Draws and dispatches, and what is bound for them.

#include <cstring>

#include "integrations/vulkan/formats.h"
#include "integrations/vulkan/launch.h"
#include "sim/dispatch.h"

using namespace genslc;
using namespace genslc::vulkan;

namespace {

// Real programs compute with undefined values and discard the results, so the simulator must not
// trap on them.
const sim::Options lenient{.trap_undefined = false};

sim::Viewport viewport_of(const VkViewport& v, VkRect2D scissor) {
  return {.scale = {v.width / 2, v.height / 2, v.maxDepth - v.minDepth},
          .offset = {v.x + v.width / 2, v.y + v.height / 2, v.minDepth},
          .min_depth = std::min(v.minDepth, v.maxDepth),
          .max_depth = std::max(v.minDepth, v.maxDepth),
          .scissor = rectangle_of(scissor)};
}

void apply_dynamic_state(const Execution& e, const VkPipeline_T& pipeline, sim::Draw& draw) {
  sim::RasterState& raster = draw.raster;
  for (size_t i = 0; i < raster.viewports.size(); ++i)
    raster.viewports[i] = viewport_of(e.viewports[i], e.scissors[i]);
  raster.bounds = rectangle_of(e.pass.area);
  raster.layered = e.pass.layers > 1 || e.pass.subpass().view_mask != 0;
  raster.line_width = e.line_width;
  raster.pixel_size = e.pixel_size;
  if (e.capture.enabled) draw.stream_output = stream_output_for(e, pipeline);
  if (pipeline.biases_depth) raster.depth_bias = e.depth_bias;
  draw.blend_constant = e.blend_constant;

  const VkImageView_T depth_stencil = e.pass.view(e.pass.subpass().depth_stencil);
  draw.depth.surface = depth_stencil.main;
  if (depth_stencil.main.type == sim::SurfaceType::null) draw.depth.test = draw.depth.write = false;
  if (pipeline.tests_stencil) draw.depth.stencil = depth_stencil.stencil;
  for (unsigned i = 0; sim::StencilFace * face : {&draw.depth.front, &draw.depth.back}) {
    const sim::StencilFace& dynamic = e.stencil[i++];
    face->reference = dynamic.reference;
    face->test_mask = dynamic.test_mask;
    face->write_mask = dynamic.write_mask;
  }
}

sim::VertexElement attribute_element(const Execution& e, const VkPipeline_T& pipeline,
                                     uint32_t location, uint32_t views) {
  const auto found = pipeline.attributes.find(location);
  if (found == pipeline.attributes.end()) return {};
  const VkVertexInputAttributeDescription& attribute = found->second;
  const VkVertexInputBindingDescription& binding = pipeline.vertex_bindings.at(attribute.binding);
  const std::span<const uint8_t> data = e.vertex_buffers[attribute.binding];
  return {.data = data.subspan(std::min<size_t>(attribute.offset, data.size())),
          .stride = binding.stride,
          .format = main_format(attribute.format),
          .instance_step = binding.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE ? views : 0};
}

// For a draw without indices, `firstIndex` holds the first vertex.
void draw(Execution& e, const VkDrawIndexedIndirectCommand& call, bool is_indexed,
          uint32_t number) {
  const VkPipeline_T& pipeline = *e.bound[VK_PIPELINE_BIND_POINT_GRAPHICS].pipeline;
  const uint32_t views = std::max(std::popcount(e.pass.subpass().view_mask), 1);
  sim::Draw state = pipeline.fixed;
  state.first_vertex = call.firstIndex;
  state.vertex_count = call.indexCount;
  state.first_instance = call.firstInstance;
  state.instance_count = call.instanceCount * views;
  if (is_indexed) {
    state.indices = e.indices;
    state.index_bytes = e.index_bytes;
    state.base_vertex = call.vertexOffset;
    if (pipeline.restarts_primitives) state.restart_index = ~0U >> (32 - 8 * e.index_bytes);
  }
  apply_dynamic_state(e, pipeline, state);

  // In Vulkan gl_BaseVertex is the first vertex of a draw without indices too.
  const uint32_t base = is_indexed ? call.vertexOffset : call.firstIndex;
  const auto parameters =
      std::bit_cast<std::array<uint8_t, 16>>(std::array{base, call.firstInstance, number, base});
  const genslc_stage& vertex = *pipeline.stages.front().description;
  for (const auto [kind, location] : std::span(vertex.elements, vertex.element_count)) {
    state.elements.push_back(
        kind == GENSLC_ATTRIBUTE
            ? attribute_element(e, pipeline, location, views)
            : sim::VertexElement{std::span(parameters).subspan(kind == GENSLC_DRAW_ID ? 8 : 0), 0,
                                 sim::Format::rg32_uint});
  }
  const std::array shaders = {&state.vertex, &state.tess_control, &state.tess_evaluation,
                              &state.geometry, &state.fragment};
  for (const CompiledStage& stage : pipeline.stages)
    *shaders[stage.description->kind] = bind_stage(stage, e, VK_PIPELINE_BIND_POINT_GRAPHICS);
  const sim::DrawStatistics drawn = sim::draw(state, lenient);
  e.samples_passed += drawn.samples_passed;
  advance_capture_buffers(e, drawn);
}

void draw(Execution& e, const VkDrawIndirectCommand& call, uint32_t number) {
  draw(e, {call.vertexCount, call.instanceCount, call.firstVertex, 0, call.firstInstance}, false,
       number);
}

void dispatch(Execution& e, std::array<uint32_t, 3> groups, std::array<uint32_t, 3> base = {}) {
  e.base_workgroup = base;
  constexpr VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
  sim::dispatch(bind_stage(e.bound[point].pipeline->stages[0], e, point, groups), groups, lenient);
}

template <class Arguments>
Arguments read_arguments(VkBuffer buffer, VkDeviceSize offset) {
  Arguments arguments;
  std::memcpy(&arguments, buffer->bytes + offset, sizeof arguments);
  return arguments;
}

}  // namespace

void vkCmdBindPipeline(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipeline pipeline) {
  buffer->record([=](Execution& e) {
    e.bound[point].pipeline = pipeline;
    e.run(pipeline->setup);
  });
}

void vkCmdPushConstants(VkCommandBuffer buffer, VkPipelineLayout, VkShaderStageFlags,
                        uint32_t offset, uint32_t size, const void* values) {
  buffer->record([=, bytes = copy_of(static_cast<const uint8_t*>(values), size)](Execution& e) {
    std::ranges::copy(bytes, &e.push_constants[offset]);
  });
}

void vkCmdBindVertexBuffers(VkCommandBuffer buffer, uint32_t first, uint32_t count,
                            const VkBuffer* sources, const VkDeviceSize* offsets) {
  for (uint32_t i = 0; i < count; ++i) {
    buffer->record([=, data = sources[i]->part(offsets[i])](Execution& e) {
      e.vertex_buffers[first + i] = data;
    });
  }
}

void vkCmdBindIndexBuffer(VkCommandBuffer buffer, VkBuffer source, VkDeviceSize offset,
                          VkIndexType type) {
  buffer->record([=](Execution& e) {
    e.indices = source->part(offset);
    e.index_bytes = type == VK_INDEX_TYPE_UINT8_EXT ? 1 : type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
  });
}

void vkCmdDraw(VkCommandBuffer buffer, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
               uint32_t first_instance) {
  buffer->record(
      [=](Execution& e) { draw(e, {vertices, instances, first_vertex, first_instance}, 0); });
}

void vkCmdDrawIndexed(VkCommandBuffer buffer, uint32_t indices, uint32_t instances,
                      uint32_t first_index, int32_t base_vertex, uint32_t first_instance) {
  buffer->record([=](Execution& e) {
    draw(e, {indices, instances, first_index, base_vertex, first_instance}, true, 0);
  });
}

void vkCmdDrawIndirect(VkCommandBuffer buffer, VkBuffer source, VkDeviceSize offset, uint32_t count,
                       uint32_t stride) {
  buffer->record([=](Execution& e) {
    for (uint32_t i = 0; i < count; ++i)
      draw(e, read_arguments<VkDrawIndirectCommand>(source, offset + VkDeviceSize{i} * stride), i);
  });
}

void vkCmdDrawIndexedIndirect(VkCommandBuffer buffer, VkBuffer source, VkDeviceSize offset,
                              uint32_t count, uint32_t stride) {
  buffer->record([=](Execution& e) {
    for (uint32_t i = 0; i < count; ++i)
      draw(e,
           read_arguments<VkDrawIndexedIndirectCommand>(source, offset + VkDeviceSize{i} * stride),
           true, i);
  });
}

void vkCmdDispatch(VkCommandBuffer buffer, uint32_t x, uint32_t y, uint32_t z) {
  buffer->record([=](Execution& e) { dispatch(e, {x, y, z}); });
}

void vkCmdDispatchBase(VkCommandBuffer buffer, uint32_t base_x, uint32_t base_y, uint32_t base_z,
                       uint32_t x, uint32_t y, uint32_t z) {
  buffer->record([=](Execution& e) { dispatch(e, {x, y, z}, {base_x, base_y, base_z}); });
}

void vkCmdDispatchIndirect(VkCommandBuffer buffer, VkBuffer source, VkDeviceSize offset) {
  buffer->record(
      [=](Execution& e) { dispatch(e, read_arguments<std::array<uint32_t, 3>>(source, offset)); });
}
