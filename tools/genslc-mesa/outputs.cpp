#include "tools/genslc-mesa/outputs.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "tools/common/files.h"

namespace genslc::tools::mesa {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, int cause) {
  throw ToolError(fmt::format("cannot write '{}': {}", path.string(), std::strerror(cause)));
}

void prepare_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) cannot_write(folder, error.value());
  if (access(folder.c_str(), W_OK) != 0) cannot_write(folder, errno);
}

void check_writable(const fs::path& file) {
  if (fs::is_directory(file)) cannot_write(file, EISDIR);
  if (access((fs::exists(file) ? file : file.parent_path() / "").c_str(), W_OK) != 0)
    cannot_write(file, errno);
}

}  // namespace

void prepare_outputs(const Settings& settings) {
  if (!settings.output.empty()) check_writable(settings.output);
  if (!settings.log.empty()) append_to_file(settings.log, "");
  if (!settings.saved_shaders.empty()) prepare_folder(settings.saved_shaders);
  if (!settings.saved_kernels.empty()) prepare_folder(settings.saved_kernels);
}

std::string contents_of(const fs::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator(file), {}};
}

void append_to_file(const fs::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::app);
  if (!(file << text << std::flush)) cannot_write(path, errno);
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path() / "genslc-mesa-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) cannot_write(name, errno);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace genslc::tools::mesa
