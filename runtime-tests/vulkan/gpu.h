// Just enough of a Vulkan client to run a compute shader on buffers, or draw a triangle.

#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace genslc::client {

struct Dispatch {
  struct Buffer {
    VkDescriptorType type;
    std::vector<uint8_t> bytes;
  };

  std::span<const uint32_t> spirv;
  std::map<std::pair<uint32_t, uint32_t>, Buffer> buffers;  // By set and binding.
  std::vector<uint8_t> push_constants;
  std::array<uint32_t, 3> workgroups = {1, 1, 1};
};

// A draw of three vertices, with clockwise front faces. It renders to colour location 1, a small
// layered target with four samples.
struct Drawing {
  static constexpr uint32_t side = 4, layers = 4;
  using Pixels = std::array<std::array<std::array<uint8_t, 4>, size_t{side} * side>, layers>;

  std::map<VkShaderStageFlagBits, std::vector<uint32_t>> stages;
  uint32_t view_mask = 0;
  uint32_t instances = 1, first_instance = 0;
  bool alpha_to_coverage = false;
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

  Drawing::Pixels draw(const Drawing& drawing);

 private:
  struct Run;

  VkInstance instance_ = nullptr;
  VkDevice device_ = nullptr;
  bool describes_executables_ = false;
};

}  // namespace genslc::client
