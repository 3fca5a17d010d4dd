#pragma once

#include "passes/rewriter.h"

namespace genslc::backend {

// The operations that need Feature::bit_field_instructions.
inline constexpr ir::Op bit_operations[] = {ir::Op::bitfield_insert,   ir::Op::ibitfield_extract,
                                            ir::Op::ubitfield_extract, ir::Op::bit_reverse,
                                            ir::Op::bit_count,         ir::Op::find_lsb,
                                            ir::Op::pack_half,         ir::Op::unpack_half};

// Emits one of them as shifts and masks.
ir::Value lower_bit_operation(passes::Rewriter& b, ir::Inst inst);

}  // namespace genslc::backend
