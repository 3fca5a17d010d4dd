// Stores the outputs of the reference's graphics stages, and supplies them as inputs to the next
// stage.

#pragma once

#include "tools/genslc-run/check/outcome.h"

namespace genslc::tools {

class ReferenceVaryings {
 public:
  ReferenceVaryings(World& world, Outcome& outcome) : world_(world), outcome_(outcome) {}

  // Returns false if the stage before produced no vertices.
  bool begin_stage(const ir::Shader& shader);
  unsigned invocations() const;

  // Each returns an absent cell for a value that was not written.
  Cell input(const ir::Varying& input, unsigned vertex, unsigned component);
  Cell vertex_input(unsigned invocation, ir::Inst load, uint64_t vertex);

  // Each returns null if there is no such vertex.
  Cell* output(uint64_t vertex, uint32_t index, unsigned component);
  Cell* own_output(unsigned invocation, uint32_t index, unsigned component);

  void emit_vertex(unsigned invocation, uint32_t stream);
  void end_primitive(unsigned invocation) { strips_[invocation].is_open = false; }

 private:
  struct Strip {
    unsigned emitted = 0;
    bool is_open = false;
  };

  const ir::Modes& modes() const { return shader_->interface.modes; }
  unsigned output_vertices() const;
  std::vector<unsigned> vertices_written();

  World& world_;
  Outcome& outcome_;
  const ir::Shader* shader_ = nullptr;
  const ir::Shader* producer_ = nullptr;
  std::vector<unsigned> produced_;  // The indices of the vertices that the producer wrote.
  std::vector<std::vector<Cell>*> outputs_;
  std::vector<Strip> strips_;  // For each geometry invocation.
};

}  // namespace genslc::tools
