// The varyings that cannot be copied to and from locals: inputs with an element for each vertex,
// outputs that a patch's invocations share, and inputs that the shader interpolates for itself.
// Each access is an operation of its own. A variable index picks among all the leaves it may name.

#pragma once

#include <optional>

#include "frontend/spirv/varying_leaf.h"

namespace genslc::frontend {

class DirectVaryings {
 public:
  DirectVaryings(ir::Builder& builder, const ir::Interface& interface)
      : b_(builder), interface_(interface) {}

  // Of one vertex. Each of its leaves must then be added.
  Pointer create_variable(const Type& type, bool is_output);
  void add_leaf(const Pointer& pointer, VaryingLeaf leaf);

  // Of a scalar or vector.
  Value load(const Pointer& pointer);
  void store(const Pointer& pointer, Value value);
  // With load_input, at the centroid.
  Value interpolate(const Pointer& pointer, Op op, std::span<const Value> operands);

 private:
  struct Entry {
    VaryingLeaf leaf;
    std::optional<VaryingLeaf> at_centroid;
  };

  Value read(const Pointer& pointer, auto&& read_component);

  ir::Builder& b_;
  const ir::Interface& interface_;
  std::vector<std::vector<Entry>> fields_;  // The leaves of each, by element.
};

}  // namespace genslc::frontend
