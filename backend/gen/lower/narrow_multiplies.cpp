// Uses the analysis of integer ranges to find multiplies with a factor that fits in 16 bits.

#include "backend/gen/lower/passes.h"
#include "passes/rewriter.h"

namespace genslc::backend {

using namespace passes;

bool narrow_multiplies(Shader& shader, const Context& context) {
  const auto is_multiply = [](Inst inst) { return inst.is(Op::imul, Type::i32); };
  if (!contains(shader.code, is_multiply)) return false;

  IntegerRanges ranges(shader.code, shader.interface.modes);
  const auto fits_unsigned = [&](Value factor) { return ranges[factor].is_within(0, 65535); };
  const auto fits = [&](Value factor) {
    return fits_unsigned(factor) || ranges[factor].is_within(-32768, 32767);
  };
  rewrite(shader, context, no_rules, [&](Rewriter& b, Inst inst) {
    if (!is_multiply(inst)) return b.copy(inst);
    auto [wide, narrow] = inst.operands<2>();
    // Only the wide factor can keep a sign as a modifier, and only the narrow one be an immediate.
    const bool has_modifier = narrow.is(Op::ineg) || narrow.is(Op::iabs);
    if (fits(wide) && (!fits(narrow) || has_modifier)) std::swap(wide, narrow);
    if (!fits(narrow)) return b.copy(inst);
    return b.alu(fits_unsigned(narrow) ? Op::umul_32x16 : Op::imul_32x16,
                 {b.map(wide), b.map(narrow)});
  });
  return true;
}

}  // namespace genslc::backend
