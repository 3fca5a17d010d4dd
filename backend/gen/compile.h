// The Gen back end. It settles a stage's layout and launch state once. Then for each SIMD width it
// selects instructions, runs the machine passes and encodes the result.

#pragma once

#include "backend/gen/analysis.h"
#include "backend/gen/compiled_stage.h"
#include "backend/gen/plan/options.h"
#include "ir/features.h"
#include "ir/shader.h"

namespace genslc::backend {

// The operations of the IR that the back end takes on this target.
ir::Features gen_features(const isa::Target& target);

// The shader must have been through the passes of lower/passes.h and flatten_exits. If `analysis`
// is given, it is filled in. Throws ir::Error.
CompiledStage compile_gen(ir::Shader shader, const Options& options,
                          StageAnalysis* analysis = nullptr);

}  // namespace genslc::backend
