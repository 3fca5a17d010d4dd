// Computes gl_LocalInvocationID from the invocation's index, for a driver that pushes no ids.

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {

bool derive_invocation_ids(Shader& shader, const Context& context) {
  const auto is_id = [](Inst inst) {
    return inst.is(Op::load_system) && inst.index() == uint32_t(SystemValue::local_invocation_id);
  };
  if (!shader.layout || !contains(shader.code, is_id)) return false;
  const std::array<uint32_t, 3> size = shader.interface.modes.workgroup_size;
  rewrite(shader, context, no_rules, [&](Rewriter& b, Inst inst) {
    if (!is_id(inst)) return b.copy(inst);
    const unsigned axis = inst.detail();
    if (size[axis] == 1) return b.i32(0);
    uint32_t stride = 1;
    for (unsigned i = 0; i < axis; ++i) stride *= size[i];
    const Value index =
        b.emit(Op::load_system, Type::i32, {}, {uint32_t(SystemValue::local_invocation_index)});
    const Value steps = b.alu(Op::udiv, {index, b.i32(stride)});
    const bool is_slowest = stride * size[axis] == shader.interface.modes.workgroup_invocations();
    return is_slowest ? steps : b.alu(Op::umod, {steps, b.i32(size[axis])});
  });
  return true;
}

}  // namespace genslc::passes
