// Just enough of a Vulkan client to run a compute shader or draw a triangle.

#pragma once

#include <array>

#include "runtime-tests/vulkan/resources.h"

namespace genslc::client {

struct Dispatch {
  std::span<const uint32_t> spirv;
  Resources resources;
  std::vector<uint8_t> push_constants;
  std::array<uint32_t, 3> workgroups = {1, 1, 1}, first_workgroup = {};
  uint32_t subgroup_size = 0;  // If it is set, all subgroups must be full too.
};

// A draw of three vertices, with clockwise front faces. It renders to colour location 1, a small
// layered target.
struct Drawing {
  static constexpr uint32_t side = 4, layers = 4;
  using Pixels = std::array<std::array<std::array<uint8_t, 4>, size_t{side} * side>, layers>;

  std::map<VkShaderStageFlagBits, std::vector<uint32_t>> stages;
  uint32_t view_mask = 0;
  uint32_t instances = 1, first_instance = 0;
  bool alpha_to_coverage = false;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_4_BIT;
  bool tests_depth = false;  // Only depths below one half pass.
  VkExtent2D pixel_size = {1, 1};
  Resources resources;
  std::vector<std::vector<uint32_t>> captured;  // The transform feedback buffers.
};

struct PipelineReport {
  bool was_cached = false;
  std::string assembly;
  std::map<std::string, uint64_t> statistics;
};

// Its functions throw std::runtime_error if Vulkan fails.
class Gpu {
 public:
  // The first device with this in its name.
  explicit Gpu(std::string_view name);
  Gpu(const Gpu&) = delete;
  ~Gpu();

  // Leaves the results in the buffers. A cache is loaded from the bytes, and saved back to them.
  PipelineReport run(Dispatch& dispatch, std::vector<uint8_t>* cache = nullptr);

  Drawing::Pixels draw(Drawing& drawing);

  // Whether the extension is enabled, with each of its features that the device has.
  bool offers(std::string_view extension) const;
  template <class Features>
  Features features(VkStructureType type) const {
    Features wanted{type};
    VkPhysicalDeviceFeatures2 all{TYPE(PHYSICAL_DEVICE_FEATURES_2), &wanted};
    vkGetPhysicalDeviceFeatures2(gpu_, &all);
    return wanted;
  }
  VkPhysicalDeviceFeatures core_features;

 private:
  VkInstance instance_ = nullptr;
  VkDevice device_ = nullptr;
  VkPhysicalDevice gpu_ = nullptr;
  std::vector<const char*> extensions_;
};

}  // namespace genslc::client
