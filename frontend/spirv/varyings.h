// Inputs are loaded once, at the start. Outputs are locals, stored once, at the end.

#pragma once

#include <bitset>

#include "frontend/spirv/system_values.h"

namespace genslc::frontend {

class Varyings {
 public:
  Varyings(Context& context, FragCoordConvention convention)
      : c_(context), convention_(convention) {}

  // Every Input and Output variable in use must be reserved before any is added.
  void reserve(const Type& type, SpvStorageClass storage, const Decorations& decorations);
  Pointer add_input(const Type& type, const Decorations& decorations);
  Pointer add_output(const Type& type, const Decorations& decorations, ir::Location location);
  void store_outputs();

 private:
  static constexpr size_t location_count = 128;

  // A scalar or vector on the way down from its variable, with what it inherits.
  struct Leaf {
    Pointer pointer;
    Decorations decorations;
    uint32_t array_index = 0;
  };
  struct Output {
    Leaf root;
    ir::Location location;
  };

  bool needs_locations(SpvStorageClass storage) const;
  Leaf root_of(const Pointer& pointer, SpvStorageClass storage, Decorations decorations);
  template <class Visit>
  void for_each_leaf(const Leaf& root, Visit&& visit);
  template <class Visit>
  void walk(const Leaf& at, Visit& visit);
  ir::Varying describe(const Leaf& leaf, ir::Builtin builtin) const;
  Value load_input(const Leaf& leaf);
  void store_output(const Leaf& leaf);
  void emit_output(ir::Varying varying, Value value);
  void store_user_clip_distances();

  Context& c_;
  FragCoordConvention convention_;
  std::bitset<location_count> taken_locations_;
  std::vector<Output> outputs_;
  Value position_ = Value::none;
  Value clip_vertex_ = Value::none;

  std::string name_;  // Of the leaf being visited, as is the location.
  int32_t location_ = ir::unassigned;
};

}  // namespace genslc::frontend
