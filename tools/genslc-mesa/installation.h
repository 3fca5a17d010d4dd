// Finds the files that genslc-mesa needs, relative to the program. The package's private prefix has
// the same layout as a build folder.
#pragma once

#include <filesystem>

namespace genslc::tools::mesa {

class Installation {
 public:
  using Path = std::filesystem::path;

  Path program() const { return program_; }
  Path libraries() const { return prefix() / "lib"; }
  // GENSLC_MESA_LIBRARY overrides the installed one.
  Path compiler_library() const;

  // These throw ToolError, which says how to build what is missing.
  Path mesa() const;
  Path mock_node() const;
  Path mock_gpu() const;
  Path self_test() const;

 private:
  Path prefix() const { return program_.parent_path().parent_path(); }

  Path program_ = std::filesystem::canonical("/proc/self/exe");
};

}  // namespace genslc::tools::mesa
