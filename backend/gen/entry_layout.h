// Where varyings are in the URB entries that stages pass on. All places count dwords.
//
//   A vertex       header, position, any clip and cull distances, then the linker's places
//   A patch        tessellation levels, the patch's own varyings, then its vertices
//   Geometry       as gen::GeometryState says

#pragma once

#include <optional>

#include "ir/shader.h"
#include "isa/gen/launch_state.h"

namespace genslc::backend {

class EntryLayout {
 public:
  // Neighbouring stages must agree on `reserves_clip_slots`.
  EntryLayout(const ir::Interface& interface, bool reserves_clip_slots)
      : interface_(interface),
        first_varying_slot_(gen::vue::clip_distance_slot + (reserves_clip_slots ? 2 : 0)) {}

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
  // All but how the inputs arrive.
  gen::GeometryState geometry_state() const;

 private:
  const ir::Interface& interface_;
  unsigned first_varying_slot_;
};

// The writes that cover a vertex's dwords: each starts at a slot and has at most eight. The fixed
// pipeline always reads the header, so that is among them.
struct DwordRun {
  size_t first, end;
};
std::vector<DwordRun> vertex_writes(std::span<const ir::Value> values);

}  // namespace genslc::backend
