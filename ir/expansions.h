// Operations that several front ends have and the IR lacks, written with those that it has. They
// take scalars or vectors.

#pragma once

#include "ir/builder.h"
#include "ir/interface.h"

namespace genslc::ir {

Value add_saturating(Builder& b, Value x, Value y, bool is_signed);
Value subtract_saturating(Builder& b, Value x, Value y, bool is_signed);
// (x + y) / 2, with no overflow.
Value average(Builder& b, Value x, Value y, bool is_signed, bool rounds_up);
// |x - y|, as an unsigned number.
Value distance(Builder& b, Value x, Value y, bool is_signed);

// In SPIR-V's order.
enum class Rounding : uint8_t { nearest_even, towards_zero, up, down };
// Converts floats to `element`, correctly rounded whatever the builder's float controls are. It
// leaves the builder exact.
Value convert_rounding(Builder& b, Value x, Type element, Rounding mode);

// Whether the condition holds in any active invocation of this one's quad.
Value any_in_quad(Builder& b, Value condition);

// gl_ShadingRateEXT: two bits for the logarithm of each side of a pixel, with the height's lowest.
Value shading_rate(Builder& b);

// The local invocation id that makes each four consecutive invocations a square of the workgroup.
Value invocation_id_in_quads(Builder& b, const Modes& modes);

}  // namespace genslc::ir
