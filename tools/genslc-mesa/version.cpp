#include "tools/genslc-mesa/version.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <genslc/genslc.h>

#include "isa/target.h"
#include "tools/common/files.h"
#include "tools/genslc-mesa/gpus.h"

namespace genslc::tools::mesa {
namespace {

namespace fs = std::filesystem;

template <typename Function>
Function& function_in(void* library, const char* name) {
  void* const address = library != nullptr ? dlsym(library, name) : nullptr;
  if (address == nullptr) throw ToolError(dlerror());
  return *reinterpret_cast<Function*>(address);
}

std::string library_text(const fs::path& path) try {
  void* const library = dlopen(path.c_str(), RTLD_NOW);
  auto& create = function_in<decltype(genslc_create_compiler)>(library, "genslc_create_compiler");
  auto& get_device = function_in<decltype(genslc_get_device)>(library, "genslc_get_device");
  auto& destroy =
      function_in<decltype(genslc_destroy_compiler)>(library, "genslc_destroy_compiler");
  const genslc_compiler_info info = {sizeof info};
  genslc_compiler* compiler = nullptr;
  if (create(&info, &compiler) != GENSLC_OK) return path.string() + " does not start";
  std::string text = fmt::format("{}, build id {}", path.string(), get_device(compiler)->build_id);
  destroy(compiler);
  return text;
} catch (const ToolError& error) {
  return error.what();
}

std::string mesa_text(const Installation& installation) try {
  constexpr std::string_view prefix = "libgallium-";  // Mesa's version follows it.
  for (const fs::path& file : fs::directory_iterator(installation.mesa() / "lib")) {
    const std::string name = file.stem();
    if (name.starts_with(prefix))
      return fmt::format("{}, in {}", name.substr(prefix.size()), installation.mesa().string());
  }
  return "no OpenGL driver";
} catch (const ToolError& error) {
  return error.what();
}

std::string gpu_text(const Settings& settings) {
  if (!settings.mocked_target.empty())
    return fmt::format("{} {}", settings.simulates ? "simulated" : "mocked",
                       settings.mocked_target);
  std::vector<std::string> gpus;
  for (const RealGpu& gpu : intel_gpus()) {
    const isa::Target* const target = isa::find_target_for_device(gpu.pci_id);
    gpus.push_back(fmt::format("{} ({}) at {}", gpu.pci_id,
                               target != nullptr ? target->name : "unknown to genslc", gpu.node));
  }
  return gpus.empty() ? "none from Intel" : fmt::format("{}", fmt::join(gpus, ", "));
}

}  // namespace

std::string version_text(const Installation& installation, const Settings& settings) {
  return fmt::format("genslc-mesa {}\nLibrary: {}\nMesa: {}\nGPU: {}\n", GENSLC_VERSION,
                     library_text(installation.compiler_library()), mesa_text(installation),
                     gpu_text(settings));
}

}  // namespace genslc::tools::mesa
