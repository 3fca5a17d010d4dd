// glslang turns `f(v[i])`, where the `out` argument needs a conversion, into
// `f(tempArg), v[i] = tempArg`. That evaluates the index after the call, which may have changed it.

#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "frontend/diagnostic.h"

namespace genslc::frontend {

// Moves each such index in front of its call. One that cannot be moved is an error. `source` gives
// the preprocessed text, and is called only for a module that has such an argument.
void evaluate_out_indices_first(std::vector<uint32_t>& words, const std::string& file,
                                const std::function<std::string()>& source,
                                Diagnostics& diagnostics);

}  // namespace genslc::frontend
