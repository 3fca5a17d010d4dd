#include "integrations/vulkan/features.h"

#include <cstring>

using namespace genslc::vulkan;

namespace {

constexpr VkExtensionProperties common_extensions[] = {
    EXTENSION(KHR_16BIT_STORAGE),
    EXTENSION(KHR_8BIT_STORAGE),
    EXTENSION(KHR_BUFFER_DEVICE_ADDRESS),
    EXTENSION(KHR_CREATE_RENDERPASS_2),
    EXTENSION(KHR_DESCRIPTOR_UPDATE_TEMPLATE),
    EXTENSION(KHR_DRIVER_PROPERTIES),
    EXTENSION(KHR_IMAGE_FORMAT_LIST),
    EXTENSION(KHR_IMAGELESS_FRAMEBUFFER),
    EXTENSION(KHR_MAINTENANCE_1),
    EXTENSION(KHR_MAINTENANCE_2),
    EXTENSION(KHR_MAINTENANCE_3),
    EXTENSION(KHR_MULTIVIEW),
    EXTENSION(KHR_PIPELINE_EXECUTABLE_PROPERTIES),
    EXTENSION(KHR_SAMPLER_MIRROR_CLAMP_TO_EDGE),
    EXTENSION(KHR_SHADER_CLOCK),
    EXTENSION(KHR_SHADER_DRAW_PARAMETERS),
    EXTENSION(KHR_SHADER_FLOAT16_INT8),
    EXTENSION(KHR_SHADER_FLOAT_CONTROLS),
    EXTENSION(KHR_SHADER_FLOAT_CONTROLS_2),
    EXTENSION(KHR_SHADER_INTEGER_DOT_PRODUCT),
    EXTENSION(KHR_SHADER_MAXIMAL_RECONVERGENCE),
    EXTENSION(KHR_SHADER_NON_SEMANTIC_INFO),
    EXTENSION(KHR_SHADER_QUAD_CONTROL),
    EXTENSION(KHR_SHADER_SUBGROUP_EXTENDED_TYPES),
    EXTENSION(KHR_SHADER_SUBGROUP_ROTATE),
    EXTENSION(KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW),
    EXTENSION(KHR_SHADER_TERMINATE_INVOCATION),
    EXTENSION(KHR_SPIRV_1_4),
    EXTENSION(KHR_STORAGE_BUFFER_STORAGE_CLASS),
    EXTENSION(KHR_SWAPCHAIN),
    EXTENSION(KHR_SWAPCHAIN_MUTABLE_FORMAT),
    EXTENSION(KHR_TIMELINE_SEMAPHORE),
    EXTENSION(KHR_UNIFORM_BUFFER_STANDARD_LAYOUT),
    EXTENSION(KHR_VARIABLE_POINTERS),
    EXTENSION(KHR_VULKAN_MEMORY_MODEL),
    EXTENSION(KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT),
    EXTENSION(KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY),
    EXTENSION(EXT_CUSTOM_BORDER_COLOR),
    EXTENSION(EXT_DEPTH_CLIP_ENABLE),
    EXTENSION(EXT_INDEX_TYPE_UINT8),
    EXTENSION(EXT_PIPELINE_CREATION_FEEDBACK),
    EXTENSION(EXT_PRIMITIVE_TOPOLOGY_LIST_RESTART),
    EXTENSION(EXT_PROVOKING_VERTEX),
    EXTENSION(EXT_SCALAR_BLOCK_LAYOUT),
    EXTENSION(EXT_SHADER_ATOMIC_FLOAT),
    EXTENSION(EXT_SHADER_ATOMIC_FLOAT_2),
    EXTENSION(EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION),
    EXTENSION(EXT_SUBGROUP_SIZE_CONTROL),
    EXTENSION(EXT_TRANSFORM_FEEDBACK),
    EXTENSION(INTEL_SHADER_INTEGER_FUNCTIONS_2),
    EXTENSION(NV_COMPUTE_SHADER_DERIVATIVES),
};

// Sets the given feature members to true, if the chain has a structure of this type.
template <class Structure, class... Members>
void offer(void* chain, VkStructureType type, VkBool32 Structure::* first, Members... others) {
  fill_in_chain<Structure>(chain, type, [&](Structure& features) {
    std::memset(&features.pNext + 1, 0, sizeof features - sizeof(VkBaseOutStructure));
    for (VkBool32 Structure::* member : {first, others...}) features.*member = VK_TRUE;
  });
}

#define OFFER(Name, TYPE, ...)                                              \
  {                                                                         \
    using F = VkPhysicalDevice##Name;                                       \
    offer(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, __VA_ARGS__); \
  }

// clang-format off
void offer_shader_features(VkPhysicalDeviceFeatures2* features) {
  OFFER(VariablePointersFeatures, VARIABLE_POINTERS_FEATURES, &F::variablePointersStorageBuffer,
        &F::variablePointers)
  OFFER(VulkanMemoryModelFeatures, VULKAN_MEMORY_MODEL_FEATURES, &F::vulkanMemoryModel,
        &F::vulkanMemoryModelDeviceScope)
  OFFER(UniformBufferStandardLayoutFeatures, UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES,
        &F::uniformBufferStandardLayout)
  OFFER(SubgroupSizeControlFeatures, SUBGROUP_SIZE_CONTROL_FEATURES, &F::subgroupSizeControl,
        &F::computeFullSubgroups)
  OFFER(ShaderSubgroupExtendedTypesFeatures, SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
        &F::shaderSubgroupExtendedTypes)
  OFFER(ShaderSubgroupUniformControlFlowFeaturesKHR,
        SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR, &F::shaderSubgroupUniformControlFlow)
  OFFER(ShaderTerminateInvocationFeatures, SHADER_TERMINATE_INVOCATION_FEATURES,
        &F::shaderTerminateInvocation)
  OFFER(ZeroInitializeWorkgroupMemoryFeatures, ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES,
        &F::shaderZeroInitializeWorkgroupMemory)
  OFFER(WorkgroupMemoryExplicitLayoutFeaturesKHR, WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR,
        &F::workgroupMemoryExplicitLayout, &F::workgroupMemoryExplicitLayoutScalarBlockLayout,
        &F::workgroupMemoryExplicitLayout8BitAccess, &F::workgroupMemoryExplicitLayout16BitAccess)
  OFFER(ShaderIntegerDotProductFeatures, SHADER_INTEGER_DOT_PRODUCT_FEATURES,
        &F::shaderIntegerDotProduct)
  OFFER(ShaderIntegerFunctions2FeaturesINTEL, SHADER_INTEGER_FUNCTIONS_2_FEATURES_INTEL,
        &F::shaderIntegerFunctions2)
  OFFER(ShaderFloatControls2Features, SHADER_FLOAT_CONTROLS_2_FEATURES, &F::shaderFloatControls2)
  OFFER(ShaderMaximalReconvergenceFeaturesKHR, SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR,
        &F::shaderMaximalReconvergence)
  OFFER(ShaderQuadControlFeaturesKHR, SHADER_QUAD_CONTROL_FEATURES_KHR, &F::shaderQuadControl)
  OFFER(ShaderSubgroupRotateFeatures, SHADER_SUBGROUP_ROTATE_FEATURES, &F::shaderSubgroupRotate,
        &F::shaderSubgroupRotateClustered)
  OFFER(ShaderClockFeaturesKHR, SHADER_CLOCK_FEATURES_KHR, &F::shaderSubgroupClock)
  OFFER(ComputeShaderDerivativesFeaturesNV, COMPUTE_SHADER_DERIVATIVES_FEATURES_NV,
        &F::computeDerivativeGroupQuads, &F::computeDerivativeGroupLinear)
  OFFER(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT,
        &F::shaderBufferFloat32Atomics, &F::shaderBufferFloat32AtomicAdd,
        &F::shaderSharedFloat32Atomics, &F::shaderSharedFloat32AtomicAdd,
        &F::shaderImageFloat32Atomics, &F::shaderImageFloat32AtomicAdd)
  OFFER(ShaderAtomicFloat2FeaturesEXT, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
        &F::shaderBufferFloat32AtomicMinMax, &F::shaderSharedFloat32AtomicMinMax)
}

void offer_target_features(VkPhysicalDeviceFeatures2* features, const genslc_device& device) {
  if (device.has_int64_atomics)
    OFFER(ShaderAtomicInt64Features, SHADER_ATOMIC_INT64_FEATURES, &F::shaderBufferInt64Atomics)
  if (device.has_shading_rate)
    OFFER(FragmentShadingRateFeaturesKHR, FRAGMENT_SHADING_RATE_FEATURES_KHR,
          &F::pipelineFragmentShadingRate)
  if (device.has_fragment_interlock)
    OFFER(FragmentShaderInterlockFeaturesEXT, FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT,
          &F::fragmentShaderPixelInterlock, &F::fragmentShaderSampleInterlock)
  if (device.has_bindless_heap)
    OFFER(DescriptorIndexingFeatures, DESCRIPTOR_INDEXING_FEATURES, &F::runtimeDescriptorArray,
          &F::descriptorBindingPartiallyBound, &F::shaderUniformBufferArrayNonUniformIndexing,
          &F::shaderSampledImageArrayNonUniformIndexing,
          &F::shaderStorageBufferArrayNonUniformIndexing,
          &F::shaderStorageImageArrayNonUniformIndexing,
          &F::shaderUniformTexelBufferArrayDynamicIndexing,
          &F::shaderStorageTexelBufferArrayDynamicIndexing)
}
// clang-format on

}  // namespace

std::vector<VkExtensionProperties> genslc::vulkan::device_extensions(const genslc_device& device) {
  std::vector list(std::begin(common_extensions), std::end(common_extensions));
  if (device.has_bindless_heap) list.push_back(EXTENSION(EXT_DESCRIPTOR_INDEXING));
  if (device.has_int64_atomics) list.push_back(EXTENSION(KHR_SHADER_ATOMIC_INT64));
  if (device.has_shading_rate) list.push_back(EXTENSION(KHR_FRAGMENT_SHADING_RATE));
  if (device.has_fragment_interlock) list.push_back(EXTENSION(EXT_FRAGMENT_SHADER_INTERLOCK));
  if (device.has_post_depth_coverage) list.push_back(EXTENSION(EXT_POST_DEPTH_COVERAGE));
  return list;
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice gpu, const char*, uint32_t* count,
                                              VkExtensionProperties* list) {
  return enumerate(device_extensions(device_of(gpu)), count, list);
}

VkResult vkGetPhysicalDeviceFragmentShadingRatesKHR(VkPhysicalDevice, uint32_t* count,
                                                    VkPhysicalDeviceFragmentShadingRateKHR* list) {
  constexpr VkExtent2D sizes[] = {{4, 4}, {4, 2}, {2, 4}, {2, 2}, {2, 1}, {1, 2}, {1, 1}};
  return enumerate(std::size(sizes), count, list,
                   [&](VkPhysicalDeviceFragmentShadingRateKHR& rate, size_t i) {
                     rate.fragmentSize = sizes[i];
                     rate.sampleCounts = i + 1 == std::size(sizes) ? ~0U : 1U;
                   });
}

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures* features) {
  VkPhysicalDeviceFeatures& f = *features = {};
  f.robustBufferAccess = f.fullDrawIndexUint32 = f.imageCubeArray = f.independentBlend = VK_TRUE;
  f.geometryShader = f.tessellationShader = f.shaderTessellationAndGeometryPointSize = VK_TRUE;
  f.sampleRateShading = f.dualSrcBlend = f.multiDrawIndirect = f.drawIndirectFirstInstance =
      VK_TRUE;
  f.depthClamp = f.depthBiasClamp = f.wideLines = f.largePoints = f.multiViewport = VK_TRUE;
  f.occlusionQueryPrecise = f.vertexPipelineStoresAndAtomics = f.fragmentStoresAndAtomics = VK_TRUE;
  f.shaderImageGatherExtended = f.shaderClipDistance = f.shaderCullDistance = f.shaderInt16 =
      VK_TRUE;
  f.shaderStorageImageExtendedFormats = f.shaderStorageImageWriteWithoutFormat = VK_TRUE;
  f.shaderUniformBufferArrayDynamicIndexing = f.shaderSampledImageArrayDynamicIndexing = VK_TRUE;
  f.shaderStorageBufferArrayDynamicIndexing = f.shaderStorageImageArrayDynamicIndexing = VK_TRUE;
  f.fillModeNonSolid = f.shaderStorageImageMultisample = f.shaderResourceMinLod = VK_TRUE;
  f.shaderFloat64 = device_of(gpu).has_float64;
  f.shaderInt64 = device_of(gpu).has_int64;
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2* features) {
  vkGetPhysicalDeviceFeatures(gpu, &features->features);
  // clang-format off
  OFFER(16BitStorageFeatures, 16BIT_STORAGE_FEATURES, &F::storageBuffer16BitAccess,
        &F::uniformAndStorageBuffer16BitAccess, &F::storagePushConstant16, &F::storageInputOutput16)
  OFFER(8BitStorageFeatures, 8BIT_STORAGE_FEATURES, &F::storageBuffer8BitAccess,
        &F::uniformAndStorageBuffer8BitAccess, &F::storagePushConstant8)
  OFFER(ShaderFloat16Int8Features, SHADER_FLOAT16_INT8_FEATURES, &F::shaderFloat16, &F::shaderInt8)
  OFFER(MultiviewFeatures, MULTIVIEW_FEATURES, &F::multiview, &F::multiviewGeometryShader,
        &F::multiviewTessellationShader)
  OFFER(ShaderDrawParametersFeatures, SHADER_DRAW_PARAMETERS_FEATURES, &F::shaderDrawParameters)
  OFFER(BufferDeviceAddressFeatures, BUFFER_DEVICE_ADDRESS_FEATURES, &F::bufferDeviceAddress)
  OFFER(ImagelessFramebufferFeatures, IMAGELESS_FRAMEBUFFER_FEATURES, &F::imagelessFramebuffer)
  OFFER(TimelineSemaphoreFeatures, TIMELINE_SEMAPHORE_FEATURES, &F::timelineSemaphore)
  OFFER(ScalarBlockLayoutFeatures, SCALAR_BLOCK_LAYOUT_FEATURES, &F::scalarBlockLayout)
  OFFER(DepthClipEnableFeaturesEXT, DEPTH_CLIP_ENABLE_FEATURES_EXT, &F::depthClipEnable)
  OFFER(ProvokingVertexFeaturesEXT, PROVOKING_VERTEX_FEATURES_EXT, &F::provokingVertexLast)
  OFFER(CustomBorderColorFeaturesEXT, CUSTOM_BORDER_COLOR_FEATURES_EXT, &F::customBorderColors,
        &F::customBorderColorWithoutFormat)
  OFFER(ShaderDemoteToHelperInvocationFeatures, SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES,
        &F::shaderDemoteToHelperInvocation)
  OFFER(PipelineExecutablePropertiesFeaturesKHR, PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        &F::pipelineExecutableInfo)
  OFFER(IndexTypeUint8FeaturesEXT, INDEX_TYPE_UINT8_FEATURES_EXT, &F::indexTypeUint8)
  OFFER(PrimitiveTopologyListRestartFeaturesEXT, PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT,
        &F::primitiveTopologyListRestart, &F::primitiveTopologyPatchListRestart)
  OFFER(TransformFeedbackFeaturesEXT, TRANSFORM_FEEDBACK_FEATURES_EXT, &F::transformFeedback,
        &F::geometryStreams)
  // clang-format on
  offer_shader_features(features);
  offer_target_features(features, device_of(gpu));
}
