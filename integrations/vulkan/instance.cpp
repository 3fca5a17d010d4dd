// The Vulkan instance, and the properties and limits of its one physical device.

#include <cstdio>
#include <cstring>

#include "integrations/vulkan/features.h"

using namespace genslc::vulkan;

namespace {

constexpr uint32_t api_version = VK_MAKE_API_VERSION(0, 1, 1, VK_HEADER_VERSION);
constexpr uint32_t intel = 0x8086;
constexpr uint32_t most_heap_descriptors = 1'000'000;

constexpr VkExtensionProperties instance_extensions[] = {
    EXTENSION(KHR_SURFACE),
    EXTENSION(KHR_XCB_SURFACE),
    EXTENSION(KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2),
};

void log_message(void*, const genslc_message* message) {
  if (message->is_error)
    std::fprintf(stderr, "genslc: %s: %s\n", message->source_name, message->text);
}

VkPhysicalDeviceLimits limits_of(const genslc_device& device) {
  constexpr uint32_t side = 16384;
  const uint32_t components = 4 * device.max_varying_locations;
  const uint32_t invocations = device.max_workgroup_invocations;
  VkPhysicalDeviceLimits l{};
  l.maxImageDimension1D = l.maxImageDimension2D = l.maxImageDimensionCube = side;
  l.maxFramebufferWidth = l.maxFramebufferHeight = side;
  l.maxViewportDimensions[0] = l.maxViewportDimensions[1] = side;
  l.viewportBoundsRange[0] = -2.0F * side;
  l.viewportBoundsRange[1] = 2.0F * side - 1;
  l.maxImageDimension3D = l.maxImageArrayLayers = l.maxFramebufferLayers = 2048;
  l.maxTexelBufferElements = l.maxStorageBufferRange = 1U << 27;
  l.maxUniformBufferRange = 1U << 16;
  l.maxPushConstantsSize = max_push_bytes;
  l.maxMemoryAllocationCount = l.maxSamplerAllocationCount = 1U << 20;
  l.bufferImageGranularity = l.optimalBufferCopyOffsetAlignment = 1;
  l.optimalBufferCopyRowPitchAlignment = l.nonCoherentAtomSize = 1;
  l.minMemoryMapAlignment = 64;
  l.minTexelBufferOffsetAlignment = l.minStorageBufferOffsetAlignment = 16;
  l.minUniformBufferOffsetAlignment = 64;

  // A storage image may take two binding table entries, and the compiler adds a few of its own.
  l.maxBoundDescriptorSets = max_sets;
  l.maxPerStageDescriptorSamplers = l.maxPerStageDescriptorSampledImages = 64;
  l.maxPerStageDescriptorUniformBuffers = l.maxPerStageDescriptorStorageBuffers = 48;
  l.maxPerStageDescriptorStorageImages = 16;
  l.maxPerStageDescriptorInputAttachments = l.maxDescriptorSetInputAttachments = 8;
  l.maxPerStageResources = device.max_surfaces - 24;
  l.maxDescriptorSetSamplers = l.maxDescriptorSetSampledImages = 384;
  l.maxDescriptorSetUniformBuffers = l.maxDescriptorSetStorageBuffers = 288;
  l.maxDescriptorSetUniformBuffersDynamic = l.maxDescriptorSetStorageBuffersDynamic = 16;
  l.maxDescriptorSetStorageImages = 96;
  if (device.has_bindless_heap) {
    for (uint32_t* limit :
         {&l.maxPerStageResources, &l.maxPerStageDescriptorSamplers, &l.maxDescriptorSetSamplers,
          &l.maxPerStageDescriptorSampledImages, &l.maxDescriptorSetSampledImages,
          &l.maxPerStageDescriptorStorageBuffers, &l.maxDescriptorSetStorageBuffers})
      *limit = most_heap_descriptors;
  }

  // Two vertex elements are reserved for draw parameters.
  l.maxVertexInputAttributes = device.max_vertex_attributes - 2;
  l.maxVertexInputBindings = max_vertex_buffers;
  l.maxVertexInputAttributeOffset = 2047;
  l.maxVertexInputBindingStride = 2048;
  l.maxVertexOutputComponents = l.maxFragmentInputComponents = components;
  l.maxTessellationControlPerVertexInputComponents = components;
  l.maxTessellationControlPerVertexOutputComponents = components;
  l.maxTessellationControlPerPatchOutputComponents = components;
  l.maxTessellationEvaluationInputComponents = components;
  l.maxTessellationEvaluationOutputComponents = components;
  l.maxGeometryInputComponents = l.maxGeometryOutputComponents = components;
  l.maxTessellationGenerationLevel = 64;
  l.maxTessellationPatchSize = l.maxGeometryShaderInvocations = 32;
  l.maxTessellationControlTotalOutputComponents = 2048;
  l.maxGeometryOutputVertices = 256;
  l.maxGeometryTotalOutputComponents = 1024;
  l.maxFragmentOutputAttachments = l.maxColorAttachments = 8;
  l.maxFragmentDualSrcAttachments = l.maxSampleMaskWords = 1;
  l.maxFragmentCombinedOutputResources = 72;

  l.maxComputeSharedMemorySize = device.max_shared_bytes;
  l.maxComputeWorkGroupInvocations = invocations;
  std::ranges::fill(l.maxComputeWorkGroupSize, invocations);
  std::ranges::fill(l.maxComputeWorkGroupCount, 65535);

  l.subPixelPrecisionBits = l.subTexelPrecisionBits = l.mipmapPrecisionBits = 8;
  l.maxDrawIndexedIndexValue = l.maxDrawIndirectCount = UINT32_MAX;
  l.maxSamplerLodBias = 16;
  l.maxSamplerAnisotropy = 1;
  l.maxViewports = max_viewports;
  l.minTexelOffset = l.minTexelGatherOffset = -8;
  l.maxTexelOffset = l.maxTexelGatherOffset = 7;
  l.minInterpolationOffset = -0.5;
  l.maxInterpolationOffset = 0.4375;
  l.subPixelInterpolationOffsetBits = 4;
  l.framebufferColorSampleCounts = l.framebufferDepthSampleCounts = sample_counts;
  l.framebufferStencilSampleCounts = l.framebufferNoAttachmentsSampleCounts = sample_counts;
  l.sampledImageColorSampleCounts = l.sampledImageIntegerSampleCounts = sample_counts;
  l.sampledImageDepthSampleCounts = l.sampledImageStencilSampleCounts = sample_counts;
  l.storageImageSampleCounts = sample_counts;
  l.standardSampleLocations = VK_TRUE;
  l.maxClipDistances = l.maxCullDistances = l.maxCombinedClipAndCullDistances = 8;
  l.discreteQueuePriorities = 2;
  l.pointSizeRange[0] = l.lineWidthRange[0] = 1;
  l.pointSizeRange[1] = 255;
  l.lineWidthRange[1] = 8;
  l.pointSizeGranularity = l.lineWidthGranularity = 0.125;
  return l;
}

}  // namespace

VkResult vkEnumerateInstanceVersion(uint32_t* version) {
  *version = api_version;
  return VK_SUCCESS;
}

VkResult vkEnumerateInstanceExtensionProperties(const char*, uint32_t* count,
                                                VkExtensionProperties* list) {
  return enumerate(instance_extensions, count, list);
}

VkResult vkCreateInstance(const VkInstanceCreateInfo*, const VkAllocationCallbacks*,
                          VkInstance* instance) {
  const genslc_compiler_info info{sizeof info, std::getenv("GENSLC_TARGET"), log_message};
  genslc_compiler* compiler = nullptr;
  const genslc_status status = genslc_create_compiler(&info, &compiler);
  auto made = std::make_unique<VkInstance_T>();
  made->gpu.compiler.reset(compiler);
  if (status != GENSLC_OK || !genslc_get_device(compiler)->has_device_addresses) {
    std::fprintf(stderr, "genslc: GENSLC_TARGET must name Broadwell or a later GPU\n");
    return VK_ERROR_INCOMPATIBLE_DRIVER;
  }
  *instance = made.release();
  return VK_SUCCESS;
}

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t* count, VkPhysicalDevice* list) {
  return enumerate(std::array{&instance->gpu}, count, list);
}

VkResult vkEnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t* count,
                                         VkPhysicalDeviceGroupProperties* list) {
  return enumerate(1, count, list, [&](VkPhysicalDeviceGroupProperties& group, size_t) {
    group = {group.sType, group.pNext, 1, {&instance->gpu}};
  });
}

void vkGetPhysicalDeviceProperties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties* properties) {
  const genslc_device& device = device_of(gpu);
  *properties = {.apiVersion = api_version,
                 .driverVersion = 1,
                 .vendorID = intel,
                 .deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
                 .limits = limits_of(device)};
  copy_text(properties->deviceName, std::string("genslc simulator (") + device.description + ")");
  // The cache key of an empty pipeline identifies the library's build and the target.
  const genslc_pipeline_info nothing{sizeof nothing};
  genslc_cache_key key{};
  genslc_get_cache_key(gpu->compiler.get(), &nothing, &key);
  std::ranges::copy(key.bytes, properties->pipelineCacheUUID);
}

#define FILL(Name, TYPE, ...)            \
  fill_in_chain<VkPhysicalDevice##Name>( \
      properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, [&](auto& p) __VA_ARGS__)

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2* properties) {
  vkGetPhysicalDeviceProperties(gpu, &properties->properties);
  // clang-format off
  FILL(IDProperties, ID_PROPERTIES, {
    std::ranges::copy(properties->properties.pipelineCacheUUID, p.deviceUUID);
    std::ranges::copy(properties->properties.pipelineCacheUUID, p.driverUUID);
    p.deviceLUIDValid = VK_FALSE;
  });
  FILL(DriverProperties, DRIVER_PROPERTIES, {
    p.driverID = {};
    p.conformanceVersion = {};
    copy_text(p.driverName, "genslc");
    copy_text(p.driverInfo, "a simulator, not conformant");
  });
  FILL(SubgroupProperties, SUBGROUP_PROPERTIES, {
    p.subgroupSize = subgroup_size;
    p.supportedStages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    p.supportedOperations = (2 * VK_SUBGROUP_FEATURE_QUAD_BIT - 1) | VK_SUBGROUP_FEATURE_ROTATE_BIT | VK_SUBGROUP_FEATURE_ROTATE_CLUSTERED_BIT;
    p.quadOperationsInAllStages = VK_FALSE;
  });
  FILL(SubgroupSizeControlProperties, SUBGROUP_SIZE_CONTROL_PROPERTIES, {
    p.minSubgroupSize = 8;
    p.maxSubgroupSize = subgroup_size;
    p.maxComputeWorkgroupSubgroups = device_of(gpu).max_workgroup_threads;
    p.requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
  });
  FILL(FloatControlsProperties, FLOAT_CONTROLS_PROPERTIES, {
    p = {p.sType, p.pNext, VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
         VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL};
    p.shaderSignedZeroInfNanPreserveFloat16 = p.shaderSignedZeroInfNanPreserveFloat32 = VK_TRUE;
    p.shaderDenormPreserveFloat16 = p.shaderDenormPreserveFloat32 = VK_TRUE;
    p.shaderDenormFlushToZeroFloat32 = VK_TRUE;
    p.shaderRoundingModeRTEFloat16 = p.shaderRoundingModeRTEFloat32 = VK_TRUE;
    p.shaderRoundingModeRTZFloat16 = p.shaderRoundingModeRTZFloat32 = VK_TRUE;
  });
  FILL(TransformFeedbackPropertiesEXT, TRANSFORM_FEEDBACK_PROPERTIES_EXT, {
    p = {p.sType, p.pNext};
    p.maxTransformFeedbackStreams = p.maxTransformFeedbackBuffers = genslc::sim::max_streams;
    p.maxTransformFeedbackBufferSize = max_allocation;
    p.maxTransformFeedbackStreamDataSize = p.maxTransformFeedbackBufferDataSize = 512;
    p.maxTransformFeedbackBufferDataStride = 2048;
  });
  FILL(FragmentShadingRatePropertiesKHR, FRAGMENT_SHADING_RATE_PROPERTIES_KHR, {
    p = {p.sType, p.pNext};
    p.maxFragmentSize = {4, 4};
    p.maxFragmentSizeAspectRatio = 2;
    p.maxFragmentShadingRateCoverageSamples = 16;
    p.maxFragmentShadingRateRasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
  });
  FILL(MultiviewProperties, MULTIVIEW_PROPERTIES, {
    p.maxMultiviewViewCount = 16;
    p.maxMultiviewInstanceIndex = UINT32_MAX / 16;
  });
  FILL(Maintenance3Properties, MAINTENANCE_3_PROPERTIES, {
    p.maxPerSetDescriptors = most_heap_descriptors;
    p.maxMemoryAllocationSize = max_allocation;
  });
  FILL(PointClippingProperties, POINT_CLIPPING_PROPERTIES,
       { p.pointClippingBehavior = VK_POINT_CLIPPING_BEHAVIOR_ALL_CLIP_PLANES; });
  FILL(TimelineSemaphoreProperties, TIMELINE_SEMAPHORE_PROPERTIES,
       { p.maxTimelineSemaphoreValueDifference = UINT64_MAX; });
  FILL(CustomBorderColorPropertiesEXT, CUSTOM_BORDER_COLOR_PROPERTIES_EXT,
       { p.maxCustomBorderColorSamplers = 1U << 20; });
  FILL(ProvokingVertexPropertiesEXT, PROVOKING_VERTEX_PROPERTIES_EXT,
       { p.provokingVertexModePerPipeline = VK_TRUE; });
  // clang-format on
}

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice, uint32_t* count,
                                              VkQueueFamilyProperties* list) {
  constexpr VkQueueFamilyProperties family{
      VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1, 0, {1, 1, 1}};
  enumerate(std::array{family}, count, list);
}

void vkGetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice gpu, uint32_t* count,
                                               VkQueueFamilyProperties2* list) {
  vkGetPhysicalDeviceQueueFamilyProperties(
      gpu, count, list != nullptr ? &list->queueFamilyProperties : nullptr);
}

void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice,
                                         VkPhysicalDeviceMemoryProperties* properties) {
  constexpr VkMemoryPropertyFlags everything =
      VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
      VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  *properties = {1, {{everything, 0}}, 1, {{max_allocation, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
}

void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice gpu,
                                          VkPhysicalDeviceMemoryProperties2* properties) {
  vkGetPhysicalDeviceMemoryProperties(gpu, &properties->memoryProperties);
}

VkResult vkCreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                        const VkAllocationCallbacks*, VkDevice* device) {
  for (const std::string_view name :
       std::span(info->ppEnabledExtensionNames, info->enabledExtensionCount)) {
    const auto is_it = [&](const VkExtensionProperties& own) { return own.extensionName == name; };
    if (std::ranges::none_of(device_extensions(device_of(gpu)), is_it))
      return VK_ERROR_EXTENSION_NOT_PRESENT;
  }
  const auto* chained =
      find_in_chain<VkPhysicalDeviceFeatures2>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const VkPhysicalDeviceFeatures* features = chained ? &chained->features : info->pEnabledFeatures;
  *device = new VkDevice_T;
  (*device)->gpu = gpu;
  (*device)->queue.device = *device;
  (*device)->is_robust = features != nullptr && features->robustBufferAccess;
  return VK_SUCCESS;
}
