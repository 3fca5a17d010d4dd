#pragma once

#include <glslang/Public/ShaderLang.h>

#include <deque>
#include <filesystem>
#include <map>
#include <set>

#include "frontend/glsl/options.h"

namespace genslc::frontend {

// Finds included files, and reads each only once.
class IncludeFiles {
 public:
  struct File {
    Source source;      // With line feeds, and without a byte order mark.
    std::string fault;  // Why the file cannot be GLSL, or empty.
  };

  explicit IncludeFiles(const GlslOptions& options) : options_(options) {}

  // Each returns null if there is no such file. A file keeps the name by which it was first found,
  // since `#pragma once` goes by names.
  const File* beside(std::string_view includer, std::string_view name);
  const File* in_directories(std::string_view name);

  // Opens every file that an #include line names, recursively, even in lines that an #if leaves
  // out.
  void open_all_named_in(std::string_view includer, std::string_view text, size_t depth = 0);

 private:
  const File* open(const std::filesystem::path& path);

  const GlslOptions& options_;
  std::map<std::filesystem::path, File> files_;  // By canonical path.
  std::set<const File*> searched_;
};

// Supplies included files to one run of glslang's preprocessor, and enforces the limits on
// includes.
class Includer : public glslang::TShader::Includer {
 public:
  Includer(IncludeFiles& files, const GlslOptions& options) : files_(files), options_(options) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override;
  IncludeResult* includeSystem(const char* name, const char* includer, size_t depth) override;
  void releaseInclude(IncludeResult*) override {}

 private:
  std::string_view excess(size_t depth);
  IncludeResult* result(const IncludeFiles::File& file);
  IncludeResult* failure(std::string_view message);

  IncludeFiles& files_;
  const GlslOptions& options_;
  std::deque<IncludeResult> results_;
  size_t bytes_ = 0;
  std::string_view excess_;
};

}  // namespace genslc::frontend
