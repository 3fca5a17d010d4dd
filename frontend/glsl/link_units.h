// Reads from glslang's trees what the rules for linking ask about.

#pragma once

#include <deque>
#include <memory>

#include "frontend/glsl/shader_object.h"
#include "frontend/link/unit.h"

namespace genslc::frontend {

// The declarations of one stage. They outlive the trees, because to report an error takes another
// run of glslang's preprocessor.
class LinkUnits {
 public:
  explicit LinkUnits(std::span<const ShaderObject> objects) : objects_(objects) {}

  // Between parsing and linking.
  void read_objects(std::deque<glslang::TShader>& shaders);
  void read_linked_stage(const glslang::TIntermediate& tree);

  // If the objects break a rule, its errors replace glslang's messages and the result is false.
  bool check(const GlslOptions& options, Diagnostics& diagnostics) const;

  // The inputs, outputs and uniforms of the linked stage.
  std::shared_ptr<const link::Unit> stage() const { return stage_; }

 private:
  std::span<const ShaderObject> objects_;
  std::vector<link::Unit> units_;
  std::shared_ptr<const link::Unit> stage_;
};

}  // namespace genslc::frontend
