// The parts of lower_urb_access.

#pragma once

#include "backend/gen/layout/urb_layout.h"
#include "passes/rewriter.h"

namespace genslc::backend {

// For a control stage whose domain is not known.
void place_levels_at_run_time(ir::Shader& shader, const passes::Context& context);
void lower_patch_outputs(ir::Shader& shader, const passes::Context& context,
                         const UrbLayout& layout);
void lower_emits(ir::Shader& shader, const passes::Context& context, const UrbLayout& layout);
// For a geometry stage whose vertices each have a URB entry of their own.
void lower_allocating_emits(ir::Shader& shader, const passes::Context& context,
                            const UrbLayout& layout);
// For the one vertex of a vec4 vertex or evaluation thread.
void lower_vertex_outputs(ir::Shader& shader, const passes::Context& context,
                          const UrbLayout& layout);

// Gathers the stores to a vertex's outputs, by their dword in it.
class VertexRewriter : public passes::Rewriter {
 protected:
  VertexRewriter(const ir::Shader& shader, const passes::Context& context, const UrbLayout& layout);

  void note_store(ir::Inst store);
  // The dwords of a run. Those of the header that the shader does not write are zero.
  std::vector<ir::Value> dwords_of(DwordRun run);
  void write(unsigned slot, ir::Value further, std::vector<ir::Value> dwords);
  void write_vertex(unsigned slot, ir::Value further);

  const ir::Modes& modes_;
  const UrbLayout& layout_;
  std::vector<ir::Value> outputs_;
};

}  // namespace genslc::backend
