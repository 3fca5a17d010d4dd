// Checks the link rules of the GLSL and OpenGL specifications. Each error names a variable or a
// qualifier, and its line.

#pragma once

#include <span>

#include "frontend/diagnostic.h"
#include "frontend/link/linkage.h"
#include "frontend/link/unit.h"

namespace genslc::frontend::link {

// Checks the shader objects of one stage, before glslang links them. Returns false after an error.
bool check_objects(std::span<const Unit> objects, const GlslOptions& options,
                   Diagnostics& diagnostics);

struct Stage {
  const Unit* unit = nullptr;  // Null if the stage is not GLSL.
  Linkage linkage = Linkage::neighbours;
};

// Checks the stages against each other. They must be in pipeline order. Returns false after an
// error.
bool check_stages(std::span<const Stage> stages, const GlslOptions& options,
                  Diagnostics& diagnostics);

}  // namespace genslc::frontend::link
