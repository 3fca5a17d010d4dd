// VK_EXT_transform_feedback, without its queries and its draws by byte count.

#include <cstring>

#include "integrations/vulkan/execution.h"

using namespace genslc;
using namespace genslc::vulkan;

namespace {

// Calls action(buffer's offset, bytes of its counter) for each counter that is given.
void for_each_counter(VkCommandBuffer buffer, uint32_t first, uint32_t count,
                      const VkBuffer* counters, const VkDeviceSize* offsets,
                      void (*action)(uint32_t&, uint8_t*)) {
  for (uint32_t i = 0; counters != nullptr && i < count; ++i) {
    if (counters[i] == nullptr) continue;
    buffer->record([=, counter = counters[i]->part(offsets != nullptr ? offsets[i] : 0).data()](
                       Execution& e) { action(e.capture.buffers.at(first + i).offset, counter); });
  }
}

}  // namespace

sim::StreamOutput genslc::vulkan::stream_output_for(const Execution& execution,
                                                    const VkPipeline_T& pipeline) {
  sim::StreamOutput output = execution.capture;
  const size_t last =
      pipeline.stages.size() - (pipeline.stages.back().description->fragment != nullptr ? 2 : 1);
  const genslc_stage& stage = *pipeline.stages[last].description;
  for (const genslc_capture& c : std::span(stage.captures, stage.capture_count))
    output.capture_at(c.stream, c.buffer, c.offset, c.slot, c.first_component, c.components);
  for (size_t i = 0; i < output.buffers.size(); ++i)
    output.buffers[i].stride = stage.capture_strides[i];
  return output;
}

void genslc::vulkan::advance_capture_buffers(Execution& execution,
                                             const sim::DrawStatistics& drawn) {
  for (size_t i = 0; i < drawn.captured_bytes.size(); ++i)
    execution.capture.buffers[i].offset += drawn.captured_bytes[i];
}

void vkCmdBindTransformFeedbackBuffersEXT(VkCommandBuffer buffer, uint32_t first, uint32_t count,
                                          const VkBuffer* targets, const VkDeviceSize* offsets,
                                          const VkDeviceSize* sizes) {
  for (uint32_t i = 0; i < count; ++i) {
    buffer->record(
        [=, bytes = targets[i]->part(offsets[i], sizes != nullptr ? sizes[i] : VK_WHOLE_SIZE)](
            Execution& e) { e.capture.buffers.at(first + i).bytes = bytes; });
  }
}

void vkCmdBeginTransformFeedbackEXT(VkCommandBuffer buffer, uint32_t first, uint32_t count,
                                    const VkBuffer* counters, const VkDeviceSize* offsets) {
  buffer->record([](Execution& e) {
    e.capture.enabled = true;
    for (sim::StreamOutput::Buffer& target : e.capture.buffers) target.offset = 0;
  });
  for_each_counter(buffer, first, count, counters, offsets, [](uint32_t& offset, uint8_t* counter) {
    std::memcpy(&offset, counter, sizeof offset);
  });
}

void vkCmdEndTransformFeedbackEXT(VkCommandBuffer buffer, uint32_t first, uint32_t count,
                                  const VkBuffer* counters, const VkDeviceSize* offsets) {
  buffer->record([](Execution& e) { e.capture.enabled = false; });
  for_each_counter(buffer, first, count, counters, offsets, [](uint32_t& offset, uint8_t* counter) {
    std::memcpy(counter, &offset, sizeof offset);
  });
}

void vkCmdBeginQueryIndexedEXT(VkCommandBuffer buffer, VkQueryPool pool, uint32_t query,
                               VkQueryControlFlags flags, uint32_t) {
  vkCmdBeginQuery(buffer, pool, query, flags);
}

void vkCmdEndQueryIndexedEXT(VkCommandBuffer buffer, VkQueryPool pool, uint32_t query, uint32_t) {
  vkCmdEndQuery(buffer, pool, query);
}
