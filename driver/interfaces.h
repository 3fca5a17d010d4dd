#pragma once

#include <optional>

#include "ir/shader.h"

namespace genslc::driver {

// The first varying or loose uniform that two neighbouring stages declare with different types. The
// error's location is in the consumer.
std::optional<ir::Error> find_mismatch(const ir::Shader& producer, const ir::Shader& consumer);

// A GL uniform belongs to the whole program, so an initialiser in one stage holds in all of them.
void share_initialisers(std::span<ir::Shader> shaders);

}  // namespace genslc::driver
