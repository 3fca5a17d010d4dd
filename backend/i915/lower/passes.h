// The IR passes that only i915's fragment stage needs.

#pragma once

#include "ir/shader.h"
#include "passes/context.h"

namespace genslc::backend::i915 {

// Turns each dynamically indexed uniform into selects. It must see the importer's own addresses.
bool index_uniforms(ir::Shader& shader, const passes::Context& context);
// Leaves no region: loops are unrolled, and both arms of every `if` run.
bool flatten(ir::Shader& shader, const passes::Context& context);
// Regroups sums, products and mixes so that more of their work is on uniforms alone.
bool gather_uniforms(ir::Shader& shader, const passes::Context& context);

// The values of flattened code that are the same for a whole draw.
ir::PerValue<bool> find_uniform_values(const ir::Code& code);

}  // namespace genslc::backend::i915
