#pragma once

#include "backend/pipeline_key.h"
#include "ir/shader.h"

namespace genslc::driver {

// Gives a length to each array of resources that the source leaves unsized: that of the driver's
// binding, or the key's, or else just enough for its constant indices. Throws ir::Error if there is
// a variable index and no length.
void size_resource_arrays(ir::Shader& shader, const backend::PipelineKey& key);

}  // namespace genslc::driver
