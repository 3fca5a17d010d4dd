// The table in which the Vulkan loader looks up the driver's functions by name.

#include <tuple>

#include "integrations/vulkan/objects.h"

namespace {

template <class Object>
void destroy(VkDevice, Object* object, const VkAllocationCallbacks*) {
  delete object;
}

template <class Object>
void destroy(Object* object, const VkAllocationCallbacks*) {
  delete object;
}

template <class Result, class... Arguments>
Result nothing_to_do(Arguments...) {
  return Result();
}

// The last two arguments are a count and a list.
template <class... Arguments>
void empty_list(Arguments... arguments) {
  *std::get<sizeof...(Arguments) - 2>(std::tuple(arguments...)) = 0;
}

template <class Info, class Properties>
void no_handle_types(VkPhysicalDevice, const Info*, Properties* properties) {
  *properties = {properties->sType, properties->pNext};
}

#define ENTRY(Name, function) \
  {"vk" #Name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_vk##Name>(function))}
#define OWN(Name) ENTRY(Name, vk##Name)
#define DESTROY(Name) ENTRY(Destroy##Name, destroy)
#define NO_OP(Name) ENTRY(Name, nothing_to_do)
#define EMPTY_LIST(Name) ENTRY(Name, empty_list)
#define NO_HANDLE_TYPES(Name) ENTRY(Name, no_handle_types)

// clang-format off
const std::map<std::string_view, PFN_vkVoidFunction> entry_points = {
    OWN(AcquireNextImage2KHR), OWN(AcquireNextImageKHR), OWN(AllocateCommandBuffers),
    OWN(AllocateDescriptorSets), OWN(AllocateMemory), OWN(BeginCommandBuffer),
    OWN(BindBufferMemory), OWN(BindBufferMemory2), OWN(BindImageMemory), OWN(BindImageMemory2),
    OWN(CmdBeginQuery), OWN(CmdBeginRenderPass), OWN(CmdBeginRenderPass2),
    OWN(CmdBindDescriptorSets), OWN(CmdBindIndexBuffer), OWN(CmdBindPipeline),
    OWN(CmdBindVertexBuffers), OWN(CmdBlitImage), OWN(CmdClearAttachments), OWN(CmdClearColorImage),
    OWN(CmdClearDepthStencilImage), OWN(CmdCopyBuffer), OWN(CmdCopyBufferToImage),
    OWN(CmdCopyImage), OWN(CmdCopyImageToBuffer), OWN(CmdCopyQueryPoolResults), OWN(CmdDispatch),
    OWN(CmdDispatchBase), OWN(CmdDispatchIndirect), OWN(CmdDraw), OWN(CmdDrawIndexed),
    OWN(CmdDrawIndexedIndirect), OWN(CmdDrawIndirect), OWN(CmdEndQuery), OWN(CmdEndRenderPass),
    OWN(CmdEndRenderPass2), OWN(CmdExecuteCommands), OWN(CmdFillBuffer), OWN(CmdNextSubpass),
    OWN(CmdNextSubpass2), OWN(CmdPushConstants), OWN(CmdResetEvent), OWN(CmdResetQueryPool),
    OWN(CmdResolveImage), OWN(CmdSetBlendConstants), OWN(CmdSetDepthBias), OWN(CmdSetEvent),
    OWN(CmdSetLineWidth), OWN(CmdSetScissor), OWN(CmdSetStencilCompareMask),
    OWN(CmdSetStencilReference), OWN(CmdSetStencilWriteMask), OWN(CmdSetViewport),
    OWN(CmdUpdateBuffer), OWN(CreateBuffer), OWN(CreateBufferView), OWN(CreateCommandPool),
    OWN(CreateComputePipelines), OWN(CreateDescriptorPool), OWN(CreateDescriptorSetLayout),
    OWN(CreateDescriptorUpdateTemplate), OWN(CreateDevice), OWN(CreateEvent), OWN(CreateFence),
    OWN(CreateFramebuffer), OWN(CreateGraphicsPipelines), OWN(CreateImage), OWN(CreateImageView),
    OWN(CreateInstance), OWN(CreatePipelineCache), OWN(CreatePipelineLayout), OWN(CreateQueryPool),
    OWN(CreateRenderPass), OWN(CreateRenderPass2), OWN(CreateSampler), OWN(CreateSemaphore),
    OWN(CreateShaderModule), OWN(CreateSwapchainKHR), OWN(DestroyCommandPool),
    OWN(DestroyDescriptorPool), OWN(DestroyDescriptorUpdateTemplate), OWN(DestroyFramebuffer),
    OWN(DestroyPipelineCache), OWN(DestroyQueryPool), OWN(DestroyShaderModule),
    OWN(DestroySwapchainKHR), OWN(DeviceWaitIdle), OWN(EnumerateDeviceExtensionProperties),
    OWN(EnumerateInstanceExtensionProperties), OWN(EnumerateInstanceVersion),
    OWN(EnumeratePhysicalDeviceGroups), OWN(EnumeratePhysicalDevices), OWN(FreeCommandBuffers),
    OWN(FreeDescriptorSets), OWN(FreeMemory), OWN(GetBufferDeviceAddress),
    OWN(GetBufferMemoryRequirements), OWN(GetBufferMemoryRequirements2),
    OWN(GetDescriptorSetLayoutSupport), OWN(GetDeviceGroupPresentCapabilitiesKHR),
    OWN(GetDeviceGroupSurfacePresentModesKHR), OWN(GetDeviceProcAddr), OWN(GetDeviceQueue),
    OWN(GetDeviceQueue2), OWN(GetEventStatus), OWN(GetFenceStatus), OWN(GetImageMemoryRequirements),
    OWN(GetImageMemoryRequirements2), OWN(GetImageSubresourceLayout),
    OWN(GetPhysicalDeviceFeatures), OWN(GetPhysicalDeviceFeatures2),
    OWN(GetPhysicalDeviceFormatProperties), OWN(GetPhysicalDeviceFormatProperties2),
    OWN(GetPhysicalDeviceImageFormatProperties), OWN(GetPhysicalDeviceImageFormatProperties2),
    OWN(GetPhysicalDeviceMemoryProperties), OWN(GetPhysicalDeviceMemoryProperties2),
    OWN(GetPhysicalDevicePresentRectanglesKHR), OWN(GetPhysicalDeviceProperties),
    OWN(GetPhysicalDeviceProperties2), OWN(GetPhysicalDeviceQueueFamilyProperties),
    OWN(GetPhysicalDeviceQueueFamilyProperties2), OWN(GetPhysicalDeviceSurfaceCapabilitiesKHR),
    OWN(GetPhysicalDeviceSurfaceFormatsKHR), OWN(GetPhysicalDeviceSurfacePresentModesKHR),
    OWN(GetPhysicalDeviceSurfaceSupportKHR), OWN(GetPhysicalDeviceXcbPresentationSupportKHR),
    OWN(GetPipelineCacheData), OWN(GetPipelineExecutableInternalRepresentationsKHR),
    OWN(GetPipelineExecutablePropertiesKHR), OWN(GetPipelineExecutableStatisticsKHR),
    OWN(GetQueryPoolResults), OWN(GetRenderAreaGranularity), OWN(GetSemaphoreCounterValue),
    OWN(GetSwapchainImagesKHR), OWN(MapMemory), OWN(MergePipelineCaches), OWN(QueuePresentKHR),
    OWN(QueueSubmit), OWN(QueueWaitIdle), OWN(ResetCommandBuffer), OWN(ResetCommandPool),
    OWN(ResetDescriptorPool), OWN(ResetEvent), OWN(ResetFences), OWN(SetEvent),
    OWN(SignalSemaphore), OWN(UpdateDescriptorSetWithTemplate), OWN(UpdateDescriptorSets),
    OWN(WaitForFences), OWN(WaitSemaphores),
    OWN(CmdBeginQueryIndexedEXT), OWN(CmdBeginTransformFeedbackEXT),
    OWN(CmdBindTransformFeedbackBuffersEXT), OWN(CmdEndQueryIndexedEXT),
    OWN(CmdEndTransformFeedbackEXT), OWN(CmdSetFragmentShadingRateKHR),
    OWN(GetPhysicalDeviceFragmentShadingRatesKHR),

    DESTROY(Buffer), DESTROY(BufferView), DESTROY(DescriptorSetLayout), DESTROY(Device),
    DESTROY(Event), DESTROY(Fence), DESTROY(Image), DESTROY(ImageView), DESTROY(Instance),
    DESTROY(Pipeline), DESTROY(PipelineLayout), DESTROY(RenderPass), DESTROY(Sampler),
    DESTROY(Semaphore),

    // Memory is coherent, and commands run one at a time.
    NO_OP(CmdPipelineBarrier), NO_OP(CmdSetDeviceMask), NO_OP(CmdWaitEvents),
    NO_OP(EndCommandBuffer), NO_OP(FlushMappedMemoryRanges), NO_OP(InvalidateMappedMemoryRanges),
    NO_OP(TrimCommandPool), NO_OP(UnmapMemory),

    // These belong to features that are not offered, so a valid program does not depend on them.
    NO_OP(CmdSetDepthBounds), NO_OP(CmdWriteTimestamp), NO_OP(CreateSamplerYcbcrConversion),
    NO_OP(DestroySamplerYcbcrConversion), NO_OP(GetBufferOpaqueCaptureAddress),
    NO_OP(GetDeviceGroupPeerMemoryFeatures), NO_OP(GetDeviceMemoryCommitment),
    NO_OP(GetDeviceMemoryOpaqueCaptureAddress), NO_OP(QueueBindSparse),
    NO_OP(CmdDrawIndirectByteCountEXT),
    EMPTY_LIST(GetImageSparseMemoryRequirements), EMPTY_LIST(GetImageSparseMemoryRequirements2),
    EMPTY_LIST(GetPhysicalDeviceSparseImageFormatProperties),
    EMPTY_LIST(GetPhysicalDeviceSparseImageFormatProperties2),
    NO_HANDLE_TYPES(GetPhysicalDeviceExternalBufferProperties),
    NO_HANDLE_TYPES(GetPhysicalDeviceExternalFenceProperties),
    NO_HANDLE_TYPES(GetPhysicalDeviceExternalSemaphoreProperties),
};
// clang-format on

PFN_vkVoidFunction find_entry_point(std::string_view name) {
  auto found = entry_points.find(name);
  // An extension that was promoted to core Vulkan has the same functions with a KHR suffix.
  if (found == entry_points.end() && name.ends_with("KHR"))
    found = entry_points.find(name.substr(0, name.size() - 3));
  return found == entry_points.end() ? nullptr : found->second;
}

}  // namespace

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice, const char* name) {
  return find_entry_point(name);
}

extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetInstanceProcAddr(
    VkInstance, const char* name) {
  return find_entry_point(name);
}

extern "C" [[gnu::visibility("default")]] VkResult vk_icdNegotiateLoaderICDInterfaceVersion(
    uint32_t* version) {
  *version = std::min(*version, 5U);
  return VK_SUCCESS;
}
