// Reading inputs, writing outputs safely, and finding the shaders in a folder.

#pragma once

#include <filesystem>
#include <set>
#include <span>

#include "driver/compiler.h"

namespace genslc::tools {

// A mistake in how a tool was called, or a file that cannot be read or written.
struct ToolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// "-" is standard input. Throws ToolError.
frontend::Source read_file(const std::string& path);

// "-" is standard output. The bytes are appended to it, and to any other open descriptor such as
// /dev/stderr. A regular file is replaced atomically. Throws ToolError.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// Returns a canonical path, which is the same for all the names of one output.
std::filesystem::path destination_of(const std::filesystem::path& output);
bool is_standard_output(const std::filesystem::path& output);

// The files that a run has read, which it must not overwrite.
class InputFiles {
 public:
  void add(const std::filesystem::path& path);
  // Throws ToolError if `path` names one of the inputs, perhaps by another name.
  void check_output(const std::filesystem::path& path) const;

 private:
  std::set<std::filesystem::path> files_;
};

inline std::string_view as_text(const auto& items) {
  return {reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes()};
}

struct ShaderFile {
  std::filesystem::path path;
  std::string name;  // The path relative to the folder that was given.

  bool is_shader_test() const { return path.extension() == ".shader_test"; }
};

// Returns the given files, and the shaders under the given folders in sorted order. Throws
// ToolError.
std::vector<ShaderFile> find_shaders(std::span<const std::string> paths);

// Returns the inputs in a file. A .shader_test has several, and also sets the GLSL options.
std::vector<driver::Input> inputs_of(driver::Input file, driver::Options& options);

}  // namespace genslc::tools
