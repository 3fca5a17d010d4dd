#pragma once

#include <array>
#include <bitset>

#include "ir/op.h"

namespace genslc::ir {

// The operations that a target supports. A back end fills this in. Passes lower the operations that
// are missing, and never create one of them.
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

  // If false, an ffma saves an instruction only when no other sum uses its product.
  bool has_one_step_ffma = true;
  // If false, the four components of a varying slot are either all interpolated with perspective
  // correction or all without.
  bool chooses_perspective_per_varying = true;

 private:
  static size_t size_class(Type type) { return type.is_float() ? type.bits / 32 : 1; }

  std::array<std::bitset<op_count>, 3> lacking_;
};

}  // namespace genslc::ir
