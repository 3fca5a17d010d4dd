// Where varyings are in the URB entries that stages pass on. All places count dwords.
//
//   A vertex       header, with a setup kernel NDC, position, any clip and cull distances, then the
//   linker's places A patch        tessellation levels, the patch's own varyings, then its vertices
//   Geometry       as gen::GeometryState says

#pragma once

#include <optional>

#include "ir/shader.h"
#include "isa/gen/launch_state.h"

namespace genslc::backend {

struct DwordRun {
  size_t first, end;
};

class EntryLayout {
 public:
  // Neighbouring stages must agree on `reserves_clip_slots`.
  EntryLayout(const ir::Interface& interface, const isa::Target& target, bool reserves_clip_slots)
      : interface_(interface),
        target_(target),
        first_varying_slot_(gen::vue::clip_distance_slot_of(target) +
                            (reserves_clip_slots ? 2 : 0)) {}

  const isa::Target& target() const { return target_; }
  bool is_vec4() const { return target_.has(isa::Feature::vec4_vertex_stages); }
  bool has_patch_per_channel() const { return target_.has(isa::Feature::eight_patch_dispatch); }
  unsigned invocations_per_thread() const { return gen::invocations_per_control_thread(target_); }
  unsigned first_varying_slot() const { return first_varying_slot_; }
  // Each gives nothing for what has been removed, or has no place there.
  std::optional<unsigned> in_vertex(const ir::Varying& varying, unsigned component) const;
  std::optional<unsigned> in_patch(const ir::Varying& varying, unsigned component,
                                   unsigned vertex) const;
  // In the entry of the vertex, or else of the whole patch.
  std::optional<unsigned> of_input(ir::Inst load, unsigned vertex) const;

  unsigned output_vertex_slots() const;
  unsigned patch_vertex_slots() const {
    return first_varying_slot_ + interface_.modes.vertex_slots;
  }
  unsigned patch_slots(unsigned vertices) const;
  gen::Domain domain() const;
  // Whether the tessellator gets inner levels that may have been raised, by rule W13. The shaders'
  // own then have the slot after the header.
  bool raises_inner_levels() const {
    return domain() == gen::Domain::quads && target_.has(isa::Erratum::quad_levels);
  }
  // All but how the inputs arrive.
  gen::GeometryState geometry_state() const;
  // The writes that cover a vertex's dwords. The fixed pipeline always reads the header, so that is
  // among them.
  std::vector<DwordRun> vertex_writes(std::span<const ir::Value> values) const;

 private:
  // The same for every domain, which a control stage may not know.
  unsigned level_slots() const {
    return gen::patch_header::slots + target_.has(isa::Erratum::quad_levels);
  }

  const ir::Interface& interface_;
  const isa::Target& target_;
  unsigned first_varying_slot_;
};

}  // namespace genslc::backend
