// The Gen back end: plan the stage's state once, then for each SIMD width select, schedule,
// allocate and encode.

#pragma once

#include "backend/gen/analysis.h"
#include "backend/gen/compiled_stage.h"
#include "backend/pipeline_key.h"
#include "ir/features.h"
#include "ir/shader.h"
#include "isa/target.h"

namespace genslc::backend {

struct Options {
  const isa::Target* target = nullptr;
  PipelineKey key;
  bool reserves_clip_slots = true;  // In the vertex entry; both neighbours must agree.
  bool schedule = true;
  bool pair_moves = true;
  unsigned simd = 0;                               // 0: the back end chooses.
  unsigned register_limit = 0;                     // 0: all of them.
  std::vector<StageAnalysis>* analyses = nullptr;  // If given, gains one for this stage.
};

ir::Features gen_features(const isa::Target& target);

// The shader has been through the passes of lower/passes.h and flatten_exits. Throws ir::Error.
CompiledStage compile_gen(ir::Shader shader, const Options& options);

}  // namespace genslc::backend
