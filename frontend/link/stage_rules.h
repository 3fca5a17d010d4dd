// The parts of check_stages().

#pragma once

#include <span>

#include "frontend/link/findings.h"

namespace genslc::frontend::link {

// These check user-defined outputs against the inputs of the next stage.
void check_opengl_varyings(const Unit& producer, const Unit& consumer, Findings& findings);
void check_vulkan_varyings(const Unit& producer, const Unit& consumer, Findings& findings);

void check_builtin_varyings(const Unit& producer, const Unit& consumer, Findings& findings);
// In a separable program, each stage that uses gl_PerVertex must redeclare it.
void check_separable_builtins(const Unit& producer, const Unit& consumer, Findings& findings);

// OpenGL's uniforms and buffer blocks belong to the whole program.
void check_uniforms(std::span<const Unit* const> units, Findings& findings);

}  // namespace genslc::frontend::link
