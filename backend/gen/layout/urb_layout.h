// Where the varyings are in the URB entries that one stage passes to the next. A place counts
// dwords from the start of the URB entry, and a slot is four dwords.
//
//   URB entry of   | Holds, in order
//   ---------------|-------------------------------------------------------------------------------
//   a vertex       | The header, the normalised device coordinates if there is a setup kernel, the
//                  | position, any clip and cull distances, and then the shader's own varyings
//   a patch        | The tessellation levels, the per-patch varyings, and then each vertex
//   a geometry run | The vertex count, the control data and the vertices: see gen::GeometryState

#pragma once

#include <optional>

#include "backend/gen/layout/stage_layout.h"
#include "ir/shader.h"
#include "isa/gen/launch_state.h"

namespace genslc::backend {

// The value of VaryingSlots::first in a layout that genslc chooses. Neighbouring stages must agree
// on `reserves_clip_slots`.
unsigned default_first_varying_slot(const isa::Target& target, bool reserves_clip_slots);

// Renumbers the places of the varyings as the maps say. Throws if a map does not suit the shader.
void move_varyings(ir::Interface& interface, const isa::Target& target, const VaryingSlots& slots);

// The dwords from `first` to just before `end`.
struct DwordRun {
  size_t first, end;
};

class UrbLayout {
 public:
  UrbLayout(const ir::Interface& interface, const isa::Target& target, unsigned first_varying_slot,
            bool is_fixed = false)
      : interface_(interface),
        target_(target),
        first_varying_slot_(first_varying_slot),
        is_fixed_(is_fixed) {}
  UrbLayout(const ir::Shader& shader, const isa::Target& target, unsigned first_varying_slot)
      : UrbLayout(shader.interface, target, first_varying_slot, shader.layout.has_value()) {}

  // Under a driver's fixed layout, the header and the position are varyings like any other, and
  // pushed inputs start at the first slot.
  bool is_fixed() const { return is_fixed_; }
  const isa::Target& target() const { return target_; }
  bool is_vec4() const { return target_.has(isa::Feature::vec4_vertex_stages); }
  bool has_patch_per_lane() const { return target_.has(isa::Feature::eight_patch_dispatch); }
  unsigned invocations_per_thread() const { return gen::invocations_per_control_thread(target_); }
  unsigned first_varying_slot() const { return first_varying_slot_; }
  // These give nothing for a varying that linking removed, or that this kind of URB entry lacks.
  std::optional<unsigned> in_vertex(const ir::Varying& varying, unsigned component) const;
  std::optional<unsigned> in_patch(const ir::Varying& varying, unsigned component,
                                   unsigned vertex) const;
  // The place in the patch for an evaluation shader, and in the vertex for any other stage.
  std::optional<unsigned> of_input(ir::Inst load, unsigned vertex) const;

  unsigned output_vertex_slots() const;
  unsigned most_vertex_slots() const;
  unsigned patch_vertex_slots() const {
    return first_varying_slot_ + interface_.modes.vertex_slots;
  }
  unsigned patch_slots(unsigned vertices) const;
  gen::Domain domain() const;
  // Whether rule W13 applies. The patch header then holds adjusted inner levels for the
  // tessellator, and the slot after it holds the levels as the shader wrote them. A fixed layout
  // has no such slot, so there they are adjusted in place.
  bool raises_inner_levels() const {
    return domain() == gen::Domain::quads && target_.has(isa::Erratum::quad_levels);
  }
  // Fills in every field but those that say how the inputs arrive.
  gen::GeometryState geometry_state() const;
  // Divides the dwords of a vertex that have a value into runs that one message can write. The
  // header is always written, because the fixed pipeline always reads it.
  std::vector<DwordRun> vertex_writes(std::span<const ir::Value> values) const;

 private:
  // This does not depend on the domain, because a control stage may not know it.
  unsigned level_slots() const {
    return gen::patch_header::slots + (target_.has(isa::Erratum::quad_levels) && !is_fixed_);
  }

  const ir::Interface& interface_;
  const isa::Target& target_;
  unsigned first_varying_slot_;
  bool is_fixed_;
};

}  // namespace genslc::backend
