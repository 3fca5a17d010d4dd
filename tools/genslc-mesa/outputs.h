// The files and folders that a run writes. Everything here throws ToolError.
#pragma once

#include <string_view>

#include "tools/genslc-mesa/settings.h"

namespace genslc::tools::mesa {

// Creates the log and the folders, and checks that the report can be written, so that a wrong path
// is found before the program runs.
void prepare_outputs(const Settings& settings);

// Unlike read_file, this has no limit on the size.
std::string contents_of(const std::filesystem::path& path);
void append_to_file(const std::filesystem::path& path, std::string_view text);

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace genslc::tools::mesa
