#include "frontend/spirv/matrices.h"

#include <bit>

#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

unsigned all_lines(ir::Builder& b, Value matrix) {
  const ir::Type type = b.type_of(matrix);
  require(type.is_matrix() && type.rows == type.columns, "a matrix is not square");
  return (1U << type.rows) - 1;
}

unsigned rank_in(unsigned set, unsigned line) { return std::popcount(set & ((1U << line) - 1)); }

// Expands along a column whose partner (0 with 1, 2 with 3) is missing, which leaves either columns
// 0 and 1 or columns 2 and 3. All sixteen cofactors of a 4x4 matrix are then made from twelve 2x2
// minors, which the builder shares.
unsigned column_to_expand(unsigned columns) {
  for (unsigned column = 0; column < ir::max_rows; ++column) {
    if ((columns >> column & 1) != 0 && (columns >> (column ^ 1) & 1) == 0) return column;
  }
  return std::countr_zero(columns);
}

// Returns the determinant of the submatrix whose rows and columns are given as bit masks.
Value minor_of(ir::Builder& b, Value matrix, unsigned rows, unsigned columns) {
  const unsigned column = column_to_expand(columns);
  Value sum = Value::none;
  for (unsigned row = 0; row < ir::max_rows; ++row) {
    if ((rows >> row & 1) == 0) continue;
    Value term = b.extract(b.column(matrix, column), row);
    if (std::has_single_bit(rows)) return term;
    term = b.fmul(term, minor_of(b, matrix, rows ^ 1U << row, columns ^ 1U << column));
    if ((rank_in(rows, row) + rank_in(columns, column)) % 2 != 0) term = b.fneg(term);
    sum = sum == Value::none ? term : b.fadd(sum, term);
  }
  return sum;
}

Value with_elements(ir::Builder& b, Value matrix, ir::Type element) {
  return make_matrix(b, b.type_of(matrix).columns,
                     [&](unsigned c) { return b.convert(Op::f2f, element, b.column(matrix, c)); });
}

// Computes on a matrix of halves in single precision. The sums of products cancel, which would
// leave too little of a half's precision.
Value in_singles(ir::Builder& b, Value matrix, Value (*function)(ir::Builder&, Value)) {
  return with_elements(b, function(b, with_elements(b, matrix, ir::Type::f32)), ir::Type::f16);
}

}  // namespace

Value determinant(ir::Builder& b, Value matrix) {
  if (b.type_of(matrix).bits == 16) return in_singles(b, matrix, determinant);
  const unsigned all = all_lines(b, matrix);
  return minor_of(b, matrix, all, all);
}

Value inverse(ir::Builder& b, Value matrix) {
  if (b.type_of(matrix).bits == 16) return in_singles(b, matrix, inverse);
  const unsigned all = all_lines(b, matrix);
  const unsigned size = b.type_of(matrix).rows;
  const Value reciprocal = b.alu(Op::frcp, {determinant(b, matrix)});
  return make_matrix(b, size, [&](unsigned column) {
    const Value cofactors = make_vector(b, size, [&](unsigned row) {
      const Value value = minor_of(b, matrix, all ^ 1U << column, all ^ 1U << row);
      return (row + column) % 2 != 0 ? b.fneg(value) : value;
    });
    return scale(b, cofactors, reciprocal);
  });
}

}  // namespace genslc::frontend
