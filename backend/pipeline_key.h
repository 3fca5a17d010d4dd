#pragma once

#include "ir/interface.h"
#include "isa/gen/launch_state.h"
#include "passes/lower/emulated_state.h"

namespace genslc::backend {

// Where the driver wants a descriptor in the tables. If an index is negative, the compiler picks
// one.
struct DriverBinding {
  uint32_t set = 0, binding = 0;
  uint32_t count = 1;
  int32_t first_surface = -1, first_sampler = -1;

  bool operator==(const DriverBinding&) const = default;
};

// The pipeline state that changes the code.
struct PipelineKey {
  uint8_t color_targets = 0;     // 0: one for each output, and one for gl_FragColor.
  bool flat_shade = false;       // glShadeModel(GL_FLAT).
  bool two_sided_color = false;  // Back faces read gl_BackColor.
  bool clamp_color = false;      // Clamps GL's colour varyings to 0..1.

  bool sample_shading = false;  // The fragment shader runs for each sample, whether or not it asks.
  bool alpha_to_coverage = false;
  bool coarse_pixels = false;   // The shading rate may be less than one invocation for each pixel.
  bool base_workgroup = false;  // A dispatch may start at a workgroup other than the first.
  // Only where there is a setup kernel.
  gen::DepthStencilUse depth_stencil = {.tests_depth = true, .writes_depth = true};
  // Every access to a buffer is checked against its size, so none is pushed.
  bool robust_buffer_access = false;
  // The views to draw, as bits, or 0 without multiview. The driver multiplies each draw's instance
  // count, and each attribute's divisor, by their number. A view is drawn to its own layer.
  uint32_t view_mask = 0;
  // In each patch of the draw. 0 if unknown: a stage that needs it then reads a uniform.
  uint8_t patch_vertices = 0;

  // What a stage that is compiled apart cannot learn from its neighbour.
  // Lines, triangles or quads. If unknown, the control stage reads a uniform.
  ir::Primitive patch_domain = ir::Primitive::unknown;
  bool has_geometry_stage = false;

  // The length of an array of descriptors that neither the shader nor `bindings` gives one. While
  // it is 0, such an array goes in the bindless heap if it has a variable index.
  uint16_t unsized_array_length = 0;
  uint32_t push_register_limit = 0;  // 0: the hardware's.
  std::vector<DriverBinding> bindings;
  passes::EmulatedState emulated;

  // If the driver has not given the number, a patch may have as many as the hardware allows.
  unsigned most_patch_vertices() const {
    return patch_vertices != 0 ? patch_vertices : gen::max_patch_vertices;
  }

  // Null if there is none, or the resource is not a descriptor.
  const DriverBinding* binding_of(const ir::Resource& resource) const {
    if (!is_descriptor(resource.kind)) return nullptr;
    for (const DriverBinding& given : bindings) {
      if (given.set == resource.set && given.binding == resource.binding) return &given;
    }
    return nullptr;
  }

  bool operator==(const PipelineKey&) const = default;
};

}  // namespace genslc::backend
