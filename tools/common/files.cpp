#include "tools/common/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "driver/shader_test.h"
#include "frontend/files.h"

namespace genslc::tools {
namespace {

namespace fs = std::filesystem;

bool write_and_flush(std::FILE* file, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
}

bool write_and_close(std::FILE* file, std::string_view bytes) {
  if (file == nullptr) return false;
  const bool written = write_and_flush(file, bytes);
  return std::fclose(file) == 0 && written;
}

bool write_in_place(const fs::path& path, std::string_view bytes) {
  return write_and_close(std::fopen(path.c_str(), "wb"), bytes);
}

// Returns the link /proc/PID/fd/N that a name such as /dev/stdout resolves to, if there is one.
std::optional<fs::path> descriptor_link(fs::path path) {
  constexpr unsigned most_links = 40;
  std::error_code error;
  for (unsigned i = 0; i < most_links && fs::is_symlink(path, error); ++i) {
    const fs::path folder = fs::canonical(fs::absolute(path, error).parent_path(), error);
    if (folder.native().starts_with("/proc/") && folder.filename() == "fd")
      return folder / path.filename();
    path = folder / fs::read_symlink(path, error);
  }
  return std::nullopt;
}

// Opening the link would give a new file position, so a descriptor of this process is duplicated
// instead.
bool write_to_descriptor(const fs::path& link, std::string_view bytes) {
  const bool is_own = link.native().starts_with(fmt::format("/proc/{}/", getpid()));
  return write_and_close(
      is_own ? fdopen(dup(std::stoi(link.filename())), "wb") : std::fopen(link.c_str(), "ab"),
      bytes);
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : canonical;
}

bool write_by_rename(const fs::path& path, std::string_view bytes) {
  const fs::path temporary = path.parent_path() / fmt::format(".genslc-{}.tmp", gettid());
  if (write_in_place(temporary, bytes) && std::rename(temporary.c_str(), path.c_str()) == 0) {
    return true;
  }
  const int cause = errno;
  std::remove(temporary.c_str());
  errno = cause;
  return false;
}

bool is_shader(const fs::path& path) {
  return path.extension() == ".shader_test" || path.extension() == ".spv" ||
         driver::stage_of_file(path.filename().string()).has_value();
}

}  // namespace

frontend::Source read_file(const std::string& path) {
  const bool is_standard_input = path == "-";
  std::optional<std::string> text = frontend::read_source(is_standard_input ? "/dev/stdin" : path);
  if (!text) throw ToolError(fmt::format("cannot read '{}': {}", path, std::strerror(errno)));
  if (text->size() > frontend::max_source_bytes) {
    throw ToolError(fmt::format("'{}' is over {} MiB", path, frontend::max_source_bytes >> 20));
  }
  return {is_standard_input ? "<stdin>" : path, std::move(*text)};
}

void write_file(const fs::path& path, std::string_view bytes) {
  // Renaming onto a device or a symbolic link would replace it instead of writing to it.
  std::error_code unresolved;
  const fs::path target = fs::is_symlink(path, unresolved) ? fs::canonical(path, unresolved) : path;
  const fs::file_status status = fs::symlink_status(target, unresolved);
  const bool is_special = target.empty() || (fs::exists(status) && !fs::is_regular_file(status));
  const std::optional<fs::path> descriptor = descriptor_link(path);
  const bool written = path == "-"  ? write_and_flush(stdout, bytes)
                       : descriptor ? write_to_descriptor(*descriptor, bytes)
                       : is_special ? write_in_place(path, bytes)
                                    : write_by_rename(target, bytes);
  if (!written) {
    throw ToolError(fmt::format("cannot write '{}': {}", path.string(), std::strerror(errno)));
  }
}

fs::path destination_of(const fs::path& output) {
  return descriptor_link(output == "-" ? "/dev/stdout" : output).value_or(resolved(output));
}

bool is_standard_output(const fs::path& output) {
  return destination_of(output) == destination_of("-");
}

void InputFiles::add(const fs::path& path) {
  const fs::path file = resolved(path == "-" ? "/dev/stdin" : path);
  // Only regular files are protected, because a terminal may be both an input and an output.
  std::error_code error;
  if (fs::is_regular_file(file, error)) files_.insert(file);
}

void InputFiles::check_output(const fs::path& path) const {
  if (path != "-" && files_.contains(resolved(path)))
    throw ToolError(fmt::format("the output '{}' is also an input", path.string()));
}

std::vector<ShaderFile> find_shaders(std::span<const std::string> paths) {
  std::vector<ShaderFile> files;
  for (const fs::path root : paths) {
    if (!fs::is_directory(root)) {
      if (!fs::exists(root) || !is_shader(root)) {
        throw ToolError(fmt::format("'{}' is neither a folder nor a shader", root.string()));
      }
      files.push_back({root, root.filename()});
      continue;
    }
    const auto first = static_cast<ptrdiff_t>(files.size());
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
      if (entry.is_regular_file() && is_shader(entry.path())) {
        files.push_back({entry.path(), entry.path().lexically_relative(root)});
      }
    }
    std::ranges::sort(files.begin() + first, files.end(), {}, &ShaderFile::path);
  }
  return files;
}

std::vector<driver::Input> inputs_of(driver::Input file, driver::Options& options) {
  if (!file.source.name.ends_with(".shader_test")) return {std::move(file)};
  driver::ShaderTest test = driver::parse_shader_test(file.source);
  if (!test.unknown_sections.empty()) {
    throw ToolError(fmt::format("not supported: the section {} at line {} of '{}'",
                                test.unknown_sections[0].text, test.unknown_sections[0].number,
                                file.source.name));
  }
  if (test.shaders.empty()) throw ToolError(fmt::format("'{}' has no shader", file.source.name));
  options.glsl = test.glsl_options(options.glsl);
  return std::move(test.shaders);
}

}  // namespace genslc::tools
