#include "frontend/glsl/includes.h"

#include "frontend/files.h"
#include "frontend/glsl/text.h"

namespace genslc::frontend {

namespace fs = std::filesystem;

const IncludeFiles::File* IncludeFiles::beside(std::string_view includer, std::string_view name) {
  return open(fs::path(includer).parent_path() / name);
}

const IncludeFiles::File* IncludeFiles::in_directories(std::string_view name) {
  for (const std::string& directory : options_.include_directories) {
    if (const File* found = open(fs::path(directory) / name)) return found;
  }
  return nullptr;
}

const IncludeFiles::File* IncludeFiles::open(const fs::path& path) {
  if (!options_.reads_files) return nullptr;
  if (const auto known = files_.find(path); known != files_.end()) return &known->second;
  std::error_code ignored;
  const auto bytes = fs::is_regular_file(path, ignored) ? read_source(path) : std::nullopt;
  if (!bytes) return nullptr;
  if (options_.on_open) options_.on_open(path);
  const SourceText text(*bytes);
  File& file = files_[path] = {{path, text.text()}, text.fault().value_or(Diagnostic{}).message};
  file.repairs = Repairs(file.source.text, facts_);
  return &file;
}

}  // namespace genslc::frontend
