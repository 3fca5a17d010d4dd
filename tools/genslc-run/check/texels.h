#pragma once

#include "ir/interpreter.h"
#include "tools/genslc-run/launch.h"

namespace genslc::tools {

// Performs a texture or image operation for the interpreter, using the simulator's filtering. The
// reference and the machine can then differ only in what the compiled code asks of the sampler.
ir::Components serve_texel(const ir::TexelRequest& request, std::span<const ir::Components> quad,
                           const ir::Resource& resource, const sim::Surface& surface,
                           const sim::SamplerState& sampler);

}  // namespace genslc::tools
