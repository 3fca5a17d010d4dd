#include "frontend/glsl/includes.h"

#include "frontend/files.h"
#include "frontend/glsl/text.h"
#include "frontend/glsl/tokens.h"

namespace genslc::frontend {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_include_depth = 64;
// Files without include guards may be included any number of times, so the totals need limits.
constexpr size_t max_includes = 10'000;
constexpr size_t max_included_bytes = size_t{64} << 20;

}  // namespace

const IncludeFiles::File* IncludeFiles::beside(std::string_view includer, std::string_view name) {
  return open(fs::path(includer).parent_path() / name);
}

const IncludeFiles::File* IncludeFiles::in_directories(std::string_view name) {
  for (const std::string& directory : options_.include_directories) {
    if (const File* found = open(fs::path(directory) / name)) return found;
  }
  return nullptr;
}

void IncludeFiles::open_all_named_in(std::string_view includer, std::string_view text,
                                     size_t depth) {
  Tokens tokens(text);
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token != "#" || tokens.next() != "include") continue;
    const std::string_view first = tokens.next();
    if (!first.starts_with('"') && first != "<") continue;
    std::string_view name(first.begin() + 1, text.end());
    name = name.substr(0, name.find_first_of("\">\n"));
    const File* file = first == "<" ? nullptr : beside(includer, name);
    if (file == nullptr) file = in_directories(name);
    if (file != nullptr && depth < max_include_depth && searched_.insert(file).second)
      open_all_named_in(file->source.name, file->source.text, depth + 1);
  }
}

const IncludeFiles::File* IncludeFiles::open(const fs::path& path) {
  if (!options_.reads_files) return nullptr;
  std::error_code ignored;
  const fs::path canonical = fs::canonical(path, ignored);
  if (const auto known = files_.find(canonical); known != files_.end()) return &known->second;
  const auto bytes = fs::is_regular_file(path, ignored) ? read_source(path) : std::nullopt;
  if (!bytes) return nullptr;
  if (options_.on_open) options_.on_open(path);
  const SourceText text(*bytes);
  return &(files_[canonical] = {{path, text.text()}, text.fault().value_or(Diagnostic{}).message});
}

Includer::IncludeResult* Includer::includeLocal(const char* name, const char* includer,
                                                size_t depth) {
  const IncludeFiles::File* file = excess(depth).empty() ? files_.beside(includer, name) : nullptr;
  return file != nullptr ? result(*file) : nullptr;
}

Includer::IncludeResult* Includer::includeSystem(const char* name, const char*, size_t depth) {
  if (const std::string_view reason = excess(depth); !reason.empty()) return failure(reason);
  const IncludeFiles::File* file = files_.in_directories(name);
  return file != nullptr ? result(*file) : failure("cannot find or open the file");
}

// Returns which limit is exceeded, if any. It then stays exceeded, or else a file that includes
// itself twice would take exponential time.
std::string_view Includer::excess(size_t depth) {
  if (results_.size() > max_includes || bytes_ > max_included_bytes) excess_ = "too many includes";
  if (depth > max_include_depth) excess_ = "includes nest too deeply";
  return excess_;
}

Includer::IncludeResult* Includer::result(const IncludeFiles::File& file) {
  if (options_.on_include) options_.on_include(file.source);
  if (!file.fault.empty()) return failure(file.fault);
  const auto& [name, text] = file.source;
  bytes_ += text.size();
  return &results_.emplace_back(name, text.data(), text.size(), nullptr);
}

// glslang treats a result with no name as an error message.
Includer::IncludeResult* Includer::failure(std::string_view message) {
  return &results_.emplace_back("", message.data(), message.size(), nullptr);
}

}  // namespace genslc::frontend
