// glslang has no limits of its own, and some short sources cost it all the time or memory there is.
// This measures a source first, with its includes and macros, and without building their text.

#pragma once

#include "frontend/diagnostic.h"
#include "frontend/glsl/includes.h"
#include "frontend/glsl/text.h"

namespace genslc::frontend {

// The first limit that the source is over. Both sides of every #if count.
std::optional<Diagnostic> check_size(const std::string& name, const SourceText& source,
                                     const std::vector<Define>& defines, IncludeFiles& includes);

}  // namespace genslc::frontend
