// What the reference's graphics stages write, and what each then reads of the one before.

#pragma once

#include "tools/genslc-run/check/outcome.h"

namespace genslc::tools {

class ReferenceVaryings {
 public:
  ReferenceVaryings(World& world, Outcome& outcome) : world_(world), outcome_(outcome) {}

  // False if the stage before has left nothing to run on.
  bool begin_stage(const ir::Shader& shader);
  unsigned invocations() const;

  // Each gives an absent cell for what was not written.
  Cell input(const ir::Varying& input, unsigned vertex, unsigned component);
  Cell vertex_input(unsigned invocation, ir::Inst load, uint64_t vertex);

  // Each gives null if there is no such vertex.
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
  std::vector<unsigned> produced_;  // Which of the producer's vertices exist.
  std::vector<std::vector<Cell>*> outputs_;
  std::vector<Strip> strips_;  // For each geometry invocation.
};

}  // namespace genslc::tools
