// What differs between the commands and state structures of the generations.
#pragma once

#include "isa/target.h"
#include "sim/batch/registers.h"
#include "sim/batch/words.h"

namespace genslc::sim::batch {

struct Dialect {
  Field line_width;  // In 3DSTATE_SF.
  Field clip_far;    // In 3DSTATE_RASTER.
  struct DepthBuffer {
    Field format, level, width, height, first_layer, layers;
  } depth;
  Field stencil_layer_pitch;
  // It has a surface type, as the depth buffer does, in place of an enable bit.
  bool stencil_has_type = false;
  bool stencil_reference_with_blend_constant = false;
  bool declares_pixel_interpolator = true;
  // It counts units of 4 KiB. Otherwise it is a logarithm, starting at 1 KiB.
  bool shared_size_is_linear = false;
  // The levels of a 1D surface lie side by side, and a 3D surface is laid out like an array.
  bool has_uniform_layouts = true;
  // Commands and structures are first translated into Broadwell's. See older_state.h.
  bool is_restated = false;
  bool has_haswell_fields = false;
  unsigned layer_pitch_rows = 4;
  unsigned counts_per_pixel = 1;  // In the counter of pixel invocations.
  mmio::Switch absolute_constants = mmio::absolute_constants;
};

// Throws Trap.
const Dialect& dialect_of(const isa::Target& target);

}  // namespace genslc::sim::batch
