// The parts of lower_entries.

#pragma once

#include "backend/gen/entry_layout.h"
#include "passes/context.h"

namespace genslc::backend {

void lower_vertex_inputs(ir::Shader& shader, const passes::Context& context,
                         const EntryLayout& layout);
void lower_patch_outputs(ir::Shader& shader, const passes::Context& context,
                         const EntryLayout& layout);
void lower_emits(ir::Shader& shader, const passes::Context& context, const EntryLayout& layout);

}  // namespace genslc::backend
