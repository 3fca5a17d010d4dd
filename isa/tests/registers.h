// Operands by register number, for tests on targets whose registers have 32 bytes.
#pragma once

#include "isa/gen/operand.h"

namespace genslc::gen {

constexpr Operand grf(unsigned reg, Type type = Type::f, unsigned subreg = 0) {
  return grf_at(reg * 32 + subreg, type);
}
constexpr Operand mrf(unsigned reg, Type type = Type::f, unsigned subreg = 0) {
  return mrf_at(reg * 32 + subreg, type);
}

}  // namespace genslc::gen
