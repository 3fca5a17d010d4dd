#pragma once

#include "backend/gen/program.h"
#include "ir/shader.h"
#include "isa/target.h"

namespace genslc::backend {

// Refuses a feature that the target lacks, and names the oldest target that has it.
void require(const isa::Target& target, isa::Feature feature, std::string_view what,
             ir::Location location = {});

// Does so for the shader's stage, and for each of its operations that some targets lack.
void require_features(const isa::Target& target, const ir::Shader& shader);

// Refuses a SIMD width that was asked for.
[[noreturn]] void refuse_width(const isa::Target& target, unsigned simd, std::string_view reason,
                               ir::Location location = {});

// Whether the shader could tell how its invocations are grouped.
bool sees_subgroups(const ir::Shader& shader);

// A stage ahead of the rasteriser has one width. Refuses another, if the shader could tell.
void require_subgroup_size(const isa::Target& target, const ir::Shader& shader, unsigned simd);

// Refuses control flow that nests deeper than the target's mask stack, if it has one.
void require_stack_room(const isa::Target& target, const Program& program);

// Refuses more scratch memory than a thread can have.
void require_scratch(const isa::Target& target, bool is_compute, unsigned bytes);

}  // namespace genslc::backend
