#include "runtime-tests/vulkan/gpu.h"

#include <algorithm>
#include <deque>

namespace genslc::client {
namespace {

// An extension, and the type of the structure that has its features, if there is one.
struct Extension {
  const char* name;
  VkStructureType features = {};
};

#define WITH_FEATURES(VENDOR, NAME) \
  {VK_##VENDOR##_##NAME##_EXTENSION_NAME, TYPE(PHYSICAL_DEVICE_##NAME##_FEATURES_##VENDOR)}

constexpr Extension wanted_extensions[] = {
    WITH_FEATURES(KHR, 8BIT_STORAGE),
    WITH_FEATURES(KHR, 16BIT_STORAGE),
    WITH_FEATURES(KHR, FRAGMENT_SHADING_RATE),
    WITH_FEATURES(KHR, MULTIVIEW),
    WITH_FEATURES(KHR, PIPELINE_EXECUTABLE_PROPERTIES),
    WITH_FEATURES(KHR, SHADER_ATOMIC_INT64),
    WITH_FEATURES(KHR, SHADER_CLOCK),
    WITH_FEATURES(KHR, SHADER_FLOAT16_INT8),
    WITH_FEATURES(KHR, SHADER_FLOAT_CONTROLS_2),
    WITH_FEATURES(KHR, SHADER_INTEGER_DOT_PRODUCT),
    WITH_FEATURES(KHR, SHADER_MAXIMAL_RECONVERGENCE),
    WITH_FEATURES(KHR, SHADER_QUAD_CONTROL),
    WITH_FEATURES(KHR, SHADER_SUBGROUP_ROTATE),
    WITH_FEATURES(KHR, VARIABLE_POINTERS),
    WITH_FEATURES(KHR, WORKGROUP_MEMORY_EXPLICIT_LAYOUT),
    WITH_FEATURES(EXT, DESCRIPTOR_INDEXING),
    WITH_FEATURES(EXT, FRAGMENT_SHADER_INTERLOCK),
    WITH_FEATURES(EXT, SCALAR_BLOCK_LAYOUT),
    WITH_FEATURES(EXT, SHADER_ATOMIC_FLOAT),
    WITH_FEATURES(EXT, SHADER_ATOMIC_FLOAT_2),
    WITH_FEATURES(EXT, SUBGROUP_SIZE_CONTROL),
    WITH_FEATURES(EXT, TRANSFORM_FEEDBACK),
    WITH_FEATURES(NV, COMPUTE_SHADER_DERIVATIVES),
    {VK_KHR_CREATE_RENDERPASS_2_EXTENSION_NAME},
    {VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME},
    {VK_KHR_SPIRV_1_4_EXTENSION_NAME},
    {VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME},
    {VK_EXT_POST_DEPTH_COVERAGE_EXTENSION_NAME},
};

// It has room for any structure of features.
struct AnyFeatures {
  VkStructureType type;
  void* next;
  std::array<VkBool32, 32> flags = {};
};

}  // namespace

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

  gpu_ = *gpu;

  const auto offered =
      list_of(VkExtensionProperties{}, vkEnumerateDeviceExtensionProperties, gpu_, nullptr);
  VkPhysicalDeviceFeatures2 features{TYPE(PHYSICAL_DEVICE_FEATURES_2)};
  std::deque<AnyFeatures> chain;
  for (const Extension& wanted : wanted_extensions) {
    if (std::ranges::count(offered, std::string_view(wanted.name),
                           &VkExtensionProperties::extensionName) == 0)
      continue;
    extensions_.push_back(wanted.name);
    if (wanted.features != VkStructureType{})
      features.pNext = &chain.emplace_back(AnyFeatures{wanted.features, features.pNext});
  }
  // This enables robust buffer access too.
  vkGetPhysicalDeviceFeatures2(gpu_, &features);
  core_features = features.features;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo device{
      .sType = TYPE(DEVICE_CREATE_INFO),
      .pNext = &features,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<uint32_t>(extensions_.size()),
      .ppEnabledExtensionNames = extensions_.data()};
  check(vkCreateDevice(gpu_, &device, nullptr, &device_));
}

Gpu::~Gpu() {
  vkDestroyDevice(device_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

bool Gpu::offers(std::string_view extension) const {
  return std::ranges::count(extensions_, extension) != 0;
}

}  // namespace genslc::client
