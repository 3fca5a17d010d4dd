#pragma once

#include <filesystem>
#include <map>

#include "frontend/glsl/options.h"
#include "frontend/glsl/repairs.h"

namespace genslc::frontend {

inline constexpr size_t max_include_depth = 64;
inline constexpr size_t max_includes = 10'000;

// Finds included files, and reads each only once.
class IncludeFiles {
 public:
  struct File {
    Source source;      // With line feeds, and without a byte order mark.
    std::string fault;  // Why it cannot be GLSL, or empty.
    Repairs repairs;
  };

  explicit IncludeFiles(const GlslOptions& options) : options_(options) {}

  // Each returns null if there is no such file.
  const File* beside(std::string_view includer, std::string_view name);
  const File* in_directories(std::string_view name);

  const std::map<std::string, File>& opened() const { return files_; }
  // Of every file opened so far. The includer adds its own.
  SourceFacts& facts() { return facts_; }
  const SourceFacts& facts() const { return facts_; }

 private:
  const File* open(const std::filesystem::path& path);

  const GlslOptions& options_;
  std::map<std::string, File> files_;
  SourceFacts facts_;
};

}  // namespace genslc::frontend
