// Splits operations on vectors and matrices into operations on scalars. Dot products, matrix
// products and their kin become multiplies and adds.

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

using Scalars = std::array<Value, max_rows>;

Scalars scalars_of(Builder& b, Value vector) {
  Scalars scalars{};
  for (unsigned i = 0; i < b.type_of(vector).rows; ++i) scalars[i] = b.extract(vector, i);
  return scalars;
}

Scalars row_of(Builder& b, Value matrix, unsigned row) {
  Scalars scalars{};
  for (unsigned i = 0; i < b.type_of(matrix).columns; ++i)
    scalars[i] = b.extract(b.column(matrix, i), row);
  return scalars;
}

Value dot(Builder& b, const Scalars& x, const Scalars& y, unsigned count) {
  Value sum = b.fmul(x[0], y[0]);
  for (unsigned i = 1; i < count; ++i) sum = b.fadd(sum, b.fmul(x[i], y[i]));
  return sum;
}

Value dot(Builder& b, Value x, Value y) {
  const Scalars xs = scalars_of(b, x);
  return dot(b, xs, scalars_of(b, y), b.type_of(x).rows);
}

// Builds the value of `inst` from element(column, row).
Value assemble(Rewriter& b, Inst inst, auto&& element) {
  const Type type = inst.type();
  // Vectors are mostly used whole. An `extract` among the users only makes this estimate too high,
  // which is safe.
  const int uses = static_cast<int>(b.uses().count(inst));
  Scalars columns;
  for (unsigned c = 0; c < type.columns; ++c) {
    Scalars rows;
    for (unsigned r = 0; r < type.rows; ++r) {
      rows[r] = element(c, r);
      b.expect_uses(rows[r], uses);
    }
    columns[c] = b.vec(std::span(rows).first(type.rows));
  }
  return b.matrix(std::span(columns).first(type.columns));
}

Value split_algebra(Rewriter& b, Inst inst) {
  const Value x = b.map(inst.operand(0));
  const Value y = b.map(inst.operand(inst.operand_count() - 1));
  const unsigned inner = b.type_of(y).rows;
  switch (inst.op()) {
    case Op::fdot: return dot(b, x, y);
    case Op::flength: return inner == 1 ? b.fabs(x) : b.alu(Op::fsqrt, {dot(b, x, x)});
    case Op::fnormalize: {
      if (inner == 1) return b.alu(Op::fsign, {x});
      const Value scale = b.alu(Op::frsq, {dot(b, x, x)});
      b.expect_uses(scale, static_cast<int>(inner));
      return assemble(b, inst,
                      [&](unsigned, unsigned r) { return b.fmul(b.extract(x, r), scale); });
    }
    case Op::fcross: {
      const Scalars xs = scalars_of(b, x);
      const Scalars ys = scalars_of(b, y);
      return assemble(b, inst, [&](unsigned, unsigned r) {
        const Value plus = b.fmul(xs[(r + 1) % 3], ys[(r + 2) % 3]);
        return b.fsub(plus, b.fmul(xs[(r + 2) % 3], ys[(r + 1) % 3]));
      });
    }
    case Op::transpose:
      return assemble(b, inst,
                      [&](unsigned c, unsigned r) { return b.extract(b.column(x, r), c); });
    default:
      return assemble(b, inst, [&](unsigned c, unsigned r) {
        const bool is_row_vector = !b.type_of(x).is_matrix();
        const Scalars left = is_row_vector ? scalars_of(b, x) : row_of(b, x, r);
        return dot(b, left, scalars_of(b, b.column(y, is_row_vector ? r : c)), inner);
      });
  }
}

Value split_componentwise(Rewriter& b, Inst inst) {
  return assemble(b, inst, [&](unsigned, unsigned row) {
    Scalars operands;
    for (unsigned i = 0; i < inst.operand_count(); ++i)
      operands[i] = b.extract(b.map(inst.operand(i)), row);
    return b.emit(inst.op(), inst.type().scalar(), std::span(operands).first(inst.operand_count()));
  });
}

}  // namespace

bool scalarise(Shader& shader, const Context& context) {
  rewrite(shader, context, early | lowering, [](Rewriter& b, Inst inst) {
    if (inst.has(vector_algebra)) return split_algebra(b, inst);
    if (inst.has(componentwise) && !inst.type().is_scalar()) return split_componentwise(b, inst);
    return b.copy(inst);
  });
  return true;
}

}  // namespace genslc::passes
