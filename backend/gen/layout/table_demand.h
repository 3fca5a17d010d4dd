// Whether a shader's descriptors fit the binding table and the sampler table. Those that do not go
// in the bindless heap.

#pragma once

#include "backend/pipeline_key.h"
#include "ir/shader.h"
#include "isa/target.h"

namespace genslc::backend {

// What choose_layout() throws when a table overflows.
struct TableFull : ir::Error {
  explicit TableFull(const ir::Error& error) : Error(error) {}
};

// Only choose_layout() knows for certain, because a buffer that is wholly pushed takes no entry.
enum class TableFit : uint8_t { fits, may_fit, overflows };
TableFit table_fit(const ir::Shader& shader, const PipelineKey& key, const isa::Target& target);

// Marks resources as `in_heap`, the largest first, until the others surely fit. Those that the
// driver has given entries stay. Throws if the target has no heap.
void move_to_heap(ir::Shader& shader, const PipelineKey& key, const isa::Target& target);

}  // namespace genslc::backend
