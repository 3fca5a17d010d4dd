#include "tools/genslc-mesa/installation.h"

#include <fmt/core.h>

#include <cstdlib>

#include "tools/common/files.h"

namespace genslc::tools::mesa {
namespace {

namespace fs = std::filesystem;

fs::path built(const fs::path& path, std::string_view what) {
  if (fs::exists(path)) return path;
  throw ToolError(
      fmt::format("{} is not built, as {} is missing; run tools/dev mesa", what, path.string()));
}

}  // namespace

fs::path Installation::compiler_library() const {
  const char* const chosen = std::getenv("GENSLC_MESA_LIBRARY");
  return chosen != nullptr && *chosen != 0 ? chosen : libraries() / "libgenslc.so.1";
}

fs::path Installation::mesa() const {
  const fs::path folder = libraries() / "genslc-mesa";
  built(folder / "lib/libvulkan_intel.so", "Mesa");
  return folder;
}

fs::path Installation::mock_node() const {
  return built(libraries() / "libgenslc-mock-node.so", "the mocked device");
}

fs::path Installation::mock_gpu() const {
  return built(libraries() / "libgenslc-mock-gpu.so", "the simulator");
}

fs::path Installation::self_test() const {
  return built(prefix() / "share/genslc-mesa/self_test.py", "the self-test");
}

}  // namespace genslc::tools::mesa
