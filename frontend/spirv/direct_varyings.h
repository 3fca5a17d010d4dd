// The varyings that cannot be copied to and from locals: per-vertex inputs, the outputs that a
// patch's invocations share, and inputs that the shader interpolates explicitly. Each access to one
// becomes its own IR operation. A variable index becomes a selection among all the leaves that it
// could name.

#pragma once

#include <optional>

#include "frontend/spirv/varying_leaf.h"

namespace genslc::frontend {

class DirectVaryings {
 public:
  DirectVaryings(ir::Builder& builder, const ir::Interface& interface)
      : b_(builder), interface_(interface) {}

  // `type` is the type for one vertex. Call add_leaf() for each of its leaves afterwards.
  Pointer create_variable(const Type& type, bool is_output);
  void add_leaf(const Pointer& pointer, VaryingLeaf leaf);

  // These access a scalar or vector.
  Value load(const Pointer& pointer);
  void store(const Pointer& pointer, Value value);
  // If `op` is load_input, this interpolates at the centroid.
  Value interpolate(const Pointer& pointer, Op op, std::span<const Value> operands);

 private:
  struct Element {
    VaryingLeaf leaf;
    std::optional<VaryingLeaf> at_centroid;
  };

  Value read(const Pointer& pointer, auto&& read_component);

  ir::Builder& b_;
  const ir::Interface& interface_;
  std::vector<std::vector<Element>> fields_;  // For each field, its leaf in each array element.
};

}  // namespace genslc::frontend
