// GLSL to SPIR-V, with glslang.

#pragma once

#include <memory>
#include <optional>
#include <span>

#include "frontend/diagnostic.h"
#include "frontend/glsl/options.h"
#include "frontend/spirv/import.h"

namespace genslc::frontend {

namespace link {
struct Unit;
}

struct SpirvModule {
  std::vector<uint32_t> words;
  ImportOptions import_options;                    // What the source says and the module cannot.
  std::shared_ptr<const link::Unit> declarations;  // Null unless it was GLSL.
};

// Compiles and links the one or more objects of a stage. Nothing comes back after an error.
std::optional<SpirvModule> compile_glsl(SourceStage stage, std::span<const Source> objects,
                                        const GlslOptions& options, Diagnostics& diagnostics);

// Whether one object compiles. As for glCompileShader, it need not be a whole stage.
bool check_glsl(SourceStage stage, const Source& source, const GlslOptions& options,
                Diagnostics& diagnostics);

// Some predefined macros depend on the stage.
std::optional<std::string> preprocess_glsl(const Source& source, const GlslOptions& options,
                                           Diagnostics& diagnostics,
                                           std::optional<SourceStage> stage = {});

std::string glslang_version();

}  // namespace genslc::frontend
