#pragma once

#include "frontend/spirv/context.h"

namespace genslc::frontend {

struct FragCoordConvention {
  bool flipped = false;  // Rows are counted from the render target's last row.
  bool integer_centre = false;
};

// Returns the value of a built-in input that is not a varying. Throws if it is not supported.
Value load_builtin(Context& context, SpvBuiltIn builtin, std::string_view name,
                   FragCoordConvention convention);

[[noreturn]] void refuse_builtin(SpvBuiltIn builtin, std::string_view name);

}  // namespace genslc::frontend
