// Pipeline state that a shader reads at run time, because it was not known to the compiler. The
// driver supplies each as a member of the stage's loose uniforms.

#pragma once

#include <string_view>

#include "ir/builder.h"
#include "ir/interface.h"

namespace genslc::ir {

// The push_constants resource that holds GL's loose uniforms. No block can have this name.
inline constexpr std::string_view loose_uniforms_name = "loose uniforms";

// The number of vertices in each patch that comes in.
inline constexpr std::string_view patch_size_uniform = "genslc_PatchVertices";
// The Primitive of the tessellation evaluation stage.
inline constexpr std::string_view patch_domain_uniform = "genslc_PatchDomain";

// Loads one of these integers. The first load adds it to the interface.
Value load_state_integer(Builder& b, Interface& interface, std::string_view name);
// Gives a constant if the shader's modes already hold the size.
Value load_patch_size(Builder& b, Interface& interface);

// Loads some dwords of a value from the driver_values resource, which the first load adds. That may
// move the other resources.
Value load_driver_value(Builder& b, Interface& interface, DriverValue value, unsigned first = 0,
                        unsigned count = 1);

}  // namespace genslc::ir
