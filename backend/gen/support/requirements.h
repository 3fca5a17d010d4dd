// Refuses what a target cannot do, with an error that names the oldest target that can.

#pragma once

#include "ir/shader.h"
#include "isa/target.h"

namespace genslc::backend {

// `what` is the name that users know the feature by.
void require(const isa::Target& target, isa::Feature feature, std::string_view what,
             ir::Location location = {});

// Requires the features that the shader's stage and operations need.
void require_features(const isa::Target& target, const ir::Shader& shader);

// Requires what the shader's modes and captured outputs ask for. It must still have its own types.
void require_modes(const isa::Target& target, const ir::Shader& shader);

// Refuses a SIMD width that was asked for.
[[noreturn]] void refuse_width(const isa::Target& target, unsigned simd, std::string_view reason,
                               ir::Location location = {});

// Whether the shader's results can depend on the size of a subgroup.
bool sees_subgroups(const ir::Shader& shader);

// A stage ahead of the rasteriser has only the narrowest width. Refuses a wider `simd` if the
// shader's results would depend on it.
void require_subgroup_size(const isa::Target& target, const ir::Shader& shader, unsigned simd);

// Refuses control flow that nests deeper than the target's mask stack, if it has one.
void require_stack_room(const isa::Target& target, unsigned loops, unsigned ifs,
                        ir::Location location);

// Refuses more scratch memory than a thread can have.
void require_scratch(const isa::Target& target, bool is_compute, unsigned bytes);

}  // namespace genslc::backend
