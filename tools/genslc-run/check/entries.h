// The URB entries that go into a compiled stage, and the cells of those that come out.

#pragma once

#include "backend/gen/layout/urb_layout.h"
#include "sim/vertex_thread.h"
#include "tools/genslc-run/check/outcome.h"

namespace genslc::tools {

class Entries {
 public:
  // Passes add to an interface but keep its order, so indices into `source` hold for the stage's.
  Entries(const isa::Target& target, const backend::CompiledStage& stage,
          const ir::Interface& source, bool has_consumer);

  // For a stage that has none before it.
  sim::Vertex invent_vertex(World& world, unsigned number) const;
  sim::Vertex invent_patch(World& world) const;

  // Null for a vertex that was not emitted.
  void record_vertices(std::span<const sim::Vertex* const> vertices, Outcome& outcome) const;
  void record_patch(const sim::Vertex& patch, Outcome& outcome) const;

 private:
  Cell cell_at(const sim::Vertex& entry, std::optional<unsigned> place,
               const ir::Varying& output) const;

  const ir::Interface& compiled_;
  const ir::Interface& source_;
  backend::UrbLayout layout_;
  bool has_consumer_;
};

void put(sim::Vertex& entry, unsigned place, uint32_t bits);
Cell cell_of(uint32_t bits, ir::Type type, bool is_undefined);

}  // namespace genslc::tools
