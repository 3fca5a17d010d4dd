#include "passes/glsl/matrix_signs.h"

#include <algorithm>

namespace genslc::passes {
namespace {

using namespace ir;

bool is_negated_matrix(Inst inst) {
  return inst.is(Op::matrix) && std::ranges::all_of(inst.operands(), [&](Value column) {
           return inst.code()[column].is(Op::fneg);
         });
}

Value negated(Builder& b, Value value) {
  const unsigned count = b.type_of(value).columns;
  std::array<Value, max_rows> columns;
  for (unsigned i = 0; i < count; ++i) {
    const Inst column = b[b.column(value, i)];
    columns[i] = column.is(Op::fneg) ? column.operand(0) : b.fneg(column);
  }
  return b.matrix(std::span(columns).first(count));
}

}  // namespace

Value move_sign_out_of_product(Builder& b, Value left, Value right) {
  if (is_negated_matrix(b[left])) return negated(b, b.alu(Op::matmul, {negated(b, left), right}));
  if (is_negated_matrix(b[right])) return negated(b, b.alu(Op::matmul, {left, negated(b, right)}));
  return Value::none;
}

}  // namespace genslc::passes
