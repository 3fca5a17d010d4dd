#pragma once

#include "ir/interpreter.h"
#include "tools/genslc-run/launch.h"

namespace genslc::tools {

// Carries out the interpreter's texture or image operation with the simulator's filtering, so that
// the two differ only in what the compiled code asks of the sampler.
ir::Components serve_texel(const ir::TexelRequest& request, std::span<const ir::Components> quad,
                           const ir::Resource& resource, const sim::Surface& surface,
                           const sim::SamplerState& sampler);

}  // namespace genslc::tools
