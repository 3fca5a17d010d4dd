// Prepares one source for glslang: determines its version and dialect, and supplies its preamble
// and its includes.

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
  // Whether this is OpenGL source that glslang parses without a SPIR-V target. compiler.cpp says
  // why.
  bool is_opengl() const;
  EShMessages messages() const;

  // Returns an error if the text must not be given to glslang, such as when it is too large.
  std::optional<Diagnostic> fault() const;

  // The object must outlive the shader.
  bool parse(glslang::TShader& shader, const NewerVersion& newer);
  bool preprocess(SourceStage stage, std::string& output, std::string& log);
  // Opens the includes that the preprocessor did not reach because of an error.
  void open_every_include() { includes_.open_all_named_in(name_, text_.text()); }

 private:
  void put_version_first(std::string& output) const;
  bool overrides_version() const;
  EProfile profile() const;
  void set_source(glslang::TShader& shader);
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
