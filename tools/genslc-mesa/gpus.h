// The GPUs that a program can run on: this machine's, and the mocked ones.
#pragma once

#include <string>
#include <vector>

namespace genslc::tools::mesa {

std::vector<std::string> mocked_targets();
std::vector<std::string> simulated_targets();

struct RealGpu {
  std::string node;    // As in /dev/dri/renderD128.
  std::string pci_id;  // As in 0x1912.
};

std::vector<RealGpu> intel_gpus();

// Throws ToolError unless this user can open an Intel GPU.
void require_intel_gpu();

}  // namespace genslc::tools::mesa
