#include "tools/genslc-mesa/gpus.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "integrations/mock-gpu/node/target.h"
#include "isa/target.h"
#include "tools/common/files.h"

namespace genslc::tools::mesa {
namespace {

namespace fs = std::filesystem;

std::string first_word_of(const fs::path& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

}  // namespace

std::vector<std::string> mocked_targets() {
  constexpr int oldest_with_vulkan = 70;
  std::vector<std::string> names;
  for (const mock::Target& target : mock::targets)
    if (target.gen >= oldest_with_vulkan) names.emplace_back(target.name);
  return names;
}

std::vector<std::string> simulated_targets() {
  std::vector<std::string> names = mocked_targets();
  std::erase_if(names, [](const std::string& name) { return isa::find_target(name) == nullptr; });
  return names;
}

std::vector<RealGpu> intel_gpus() {
  constexpr std::string_view intel = "0x8086";
  std::vector<RealGpu> gpus;
  std::error_code no_gpu_at_all;
  for (const fs::path& folder : fs::directory_iterator("/sys/class/drm", no_gpu_at_all)) {
    const std::string name = folder.filename();
    if (name.starts_with("renderD") && first_word_of(folder / "device/vendor") == intel)
      gpus.push_back({"/dev/dri/" + name, first_word_of(folder / "device/device")});
  }
  std::ranges::sort(gpus, {}, &RealGpu::node);
  return gpus;
}

void require_intel_gpu() {
  const std::vector<RealGpu> gpus = intel_gpus();
  if (gpus.empty()) {
    throw ToolError(
        fmt::format("this machine has no Intel GPU; to simulate one, add --simulate={{{}}}",
                    fmt::join(simulated_targets(), ",")));
  }
  const auto can_open = [](const RealGpu& gpu) {
    return access(gpu.node.c_str(), R_OK | W_OK) == 0;
  };
  if (std::ranges::none_of(gpus, can_open)) {
    throw ToolError(fmt::format("cannot open the Intel GPU {}: {}; are you in the group 'render'?",
                                gpus.back().node, std::strerror(errno)));
  }
}

}  // namespace genslc::tools::mesa
