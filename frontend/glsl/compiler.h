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
  ImportOptions import_options;  // Facts from the source that SPIR-V cannot express.
  std::shared_ptr<const link::Unit> declarations;  // Null unless it was GLSL.
};

// Compiles and links the shader objects of one stage. Returns nothing after an error.
std::optional<SpirvModule> compile_glsl(SourceStage stage, std::span<const Source> objects,
                                        const GlslOptions& options, Diagnostics& diagnostics);

// Returns whether one shader object compiles. As with glCompileShader, it need not be a whole
// stage.
bool check_glsl(SourceStage stage, const Source& source, const GlslOptions& options,
                Diagnostics& diagnostics);

// Runs only the preprocessor. `stage` matters because some predefined macros depend on it.
std::optional<std::string> preprocess_glsl(const Source& source, const GlslOptions& options,
                                           Diagnostics& diagnostics,
                                           std::optional<SourceStage> stage = {});

std::string glslang_version();

}  // namespace genslc::frontend
