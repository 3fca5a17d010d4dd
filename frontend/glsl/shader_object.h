// One source on its way into glslang: its version and dialect, its preamble and its includes.

#pragma once

#include <glslang/Public/ShaderLang.h>

#include "frontend/glsl/extensions.h"
#include "frontend/glsl/includes.h"
#include "frontend/glsl/text.h"

namespace genslc::frontend {

EShLanguage language_of(SourceStage stage);

class ShaderObject {
 public:
  ShaderObject(const Source& source, const GlslOptions& options);

  const std::string& name() const { return name_; }
  const SourceText& text() const { return text_; }
  Version version() const { return version_; }
  // Whether it is OpenGL source that glslang is not told will become SPIR-V.
  bool is_opengl() const;
  EShMessages messages() const;

  // Why glslang must not see it.
  std::optional<Diagnostic> fault() const;

  // The object must outlive the shader.
  bool parse(glslang::TShader& shader, const NewerVersion& newer);
  bool preprocess(SourceStage stage, std::string& output, std::string& log);
  // For when an error has stopped the preprocessor short of some.
  void open_every_include() { includes_.open_all_named_in(name_, text_.text()); }

 private:
  void put_version_first(std::string& output) const;
  bool overrides_version() const;
  EProfile profile() const;
  void give_text(glslang::TShader& shader);
  void set_environment(glslang::TShader& shader) const;
  void set_extensions(glslang::TShader& shader) const;
  void set_mapping(glslang::TShader& shader) const;
  std::string make_preamble() const;

  std::string name_;
  SourceText text_;
  const GlslOptions& options_;
  Version version_;
  bool has_includes_;
  IncludeFiles includes_;
  // glslang keeps pointers to these.
  std::string preamble_;
  const char* text_pointer_ = nullptr;
  const char* name_pointer_ = nullptr;
};

}  // namespace genslc::frontend
