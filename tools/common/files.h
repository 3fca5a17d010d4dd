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

// "-" is standard output. That and any other open descriptor, such as /dev/stderr, is added to. A
// regular file appears whole or not at all. Throws ToolError.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// The same for all the names of one output.
std::filesystem::path destination_of(const std::filesystem::path& output);
bool is_standard_output(const std::filesystem::path& output);

// The files that a run has read, which it must not write over.
class InputFiles {
 public:
  void add(const std::filesystem::path& path);
  // Throws ToolError if it is one of them, under whatever name.
  void check_output(const std::filesystem::path& path) const;

 private:
  std::set<std::filesystem::path> files_;
};

inline std::string_view as_text(const auto& items) {
  return {reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes()};
}

struct ShaderFile {
  std::filesystem::path path;
  std::string name;  // Below the folder that was given.

  bool is_shader_test() const { return path.extension() == ".shader_test"; }
};

// The given files, and in order the shaders under the given folders. Throws ToolError.
std::vector<ShaderFile> find_shaders(std::span<const std::string> paths);

// The inputs in a file, which are several in a .shader_test. That also sets the GLSL options.
std::vector<driver::Input> inputs_of(driver::Input file, driver::Options& options);

}  // namespace genslc::tools
