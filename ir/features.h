#pragma once

#include <array>
#include <bitset>

#include "ir/op.h"

namespace genslc::ir {

// What a target can do. A back end fills it in; passes lower the rest and form only what is here.
class Features {
 public:
  // `type` is the float type that the operation works on, if any.
  bool has(Op op, Type type = Type::f32) const {
    return !lacking_[size_class(type)][static_cast<size_t>(op)];
  }

  void remove(Op op, Type type) { lacking_[size_class(type)].set(static_cast<size_t>(op)); }
  void remove(Op op) {
    for (Type type : {Type::f16, Type::f32, Type::f64}) remove(op, type);
  }

  // Otherwise an ffma saves an instruction only if no other sum needs its product.
  bool has_one_step_ffma = true;
  // Otherwise all four varyings of a slot have perspective, or none.
  bool chooses_perspective_per_varying = true;

 private:
  static size_t size_class(Type type) { return type.is_float() ? type.bits / 32 : 1; }

  std::array<std::bitset<op_count>, 3> lacking_;
};

}  // namespace genslc::ir
