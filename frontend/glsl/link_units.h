// Reads the declarations that the link rules need from glslang's syntax trees.

#pragma once

#include <deque>
#include <memory>

#include "frontend/glsl/shader_object.h"
#include "frontend/link/unit.h"

namespace genslc::frontend {

// The declarations of one stage. They are copied out so that they outlive the trees, because
// reporting an error takes another run of glslang's preprocessor.
class LinkUnits {
 public:
  explicit LinkUnits(std::span<const ShaderObject> objects) : objects_(objects) {}

  // Call this between parsing and linking.
  void read_objects(std::deque<glslang::TShader>& shaders);
  void read_linked_stage(const glslang::TIntermediate& tree);

  // If the shader objects break a link rule, this replaces glslang's messages with our own errors
  // and returns false.
  bool check(const GlslOptions& options, Diagnostics& diagnostics) const;

  // The inputs, outputs and uniforms of the linked stage.
  std::shared_ptr<const link::Unit> stage() const { return stage_; }

 private:
  std::span<const ShaderObject> objects_;
  std::vector<link::Unit> units_;
  std::shared_ptr<const link::Unit> stage_;
};

}  // namespace genslc::frontend
