// Checks on the imported IR that the interfaces of neighbouring stages agree. Unlike the rules in
// frontend/link, these also apply to SPIR-V input.

#pragma once

#include <optional>

#include "ir/shader.h"

namespace genslc::driver {

// Finds the first varying or loose uniform that two neighbouring stages declare with different
// types. The error's location is in the consumer.
std::optional<ir::Error> find_mismatch(const ir::Shader& producer, const ir::Shader& consumer);

// A warning about something that leaves a value undefined or the pipeline invalid, but does not
// stop the compile.
struct Mismatch {
  std::string message;
  ir::Location location;  // In the consumer.
};

// Finds inputs whose size differs from their output's, and bindings that an earlier stage uses for
// another kind of resource.
std::vector<Mismatch> find_vulkan_mismatches(std::span<const ir::Shader> earlier,
                                             const ir::Shader& consumer,
                                             unsigned vulkan_minor_version);

// Describes an input that is read but never written. Returns nothing for a built-in, whose value
// the API defines or leaves undefined.
std::optional<Mismatch> describe_unwritten(const ir::Varying& input, ir::Location read);

// Copies each loose uniform's initialiser to the other stages, because a GL uniform belongs to the
// whole program.
void share_initialisers(std::span<ir::Shader> shaders);

}  // namespace genslc::driver
