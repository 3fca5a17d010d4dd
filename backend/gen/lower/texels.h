#pragma once

#include "isa/target.h"
#include "passes/rewriter.h"

namespace genslc::backend {

bool needs_texture_lowering(const isa::Target& target, const ir::Shader& shader, ir::Inst inst);
ir::Value lower_texture(passes::Rewriter& b, const isa::Target& target, const ir::Shader& shader,
                        ir::Inst inst);

// A load from a format that the data port cannot read takes an integer view of the same bytes
// instead, whose format becomes the instruction's detail, and converts.
bool needs_image_lowering(const isa::Target& target, const ir::Shader& shader, ir::Inst inst);
ir::Value lower_image_load(passes::Rewriter& b, const isa::Target& target, const ir::Shader& shader,
                           ir::Inst inst);

}  // namespace genslc::backend
