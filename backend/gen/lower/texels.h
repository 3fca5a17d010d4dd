#pragma once

#include "isa/target.h"
#include "passes/rewriter.h"

namespace genslc::backend {

bool needs_texture_lowering(const isa::Target& target, const ir::Shader& shader, ir::Inst inst);
ir::Value lower_texture(passes::Rewriter& b, const isa::Target& target, const ir::Shader& shader,
                        ir::Inst inst);

// If the data port cannot read the image's format, this loads the same bytes through a view with an
// integer format, and converts them. The view's format is stored in the instruction's detail.
bool needs_image_lowering(const isa::Target& target, const ir::Shader& shader, ir::Inst inst);
ir::Value lower_image_load(passes::Rewriter& b, const isa::Target& target, const ir::Shader& shader,
                           ir::Inst inst);

}  // namespace genslc::backend
