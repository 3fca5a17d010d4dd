#pragma once

#include <span>

#include "ir/shader.h"

namespace genslc::driver {

// A GL uniform belongs to the whole program, so an initialiser in one stage holds in all of them.
void share_initialisers(std::span<ir::Shader> shaders);

}  // namespace genslc::driver
