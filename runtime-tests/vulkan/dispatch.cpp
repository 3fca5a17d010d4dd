#include "runtime-tests/vulkan/gpu.h"

namespace genslc::client {
namespace {

VkPipeline make_pipeline(Objects& objects, const Dispatch& dispatch,
                         VkComputePipelineCreateInfo info, std::vector<uint8_t>& saved,
                         PipelineReport& report) {
  VkPipelineCache cache =
      objects.make(vkCreatePipelineCache, vkDestroyPipelineCache,
                   {TYPE(PIPELINE_CACHE_CREATE_INFO), nullptr, 0, saved.size(), saved.data()});
  VkPipelineCreationFeedback feedback{};
  VkPipelineCreationFeedback of_stage{};
  const VkPipelineCreationFeedbackCreateInfo wanted{TYPE(PIPELINE_CREATION_FEEDBACK_CREATE_INFO),
                                                    nullptr, &feedback, 1, &of_stage};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
      TYPE(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO), nullptr,
      dispatch.subgroup_size};
  info.pNext = &wanted;
  info.stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT,
                objects.module(dispatch.spirv),          "main"};
  if (dispatch.subgroup_size != 0) {
    info.stage.pNext = &size;
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  }
  VkPipeline pipeline;
  check(vkCreateComputePipelines(objects.device, cache, 1, &info, nullptr, &pipeline));
  size_t bytes = 0;
  check(vkGetPipelineCacheData(objects.device, cache, &bytes, nullptr));
  saved.resize(bytes);
  check(vkGetPipelineCacheData(objects.device, cache, &bytes, saved.data()));
  report.was_cached =
      (feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT) != 0;
  return objects.own(pipeline, vkDestroyPipeline);
}

void describe(VkDevice device, VkPipeline pipeline, PipelineReport& report) {
  const VkPipelineExecutableInfoKHR first{TYPE(PIPELINE_EXECUTABLE_INFO_KHR), nullptr, pipeline};
  for (const auto& statistic :
       list_of(VkPipelineExecutableStatisticKHR{TYPE(PIPELINE_EXECUTABLE_STATISTIC_KHR)},
               FUNCTION(vkGetPipelineExecutableStatisticsKHR), device, &first))
    report.statistics[statistic.name] = statistic.value.u64;
  const auto representations = FUNCTION(vkGetPipelineExecutableInternalRepresentationsKHR);
  auto text = list_of(VkPipelineExecutableInternalRepresentationKHR{TYPE(
                          PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR)},
                      representations, device, &first)
                  .at(0);
  report.assembly.resize(text.dataSize);
  text.pData = report.assembly.data();
  uint32_t count = 1;
  check(representations(device, &first, &count, &text));
}

}  // namespace

PipelineReport Gpu::run(Dispatch& dispatch, std::vector<uint8_t>* cache) {
  Objects objects(gpu_, device_);
  const BoundResources bound(objects, dispatch.resources, dispatch.push_constants);
  const bool describes = offers(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  VkComputePipelineCreateInfo info{.sType = TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                   .layout = bound.layout()};
  if (describes)
    info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                 VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  if (dispatch.first_workgroup != Dispatch().first_workgroup)
    info.flags |= VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
  std::vector<uint8_t> empty;
  PipelineReport report;
  VkPipeline pipeline = make_pipeline(objects, dispatch, info, cache ? *cache : empty, report);
  if (describes) describe(device_, pipeline, report);
  objects.run([&](VkCommandBuffer commands) {
    const auto &first = dispatch.first_workgroup, &count = dispatch.workgroups;
    bound.upload_images(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bound.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatchBase(commands, first[0], first[1], first[2], count[0], count[1], count[2]);
  });
  bound.read_back();
  return report;
}

}  // namespace genslc::client
