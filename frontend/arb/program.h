// Translates ARB_vertex_program and ARB_fragment_program assembly directly to IR.
//
// Varyings and attributes get their GLSL names, so that an assembly stage links with a GLSL stage.
// Parameters become loose uniforms of four floats, named as in the source but with every default
// spelled out, as in "state.matrix.texture[0].row[2]". Each stage has its own "program" parameters,
// such as "vertex_program.local[3]" and "fragment_program.env[0]".

#pragma once

#include "frontend/glsl/compiler.h"

namespace genslc::frontend {

// Whether it starts with "!!ARB", after any blanks.
bool is_arb_program(std::string_view text);

// Throws ir::Error.
ir::Shader import_arb_program(const Source& source,
                              DepthTextureMode depth_mode = DepthTextureMode::luminance);

}  // namespace genslc::frontend
