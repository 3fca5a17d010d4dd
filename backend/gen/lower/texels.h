#pragma once

#include "passes/rewriter.h"

namespace genslc::backend {

bool needs_texture_lowering(const ir::Shader& shader, ir::Inst inst);
ir::Value lower_texture(passes::Rewriter& b, const ir::Shader& shader, ir::Inst inst);

// The data port reads no normalised or packed format. A load from one reads an integer view of the
// same bytes instead, whose format becomes the instruction's detail, and converts.
bool needs_image_lowering(const ir::Shader& shader, ir::Inst inst);
ir::Value lower_image_load(passes::Rewriter& b, const ir::Shader& shader, ir::Inst inst);

}  // namespace genslc::backend
