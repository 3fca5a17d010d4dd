// VK_KHR_pipeline_executable_properties: each kernel is an executable.

#include "integrations/vulkan/pipelines.h"

using namespace genslc::vulkan;

namespace {

struct Executable {
  size_t stage_index, kernel_index;
  const genslc_stage& stage;
  const genslc_kernel& kernel;
};

std::vector<Executable> executables_of(VkPipeline pipeline) {
  std::vector<Executable> list;
  for (size_t i = 0; i < pipeline->stages.size(); ++i) {
    const genslc_stage& stage = *pipeline->stages[i].description;
    for (size_t k = 0; k < stage.kernel_count; ++k) list.push_back({i, k, stage, stage.kernels[k]});
  }
  return list;
}

}  // namespace

VkResult vkGetPipelineExecutablePropertiesKHR(VkDevice, const VkPipelineInfoKHR* info,
                                              uint32_t* count,
                                              VkPipelineExecutablePropertiesKHR* list) {
  const std::vector<Executable> executables = executables_of(info->pipeline);
  return enumerate(executables.size(), count, list, [&](auto& properties, size_t i) {
    const Executable& one = executables[i];
    const std::string name =
        "SIMD" + std::to_string(one.kernel.simd) + " " + stage_names[one.stage.kind];
    properties.stages = 1U << one.stage.kind;
    properties.subgroupSize = one.kernel.simd;
    copy_text(properties.name, name);
    copy_text(properties.description, name + " kernel");
  });
}

VkResult vkGetPipelineExecutableStatisticsKHR(VkDevice, const VkPipelineExecutableInfoKHR* info,
                                              uint32_t* count,
                                              VkPipelineExecutableStatisticKHR* list) {
  const Executable one = executables_of(info->pipeline).at(info->executableIndex);
  const genslc_statistics& cost = one.kernel.statistics;
  const std::tuple<const char*, const char*, uint64_t> rows[] = {
      {"Instructions", "Before compaction", cost.instructions},
      {"Sends", "Messages, without spills and fills", cost.sends},
      {"Loops", "Those that are not unrolled", cost.loops},
      {"Cycles", "An estimate for one thread, with ten trips round each loop", cost.cycles},
      {"Spills", "Writes to scratch memory", cost.spills},
      {"Fills", "Reads of scratch memory", cost.fills},
      {"Scratch", "Bytes for each thread", one.stage.scratch_bytes},
      {"Code size", "Bytes", one.kernel.code_size}};
  return enumerate(std::size(rows), count, list, [&](auto& statistic, size_t i) {
    const auto [name, description, value] = rows[i];
    copy_text(statistic.name, name);
    copy_text(statistic.description, description);
    statistic.format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
    statistic.value.u64 = value;
  });
}

VkResult vkGetPipelineExecutableInternalRepresentationsKHR(
    VkDevice, const VkPipelineExecutableInfoKHR* info, uint32_t* count,
    VkPipelineExecutableInternalRepresentationKHR* list) {
  const Executable one = executables_of(info->pipeline).at(info->executableIndex);
  const auto write = std::bind_front(genslc_write_assembly, info->pipeline->result.get(),
                                     one.stage_index, one.kernel_index);
  size_t size = 0;
  if (write(nullptr, &size) != GENSLC_OK) return VK_ERROR_OUT_OF_HOST_MEMORY;
  std::string text(size, '\0');
  write(text.data(), &size);
  bool is_cut = false;
  const VkResult result = enumerate(1, count, list, [&](auto& assembly, size_t) {
    copy_text(assembly.name, "Assembly");
    copy_text(assembly.description, "In the syntax of Intel's iga64");
    assembly.isText = VK_TRUE;
    is_cut = assembly.pData != nullptr && assembly.dataSize < size;
    if (!is_cut) assembly.dataSize = size;
    if (assembly.pData == nullptr || assembly.dataSize == 0) return;
    text[assembly.dataSize - 1] = '\0';
    text.copy(static_cast<char*>(assembly.pData), assembly.dataSize);
  });
  return is_cut ? VK_INCOMPLETE : result;
}
