#include "runtime-tests/vulkan/gpu.h"

#include <algorithm>
#include <cstring>

#include "runtime-tests/vulkan/objects.h"

namespace genslc::client {

Gpu::Gpu(std::string_view name) {
  const VkApplicationInfo application{.sType = TYPE(APPLICATION_INFO),
                                      .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo instance{.sType = TYPE(INSTANCE_CREATE_INFO),
                                      .pApplicationInfo = &application};
  check(vkCreateInstance(&instance, nullptr, &instance_));
  const auto gpus = list_of(VkPhysicalDevice{}, vkEnumeratePhysicalDevices, instance_);
  const auto gpu = std::ranges::find_if(gpus, [&](VkPhysicalDevice one) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(one, &properties);
    return std::string_view(properties.deviceName).find(name) != std::string_view::npos;
  });
  if (gpu == gpus.end())
    throw std::runtime_error("no Vulkan device is called " + std::string(name));

  std::vector<const char*> extensions = {
      VK_KHR_8BIT_STORAGE_EXTENSION_NAME, VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME,
      VK_EXT_SCALAR_BLOCK_LAYOUT_EXTENSION_NAME, VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME};
  for (const auto& offered :
       list_of(VkExtensionProperties{}, vkEnumerateDeviceExtensionProperties, *gpu, nullptr))
    describes_executables_ |=
        offered.extensionName ==
        std::string_view(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  if (describes_executables_)
    extensions.push_back(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);

  // Enables each of these features that the device has, including robust buffer access.
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
      TYPE(PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)};
  VkPhysicalDeviceScalarBlockLayoutFeatures scalar{
      TYPE(PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES),
      describes_executables_ ? &executables : nullptr};
  VkPhysicalDevice8BitStorageFeatures bytes{TYPE(PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES), &scalar};
  VkPhysicalDevice16BitStorageFeatures words{TYPE(PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES), &bytes};
  VkPhysicalDeviceShaderFloat16Int8Features small{
      TYPE(PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES), &words};
  VkPhysicalDeviceMultiviewFeatures views{TYPE(PHYSICAL_DEVICE_MULTIVIEW_FEATURES), &small};
  VkPhysicalDeviceFeatures2 features{TYPE(PHYSICAL_DEVICE_FEATURES_2), &views};
  vkGetPhysicalDeviceFeatures2(*gpu, &features);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo device{.sType = TYPE(DEVICE_CREATE_INFO),
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateDevice(*gpu, &device, nullptr, &device_));
}

Gpu::~Gpu() {
  vkDestroyDevice(device_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

// The objects of one dispatch.
struct Gpu::Run : Objects {
  Run(VkDevice owner, Dispatch& work) : Objects(owner), dispatch(work) {}

  void make_layout() {
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings(
        dispatch.buffers.rbegin()->first.first + 1);
    for (const auto& [place, buffer] : dispatch.buffers)
      bindings[place.first].push_back({place.second, buffer.type, 1, VK_SHADER_STAGE_COMPUTE_BIT});
    for (const auto& set : bindings) {
      set_layouts.push_back(make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                 {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), nullptr, 0,
                                  static_cast<uint32_t>(set.size()), set.data()}));
    }
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                    static_cast<uint32_t>(dispatch.push_constants.size())};
    layout = make(
        vkCreatePipelineLayout, vkDestroyPipelineLayout,
        {TYPE(PIPELINE_LAYOUT_CREATE_INFO), nullptr, 0, static_cast<uint32_t>(set_layouts.size()),
         set_layouts.data(), range.size != 0 ? 1U : 0, &range});
  }

  bool make_pipeline(std::vector<uint8_t>& saved, VkPipelineCreateFlags flags) {
    VkPipelineCache cache =
        make(vkCreatePipelineCache, vkDestroyPipelineCache,
             {TYPE(PIPELINE_CACHE_CREATE_INFO), nullptr, 0, saved.size(), saved.data()});
    VkPipelineCreationFeedback feedback{};
    VkPipelineCreationFeedback of_stage{};
    const VkPipelineCreationFeedbackCreateInfo wanted{TYPE(PIPELINE_CREATION_FEEDBACK_CREATE_INFO),
                                                      nullptr, &feedback, 1, &of_stage};
    const VkComputePipelineCreateInfo info{
        TYPE(COMPUTE_PIPELINE_CREATE_INFO),
        &wanted,
        flags,
        {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT,
         module(dispatch.spirv), "main"},
        layout};
    check(vkCreateComputePipelines(device, cache, 1, &info, nullptr, &pipeline));
    own(pipeline, vkDestroyPipeline);
    size_t size = 0;
    check(vkGetPipelineCacheData(device, cache, &size, nullptr));
    saved.resize(size);
    check(vkGetPipelineCacheData(device, cache, &size, saved.data()));
    return (feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT) != 0;
  }

  void describe(PipelineReport& report) const {
#define FUNCTION(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))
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

  void bind_buffers() {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 64},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 64}};
    const auto count = static_cast<uint32_t>(set_layouts.size());
    const VkDescriptorSetAllocateInfo wanted{
        TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), nullptr,
        make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
             {TYPE(DESCRIPTOR_POOL_CREATE_INFO), nullptr, 0, count, 2, sizes}),
        count, set_layouts.data()};
    sets.resize(count);
    check(vkAllocateDescriptorSets(device, &wanted, sets.data()));
    for (const auto& [place, given] : dispatch.buffers) {
      constexpr VkBufferUsageFlags usage =
          VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
      VkBuffer made = buffer(given.bytes.size(), usage, &mapped[place]);
      std::memcpy(mapped[place], given.bytes.data(), given.bytes.size());
      const VkDescriptorBufferInfo whole{made, 0, VK_WHOLE_SIZE};
      const VkWriteDescriptorSet write{TYPE(WRITE_DESCRIPTOR_SET),
                                       nullptr,
                                       sets[place.first],
                                       place.second,
                                       0,
                                       1,
                                       given.type,
                                       nullptr,
                                       &whole};
      vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    }
  }

  void execute() {
    run([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, sets.size(),
                              sets.data(), 0, nullptr);
      if (const auto& bytes = dispatch.push_constants; !bytes.empty())
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, bytes.size(),
                           bytes.data());
      vkCmdDispatch(commands, dispatch.workgroups[0], dispatch.workgroups[1],
                    dispatch.workgroups[2]);
    });
    for (auto& [place, given] : dispatch.buffers)
      std::memcpy(given.bytes.data(), mapped[place], given.bytes.size());
  }

  Dispatch& dispatch;
  std::vector<VkDescriptorSetLayout> set_layouts;
  std::vector<VkDescriptorSet> sets;
  std::map<std::pair<uint32_t, uint32_t>, void*> mapped;
  VkPipelineLayout layout = nullptr;
  VkPipeline pipeline = nullptr;
};

PipelineReport Gpu::run(Dispatch& dispatch, std::vector<uint8_t>* cache) {
  constexpr VkPipelineCreateFlags captures =
      VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
      VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  Run one(device_, dispatch);
  std::vector<uint8_t> empty;
  one.make_layout();
  PipelineReport report{
      one.make_pipeline(cache ? *cache : empty, describes_executables_ ? captures : 0)};
  if (describes_executables_) one.describe(report);
  one.bind_buffers();
  one.execute();
  return report;
}

}  // namespace genslc::client
