#pragma once

#include <bitset>

#include "ir/op.h"

namespace genslc::ir {

// What a target can do. A back end fills it in; passes lower the rest and form only what is here.
class Features {
 public:
  bool has(Op op) const { return !lacking_[static_cast<size_t>(op)]; }
  void remove(Op op) { lacking_.set(static_cast<size_t>(op)); }

 private:
  std::bitset<op_count> lacking_;
};

}  // namespace genslc::ir
