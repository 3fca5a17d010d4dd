// The passes that do not depend on a back end. driver/pipeline.cpp gives their order. Each returns
// whether it found anything to do.

#pragma once

#include "ir/shader.h"
#include "passes/context.h"

namespace genslc::passes {

using ir::Shader;

// opt/

// Marks as exact all that an `invariant` output depends on, and products that test for NaN.
bool mark_exact(Shader& shader, const Context& context);
// SSA construction, for the locals that have only constant indices. The first run, on whole
// vectors, also applies the GLSL-level rules.
bool construct_ssa(Shader& shader, const Context& context);
bool promote_locals(Shader& shader, const Context& context);

// Turns early exits from blocks into nested ifs.
bool dissolve_blocks(Shader& shader, const Context& context);
// Turns short ifs into selects.
bool convert_ifs(Shader& shader, const Context& context);
// Joins neighbouring ifs that have the same condition.
bool merge_ifs(Shader& shader, const Context& context);
bool unroll_loops(Shader& shader, const Context& context);
// Moves a loop's opening test to its end, where it merges with the backward jump.
bool rotate_loops(Shader& shader, const Context& context);
// Reuses what was loaded or stored instead of loading it again.
bool forward_memory(Shader& shader, const Context& context);
// Merges loads of adjacent dwords into one load, and likewise stores.
bool merge_memory(Shader& shader, const Context& context);
// Does the same for bytes and words. It runs before lower_types.
bool merge_small_accesses(Shader& shader, const Context& context);
// Forms ffma, and applies the late rules.
bool fuse_multiply_add(Shader& shader, const Context& context);
// Hoists loop invariants, and sinks values towards their users.
bool move_code(Shader& shader, const Context& context);

// lower/

// These are copies of the fields of backend::PipelineKey.
struct PipelineState {
  bool flat_shade = false;
  bool clamp_color = false;
  bool sample_shading = false;
  uint32_t view_mask = 0;
  bool alpha_to_coverage = false;
  bool coarse_pixels = false;
  bool base_workgroup = false;
};
void apply_pipeline_state(Shader& shader, const Context& context, const PipelineState& state);

// Under a fixed layout, a compute thread is told only its subgroup's number.
bool derive_invocation_ids(Shader& shader, const Context& context);

// After this, only loads, stores and texture operations have vectors.
bool scalarise(Shader& shader, const Context& context);
// Replaces the remaining locals with selects or scratch memory.
bool lower_locals(Shader& shader, const Context& context);
// Lowers subgroup arithmetic on 64-bit values. lower_types runs it.
bool lower_wide_scans(Shader& shader, const Context& context);
// After this, only the arithmetic of halves and doubles has a size other than 32 bits.
bool lower_types(Shader& shader, const Context& context);
// Emulates doubles with integers, for a target without `make_double`. It runs after lower_types.
bool soften_doubles(Shader& shader, const Context& context);
// Expands the functions that the target lacks, and division by constants.
bool lower_functions(Shader& shader, const Context& context);
// Reduces the number of exits from a region whose many exits would each carry many variables. It
// runs before construct_ssa.
bool gather_exits(Shader& shader, const Context& context);
// After this, no exit leaves more than one loop or block.
bool flatten_exits(Shader& shader, const Context& context);

}  // namespace genslc::passes
