// The shading rate applies only to a fragment shader that has nothing to say about single samples.

#pragma once

#include "ir/shader.h"

namespace genslc::ir {

inline bool can_shade_coarsely(const Shader& shader) {
  if (shader.interface.modes.per_sample) return false;
  for (const Inst inst : shader.code) {
    const bool is_of_samples =
        is_one_of(inst.op(), Op::interpolate_at_sample, Op::load_target) ||
        (inst.is(Op::load_system) && inst.index() == uint32_t(SystemValue::sample_mask_in)) ||
        (inst.is(Op::fence) && (inst.detail() & fence_begins_interlock) != 0);
    const Builtin output =
        inst.is(Op::store_output) ? shader.interface.outputs[inst.index()].builtin : Builtin::none;
    if (is_of_samples || (output != Builtin::none && output != Builtin::frag_color)) return false;
  }
  return true;
}

}  // namespace genslc::ir
