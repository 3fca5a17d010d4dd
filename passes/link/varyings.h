#pragma once

#include "ir/shader.h"
#include "passes/context.h"

namespace genslc::passes {

// An input of which the stage before writes nothing, and the first place where it is read.
struct UnwrittenInput {
  ir::Varying input;
  ir::Location location;
};

// Connects two neighbouring stages, both scalarised. The consumer gets constant outputs as
// constants and equal outputs once; outputs that it does not read go; the rest are packed.
// With `two_sided_color`, each colour keeps a slot to itself, with its back colour in the next.
std::vector<UnwrittenInput> link_varyings(ir::Shader& producer, ir::Shader& consumer,
                                          const Context& context, bool two_sided_color);

// For a stage whose neighbour is compiled apart: a varying's location is its slot.
// A geometry shader's gl_PrimitiveID takes the last, and a patch has room for every location.
void place_inputs_by_location(ir::Interface& interface, bool follows_geometry);
void place_outputs_by_location(ir::Interface& interface);

}  // namespace genslc::passes
