#pragma once

#include "backend/pipeline_key.h"
#include "ir/shader.h"

namespace genslc::driver {

// Gives a length to each array of resources that the source leaves unsized. The length is the count
// of the driver's binding, or else the key's unsized_array_length, or else just enough for the
// constant indices. An array that has a variable index and no length stays unsized.
void size_resource_arrays(ir::Shader& shader, const backend::PipelineKey& key);

}  // namespace genslc::driver
