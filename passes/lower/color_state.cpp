#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {

void apply_color_state(Shader& shader, const Context& context, bool flat_shade, bool clamp_color) {
  for (Varying& input : shader.interface.inputs) {
    if (input.interpolation != Interpolation::shade_model) continue;
    input.interpolation = flat_shade ? Interpolation::flat : Interpolation::smooth;
  }
  if (!clamp_color || shader.stage() == Stage::fragment) return;
  rewrite(shader, context, no_rules, [&](Rewriter& b, Inst inst) {
    if (!inst.is(Op::store_output)) return b.copy(inst);
    const std::string& name = shader.interface.outputs[inst.index()].name;
    if (!name.starts_with("gl_") || !name.ends_with("Color")) return b.copy(inst);
    return b.emit(Op::store_output, Type::none, {b.alu(Op::fsat, {b.map(inst.operand(0))})},
                  inst.immediates());
  });
}

}  // namespace genslc::passes
