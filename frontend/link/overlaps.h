#pragma once

#include <span>

#include "frontend/diagnostic.h"
#include "frontend/glsl/options.h"

namespace genslc::frontend::link {

// glslang finds overlapping locations while it parses, but reports only their line. This adds the
// name of the variable or block that is declared on that line.
void name_overlapping_variables(SourceStage stage, std::span<const Source> sources,
                                const GlslOptions& options, std::span<Diagnostic> diagnostics);

}  // namespace genslc::frontend::link
