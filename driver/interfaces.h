#pragma once

#include <optional>

#include "ir/shader.h"

namespace genslc::driver {

// The first varying or loose uniform that two neighbouring stages declare with different types. The
// error's location is in the consumer.
std::optional<ir::Error> find_mismatch(const ir::Shader& producer, const ir::Shader& consumer);

// What leaves a value undefined or a pipeline invalid, but does not stop the compiler.
struct Mismatch {
  std::string message;
  ir::Location location;  // In the consumer.
};

// Inputs whose size is not that of their output, and bindings that an earlier stage uses for
// another kind of resource.
std::vector<Mismatch> find_vulkan_mismatches(std::span<const ir::Shader> earlier,
                                             const ir::Shader& consumer,
                                             unsigned vulkan_minor_version);

// Nothing for a built-in, whose value the API defines or leaves open.
std::optional<Mismatch> describe_unwritten(const ir::Varying& input, ir::Location read);

// A GL uniform belongs to the whole program, so an initialiser in one stage holds in all of them.
void share_initialisers(std::span<ir::Shader> shaders);

}  // namespace genslc::driver
