// Compiling pipelines, and caching them.

#include "integrations/vulkan/pipelines.h"

#include <cstring>

#include "integrations/vulkan/launch.h"

using namespace genslc::vulkan;

struct VkShaderModule_T {
  std::vector<uint32_t> words;
};

// The serialised cache is Vulkan's header, followed by the key, size and bytes of each cached
// pipeline. libgenslc validates those bytes when it loads them.
struct VkPipelineCache_T {
  using Key = std::array<uint8_t, sizeof(genslc_cache_key)>;

  std::mutex mutex;
  std::map<Key, std::vector<uint8_t>> entries;
};

namespace {

std::vector<genslc_specialization> specializations_of(const VkSpecializationInfo* info) {
  std::vector<genslc_specialization> values;
  if (info == nullptr) return values;
  for (const auto [id, offset, size] : std::span(info->pMapEntries, info->mapEntryCount)) {
    values.push_back({id, 0});
    std::memcpy(&values.back().bits, static_cast<const char*>(info->pData) + offset,
                std::min(size, sizeof(uint64_t)));
  }
  return values;
}

bool look_up(VkPipelineCache cache, const genslc_cache_key& key, genslc_result** result) {
  if (cache == nullptr) return false;
  const std::scoped_lock lock(cache->mutex);
  const auto found = cache->entries.find(std::to_array(key.bytes));
  return found != cache->entries.end() &&
         genslc_read_cache_entry(&key, found->second.data(), found->second.size(), result) ==
             GENSLC_OK;
}

void remember(VkPipelineCache cache, const genslc_cache_key& key, const genslc_result* result) {
  size_t size = 0;
  if (cache == nullptr || genslc_write_cache_entry(result, nullptr, &size) != GENSLC_OK) return;
  std::vector<uint8_t> entry(size);
  genslc_write_cache_entry(result, entry.data(), &size);
  const std::scoped_lock lock(cache->mutex);
  cache->entries[std::to_array(key.bytes)] = std::move(entry);
}

void give_feedback(const void* chain, bool was_cached) {
  const auto* feedback = find_in_chain<VkPipelineCreationFeedbackCreateInfo>(
      chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
  if (feedback == nullptr) return;
  *feedback->pPipelineCreationFeedback = {VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT};
  if (was_cached)
    feedback->pPipelineCreationFeedback->flags |=
        VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  std::fill_n(feedback->pPipelineStageCreationFeedbacks,
              feedback->pipelineStageCreationFeedbackCount, VkPipelineCreationFeedback{});
}

VkPipelineCacheHeaderVersionOne cache_header(VkDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device->gpu, &properties);
  VkPipelineCacheHeaderVersionOne header{sizeof header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                         properties.vendorID, properties.deviceID};
  std::ranges::copy(properties.pipelineCacheUUID, header.pipelineCacheUUID);
  return header;
}

}  // namespace

VkPipeline genslc::vulkan::compile_pipeline(VkDevice device, VkPipelineCache cache,
                                            const PipelineShaders& shaders,
                                            genslc_state_key state) {
  std::vector<std::vector<genslc_specialization>> specializations;
  std::vector<genslc_source> sources;
  uint32_t size = subgroup_size;
  for (const VkPipelineShaderStageCreateInfo& stage : shaders.stages) {
    const auto& values =
        specializations.emplace_back(specializations_of(stage.pSpecializationInfo));
    if ((stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT) != 0 &&
        shaders.stages.size() == 1)
      size = 0;
    if (const auto* required = find_in_chain<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
            &stage, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO))
      size = required->requiredSubgroupSize;
    const auto kind = static_cast<genslc_stage_kind>(std::countr_zero(unsigned{stage.stage}));
    sources.push_back({sizeof(genslc_source), kind, stage_names[kind], stage.module->words.data(),
                       4 * stage.module->words.size(), stage.pName, values.data(), values.size()});
  }
  state.size = sizeof state;
  state.robust_buffer_access = device->is_robust;
  // In Vulkan the application must pass valid SPIR-V, so the module is not validated.
  const genslc_pipeline_info info{.size = sizeof info,
                                  .sources = sources.data(),
                                  .source_count = sources.size(),
                                  .key = &state,
                                  .bindings = shaders.layout->bindings.data(),
                                  .binding_count = shaders.layout->bindings.size(),
                                  .flags = GENSLC_TRUST_SPIRV,
                                  .subgroup_size = size};

  const genslc_compiler* compiler = device->gpu->compiler.get();
  genslc_cache_key key;
  if (genslc_get_cache_key(compiler, &info, &key) != GENSLC_OK) return nullptr;
  genslc_result* result = nullptr;
  const bool was_cached = look_up(cache, key, &result);
  const genslc_status status = was_cached ? GENSLC_OK : genslc_compile(compiler, &info, &result);
  auto pipeline = std::make_unique<VkPipeline_T>();
  pipeline->result.reset(result);
  if (status != GENSLC_OK) return nullptr;
  if (!was_cached) remember(cache, key, result);
  give_feedback(shaders.chain, was_cached);
  while (const genslc_stage* stage = genslc_get_stage(result, pipeline->stages.size()))
    pipeline->stages.push_back(load_stage(*genslc_get_device(compiler), *stage));
  return pipeline.release();
}

VkResult vkCreateShaderModule(VkDevice, const VkShaderModuleCreateInfo* info,
                              const VkAllocationCallbacks*, VkShaderModule* module) {
  *module = new VkShaderModule_T{copy_of(info->pCode, info->codeSize / 4)};
  return VK_SUCCESS;
}

void vkDestroyShaderModule(VkDevice, VkShaderModule module, const VkAllocationCallbacks*) {
  delete module;
}

VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo* infos,
                                  const VkAllocationCallbacks*, VkPipeline* pipelines) {
  for (uint32_t i = 0; i < count; ++i)
    pipelines[i] = compile_pipeline(
        device, cache, {{&infos[i].stage, 1}, infos[i].layout, &infos[i]},
        {.base_workgroup = (infos[i].flags & VK_PIPELINE_CREATE_DISPATCH_BASE_BIT) != 0});
  return std::count(pipelines, pipelines + count, nullptr) == 0 ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

VkResult vkCreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo* info,
                               const VkAllocationCallbacks*, VkPipelineCache* cache) {
  *cache = new VkPipelineCache_T;
  std::span data(static_cast<const uint8_t*>(info->pInitialData), info->initialDataSize);
  const auto take = [&](void* to, size_t size) {
    if (size > data.size()) return false;
    std::memcpy(to, data.data(), size);
    data = data.subspan(size);
    return true;
  };
  const VkPipelineCacheHeaderVersionOne own = cache_header(device);
  VkPipelineCacheHeaderVersionOne header;
  if (!take(&header, sizeof header) || std::memcmp(&header, &own, sizeof own) != 0)
    return VK_SUCCESS;
  VkPipelineCache_T::Key key;
  for (uint32_t size = 0;
       take(&key, sizeof key) && take(&size, sizeof size) && size <= data.size();) {
    (*cache)->entries[key] = copy_of(data.data(), size);
    data = data.subspan(size);
  }
  return VK_SUCCESS;
}

void vkDestroyPipelineCache(VkDevice, VkPipelineCache cache, const VkAllocationCallbacks*) {
  delete cache;
}

VkResult vkGetPipelineCacheData(VkDevice device, VkPipelineCache cache, size_t* size, void* data) {
  const size_t room = data != nullptr ? *size : SIZE_MAX;
  *size = 0;
  const auto put = [&](const void* from, size_t count) {
    if (data != nullptr) std::memcpy(static_cast<char*>(data) + *size, from, count);
    *size += count;
  };
  const VkPipelineCacheHeaderVersionOne header = cache_header(device);
  if (room < sizeof header) return VK_INCOMPLETE;
  put(&header, sizeof header);
  const std::scoped_lock lock(cache->mutex);
  for (const auto& [key, entry] : cache->entries) {
    const auto length = static_cast<uint32_t>(entry.size());
    if (room - *size < sizeof key + sizeof length + length) return VK_INCOMPLETE;
    put(&key, sizeof key);
    put(&length, sizeof length);
    put(entry.data(), length);
  }
  return VK_SUCCESS;
}

VkResult vkMergePipelineCaches(VkDevice, VkPipelineCache into, uint32_t count,
                               const VkPipelineCache* others) {
  for (VkPipelineCache other : std::span(others, count)) {
    const std::scoped_lock lock(into->mutex, other->mutex);
    into->entries.insert(other->entries.begin(), other->entries.end());
  }
  return VK_SUCCESS;
}
