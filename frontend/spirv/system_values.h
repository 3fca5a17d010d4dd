#pragma once

#include "frontend/spirv/context.h"

namespace genslc::frontend {

struct FragCoordConvention {
  bool flipped = false;  // Rows count from the target's last.
  bool integer_centre = false;
};

// The value of a built-in input that is not a varying. Throws if there is no way to get it.
Value load_builtin(Context& context, SpvBuiltIn builtin, std::string_view name,
                   FragCoordConvention convention);

[[noreturn]] void refuse_builtin(SpvBuiltIn builtin, std::string_view name);

}  // namespace genslc::frontend
