#pragma once

#include "ir/shader.h"
#include "passes/context.h"

namespace genslc::passes {

// An input that the previous stage never writes, and the first place where it is read.
struct UnwrittenInput {
  ir::Varying input;
  ir::Location location;
};

// Links two consecutive stages, which must both be scalarised. Constant outputs become constants in
// the consumer, and equal outputs are passed once. Outputs that the consumer does not read are
// removed, and the rest are packed. With `two_sided_color`, each colour gets a slot of its own, and
// its back colour gets the next.
std::vector<UnwrittenInput> link_varyings(ir::Shader& producer, ir::Shader& consumer,
                                          const Context& context, bool two_sided_color);

// These place the varyings of a stage whose neighbour is compiled separately. A varying's slot is
// its location. A geometry shader's gl_PrimitiveID takes the last slot, and a patch has room for
// every location.
void place_inputs_by_location(ir::Interface& interface, bool follows_geometry);
void place_outputs_by_location(ir::Interface& interface);

// For a fixed layout, whose modes already give the size of a patch.
void place_as_numbered(ir::Interface& interface);

}  // namespace genslc::passes
