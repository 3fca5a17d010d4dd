// Translates input and output variables. Inputs are loaded once, at the start of the shader.
// Outputs are kept in locals, and are stored at the end or for each emitted vertex.
// direct_varyings.h has the exceptions.

#pragma once

#include <bitset>

#include "frontend/spirv/system_values.h"

namespace genslc::frontend {

class Varyings {
 public:
  Varyings(Context& context, FragCoordConvention convention, Escapes& escapes)
      : c_(context), convention_(convention), escapes_(escapes) {}

  // Every Input and Output variable in use must be reserved before any is added.
  void reserve(const Type& type, SpvStorageClass storage, const Decorations& decorations);
  Pointer add_input(const Type& type, const Decorations& decorations, bool is_interpolated);
  Pointer add_output(const Type& type, const Decorations& decorations, ir::Location location);
  void store_outputs();
  void finish();

 private:
  static constexpr size_t location_count = 128;

  // A scalar or vector that a walk over a variable has reached, with the decorations that it
  // inherits.
  struct Leaf {
    Pointer pointer;
    SpvStorageClass storage;
    Decorations decorations;
    uint32_t array_index = 0;
  };
  struct Output {
    Pointer local;
    VaryingLeaf leaf;
    ir::Location location;
    // An unsupported built-in, which is an error only if it is written.
    std::optional<SpvBuiltIn> refused;
    bool was_skipped = false;
  };

  bool needs_locations(SpvStorageClass storage) const;
  bool is_gl_attribute(SpvStorageClass storage) const;
  uint32_t locations_of(const Type& type, SpvStorageClass storage) const;
  Leaf root_of(const Pointer& pointer, SpvStorageClass storage, Decorations decorations);
  template <class Visit>
  void for_each_leaf(const Leaf& root, Visit&& visit);
  template <class Visit>
  void walk(const Leaf& at, Visit& visit);
  bool has_vertices(const Type& type, SpvStorageClass storage,
                    const Decorations& decorations) const;
  Pointer add_direct(const Type& type, SpvStorageClass storage, const Decorations& decorations);
  ir::Builtin builtin_of(const Leaf& leaf) const;
  VaryingLeaf describe(const Leaf& leaf);
  void capture(const Leaf& leaf, ir::Varying& varying);
  Value load_input(const Leaf& leaf);
  bool may_be_written(const Output& output) const;
  void store_output(VaryingLeaf& leaf, Value value);
  void store_user_clip_distances(Value vertex);

  Context& c_;
  FragCoordConvention convention_;
  Escapes& escapes_;
  std::bitset<location_count> taken_locations_;
  std::vector<Output> outputs_;
  std::vector<VaryingLeaf> user_clip_distances_;

  std::string name_;  // The name and the location of the leaf that is being visited.
  int32_t location_ = ir::unassigned;
  std::optional<uint32_t> capture_offset_;  // Nothing if the leaf is not captured.
};

}  // namespace genslc::frontend
