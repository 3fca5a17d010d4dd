// The IR passes that only i915's fragment stage needs.

#pragma once

#include "ir/shader.h"
#include "passes/context.h"

namespace genslc::backend::i915 {

// Turns each dynamically indexed uniform into selects. It must see the importer's own addresses.
bool index_uniforms(ir::Shader& shader, const passes::Context& context);
// Removes every region: loops are unrolled, and both arms of every `if` are executed.
bool flatten(ir::Shader& shader, const passes::Context& context);
// Reassociates sums, products and mixes so that more of their work depends only on uniforms.
bool gather_uniforms(ir::Shader& shader, const passes::Context& context);

// The values of flattened code that are the same for a whole draw.
ir::PerValue<bool> find_uniform_values(const ir::Code& code);

}  // namespace genslc::backend::i915
