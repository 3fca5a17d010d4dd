// One source on its way into glslang: its version and dialect, its preamble and its includes.

#pragma once

#include <glslang/Public/ShaderLang.h>

#include <span>

#include "frontend/glsl/includes.h"
#include "frontend/glsl/shared_tables.h"
#include "frontend/glsl/text.h"

namespace genslc::frontend {

EShLanguage language_of(ir::Stage stage);

class ShaderObject {
 public:
  ShaderObject(const Source& source, const GlslOptions& options);

  const std::string& name() const { return name_; }
  std::vector<std::string_view> file_names() const;  // Its own and those of its includes.
  const SourceText& text() const { return text_; }
  Version version() const { return version_; }
  // Whether it is OpenGL source that glslang is not told will become SPIR-V.
  bool is_opengl() const;
  bool can_be_desktop() const;
  EShMessages messages() const;

  // Why glslang must not see it.
  std::optional<Diagnostic> fault();

  // `newer_version` replaces the source's own, unless it is 0. The object must outlive the shader.
  bool parse(glslang::TShader& shader, unsigned newer_version);
  TableKey table_key(EShLanguage stage, unsigned newer_version) const;  // For that call.
  bool preprocess(ir::Stage stage, std::string& output, std::string& log);

  // Whether only the preprocessor can tell which of its calls are legacy shadow lookups.
  bool may_hide_lookups() const;
  // Replaces the text by the preprocessor's output.
  void expand_macros(ir::Stage stage);

 private:
  bool preprocess(glslang::TShader& shader, std::string& output);
  void put_version_first(std::string& output) const;
  bool overrides_version() const;
  EProfile profile() const;
  DepthTextureMode depth_mode() const;
  void give_text(glslang::TShader& shader, const std::string& text);
  void set_environment(glslang::TShader& shader) const;
  void set_mapping(glslang::TShader& shader) const;
  std::string macro_removals() const;
  std::string make_preamble() const;
  std::string parsing_macros(EShLanguage stage, unsigned newer_version) const;

  std::string name_;
  SourceText text_;
  const GlslOptions& options_;
  Version version_;
  IncludeFiles includes_;
  std::span<const Define> defines_;  // Those not yet applied to the text.
  // glslang keeps pointers to these.
  std::string repaired_, preamble_;
  const char* text_pointer_ = nullptr;
  const char* name_pointer_ = nullptr;
};

}  // namespace genslc::frontend
