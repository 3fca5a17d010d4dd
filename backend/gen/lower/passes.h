// IR passes that only Gen needs. Each returns whether it found anything to do.

#pragma once

#include "backend/pipeline_key.h"
#include "ir/shader.h"
#include "isa/target.h"
#include "passes/analysis/divergence.h"
#include "passes/context.h"

namespace genslc::backend {

inline passes::Divergence divergence_on(const isa::Target& target, const ir::Shader& shader) {
  using enum passes::Divergence::Threads;
  return passes::Divergence(shader, target.has(isa::Feature::fused_units) ? fused : independent);
}

// Rewrites system values, texture operations, image loads and bit fields in the hardware's terms.
bool lower_for_gen(ir::Shader& shader, const passes::Context& context, const isa::Target& target);
// Turns what tessellation and geometry shaders do with vertices into URB reads and writes.
bool lower_urb_access(ir::Shader& shader, const passes::Context& context, const isa::Target& target,
                      const PipelineKey& key, unsigned first_varying_slot);
// Makes every variable index into an array of resources uniform, and keeps it in range. It does
// the same for the sample number of interpolateAtSample.
bool lower_resource_arrays(ir::Shader& shader, const passes::Context& context,
                           const isa::Target& target);
// Gives each access to a resource that is `in_heap` its handle. It runs after lower_for_gen.
bool address_heap(ir::Shader& shader, const passes::Context& context);

// Builds the atomics that the data port lacks. It runs before lower_types.
bool lower_atomics(ir::Shader& shader, const passes::Context& context, const isa::Target& target);

// Where the target needs it, gives each message by address one upper half for all its lanes.
bool group_addresses(ir::Shader& shader, const passes::Context& context, const isa::Target& target);
// Keeps terminated pixels, which lower_terminate lets run on, out of subgroup operations and away
// from device memory. It must run before any pass that makes subgroup operations of its own.
bool mask_terminated(ir::Shader& shader, const passes::Context& context);
// Lets terminated pixels run on as helpers, except where a loop could then run for ever.
bool lower_terminate(ir::Shader& shader, const passes::Context& context);
// imul32x16: most Gens multiply 32 by 16 bits faster than 32 by 32.
bool narrow_multiplies(ir::Shader& shader, const passes::Context& context);

}  // namespace genslc::backend
