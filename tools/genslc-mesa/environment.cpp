#include "tools/genslc-mesa/environment.h"

#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "tools/common/files.h"

namespace genslc::tools::mesa {
namespace {

namespace fs = std::filesystem;

void set(const char* name, const std::string& value) {
  if (!value.empty()) setenv(name, value.c_str(), 1);
}

void set_default(const char* name, const char* value) { setenv(name, value, 0); }

void prepend(const char* name, const std::string& item, char separator = ':') {
  const char* const rest = std::getenv(name);
  set(name, rest != nullptr && *rest != 0 ? item + separator + rest : item);
}

std::string files_in(const fs::path& folder) {
  std::set<std::string> files;
  for (const fs::path& file : fs::directory_iterator(folder)) files.insert(file);
  return fmt::format("{}", fmt::join(files, ":"));
}

void select_drivers(const fs::path& mesa) {
  // The loaders would split such a path, and silently use the system's Mesa.
  if (mesa.native().find_first_of(":;") != std::string::npos)
    throw ToolError(fmt::format("cannot load drivers from '{}': it has ':' or ';'", mesa.string()));
  prepend("LD_LIBRARY_PATH", mesa / "lib");
  set("GBM_BACKENDS_PATH", mesa / "lib/gbm");
  set("DRIRC_CONFIGDIR", mesa / "share/drirc.d");
  set("__GLX_VENDOR_LIBRARY_NAME", "mesa");
  set("__EGL_VENDOR_LIBRARY_FILENAMES", files_in(mesa / "share/glvnd/egl_vendor.d"));
  // The second name is for older Vulkan loaders.
  for (const char* name : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"})
    set(name, files_in(mesa / "share/vulkan/icd.d"));
}

void select_mocked_gpu(const Installation& installation, const Settings& settings) {
  // LD_PRELOAD cannot hold a path with spaces, so the loader is left to search for the name.
  prepend("LD_LIBRARY_PATH", installation.libraries());
  prepend("LD_PRELOAD", installation.mock_node().filename());
  set("GENSLC_MOCK_TARGET", settings.mocked_target);
  set("NODEVICE_SELECT", "1");  // The system's layer for choosing a GPU would look at real ones.
  set_default("EGL_PLATFORM", "surfaceless");
  set_default("PIGLIT_PLATFORM", "surfaceless_egl");
  if (!settings.simulates) {
    unsetenv("GENSLC_MOCK_GPU");
    return;
  }
  set("GENSLC_MOCK_GPU", installation.mock_gpu());
  // The simulator has no compression, fast clears or hierarchical depth.
  prepend("INTEL_DEBUG", "noccs,nofc,nohiz", ',');
}

}  // namespace

void export_switches(const Switches& switches) {
  set("GENSLC_MESA_STAGES", switches.stages);
  set("GENSLC_MESA_ONLY", switches.only);
  set("GENSLC_MESA_SKIP", switches.skip);
  if (switches.takes_internal_kernels) set("GENSLC_MESA_INTERNAL", "1");
}

void export_all(const Installation& installation, const Settings& settings) {
  select_drivers(installation.mesa());
  if (!settings.mocked_target.empty()) select_mocked_gpu(installation, settings);
  if (settings.uses_zink) set("MESA_LOADER_DRIVER_OVERRIDE", "zink");

  export_switches(settings.switches);
  set("GENSLC_MESA_LIBRARY", installation.compiler_library());
  set("GENSLC_MESA_LOG", settings.log);
  set("GENSLC_MESA_SAVE", settings.saved_shaders);
  set("GENSLC_MESA_COMPARE", settings.saved_kernels);
  // A shader that comes from a cache is not compiled, so it would not be saved.
  if (settings.disables_caches || !settings.saved_shaders.empty() ||
      !settings.saved_kernels.empty()) {
    set("MESA_SHADER_CACHE_DISABLE", "true");
    set("VK_ENABLE_PIPELINE_CACHE", "false");
  }
}

}  // namespace genslc::tools::mesa
