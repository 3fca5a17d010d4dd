#pragma once

#include "backend/gen/plan/options.h"
#include "backend/gen/plan/value_forms.h"

namespace genslc::backend {

// The layout for a driver that has no wishes beyond those in the pipeline key. It holds only what
// the shader uses, and pushes as much as fits. Throws if the shader is over a limit.
StageLayout choose_layout(const ShaderFacts& facts, const Options& options);

// The part of choose_layout() that fills in the literals and push ranges, within `budget`
// registers.
void choose_push_constants(StageLayout& layout, const ShaderFacts& facts, const isa::Target& target,
                           unsigned budget, bool pushes_buffers);

}  // namespace genslc::backend
