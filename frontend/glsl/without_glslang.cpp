// Replaces compiler.cpp in a build without glslang, which refuses GLSL.

#include "frontend/glsl/compiler.h"

namespace genslc::frontend {
namespace {

std::nullopt_t refuse(const Source& source, Diagnostics& diagnostics) {
  diagnostics.push_back(Diagnostic::of(ir::Error::unsupported("GLSL in this build"), source.name));
  return std::nullopt;
}

}  // namespace

std::optional<SpirvModule> compile_glsl(SourceStage, std::span<const Source> objects,
                                        const GlslOptions&, Diagnostics& diagnostics) {
  return refuse(objects.front(), diagnostics);
}

bool check_glsl(SourceStage, const Source& source, const GlslOptions&, Diagnostics& diagnostics) {
  refuse(source, diagnostics);
  return false;
}

std::optional<std::string> preprocess_glsl(const Source& source, const GlslOptions&,
                                           Diagnostics& diagnostics, std::optional<SourceStage>) {
  return refuse(source, diagnostics);
}

std::string glslang_version() { return "none"; }

}  // namespace genslc::frontend
