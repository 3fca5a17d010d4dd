// IR text as a source: what a driver with its own front end gives, and what `--emit=ir` writes.

#pragma once

#include <string_view>

#include "ir/shader.h"

namespace genslc::driver {

// Whether the first word outside a comment starts the line `shader` of the IR.
bool is_ir(std::string_view text);

// Throws an ir::Error that names the line, unless the passes and back ends can rely on the shader.
ir::Shader read_ir(std::string_view text);

}  // namespace genslc::driver
