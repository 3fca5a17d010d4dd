// Transform feedback: writes the vertices of primitives to buffers, before they are clipped.
#pragma once

#include "sim/pipeline/primitive_stages.h"

namespace genslc::sim {

// Appends after what `statistics` says that the draw has captured so far, and updates that.
void capture_primitives(const StreamOutput& state, const Mesh& mesh, DrawStatistics& statistics,
                        const Options& options);

}  // namespace genslc::sim
