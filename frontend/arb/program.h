// ARB_vertex_program and ARB_fragment_program assembly, straight to IR.
//
// Varyings and attributes get the names that GLSL has for them, so that either kind of stage links
// with the other. Parameters are loose uniforms of four floats, named as in the source with every
// default spelled out: "state.matrix.texture[0].row[2]". Each stage has its own "program" ones:
// "vertex_program.local[3]", "fragment_program.env[0]".

#pragma once

#include "frontend/glsl/compiler.h"

namespace genslc::frontend {

// Whether it starts with "!!ARB", after any blanks.
bool is_arb_program(std::string_view text);

// Throws ir::Error.
ir::Shader import_arb_program(const Source& source,
                              DepthTextureMode depth_mode = DepthTextureMode::luminance);

}  // namespace genslc::frontend
