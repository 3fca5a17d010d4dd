// glslang turns `f(v[i])`, where the `out` argument needs a conversion, into
// `f(tempArg), v[i] = tempArg`. That evaluates the index after the call, which may have changed it.

#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "frontend/diagnostic.h"

namespace genslc::frontend {

// The source's own variables of this name cannot be told from glslang's, so they need the other.
inline constexpr std::string_view temporary_name = "tempArg", temporary_alias = "tempAr_";

// Moves each such index in front of its call. One that cannot be moved is an error. `source` gives
// the preprocessed text, and is called only for a module that has such an argument. Returns
// false, and does nothing, if that text uses `temporary_name`.
bool evaluate_out_indices_first(std::vector<uint32_t>& words, const std::string& file,
                                const std::function<std::string()>& source,
                                Diagnostics& diagnostics);

// Gives whatever is called `temporary_alias` its name back.
void restore_temporary_name(std::vector<uint32_t>& words);

}  // namespace genslc::frontend
