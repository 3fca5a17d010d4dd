// NIR has no matrices. It gets each column of a product as a chain that adds up scaled vectors:
//
//   ffma(a0, v.xxxx, ffma(a1, v.yyyy, fmul(a2, v.zzzz)))
//
// Making a product of such a chain again lets the optimiser turn (A * B) * v into A * (B * v).

#include <algorithm>

#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

using Chain = boost::container::static_vector<const nir_alu_instr*, ir::max_rows>;

// Whether it multiplies a vector by a scalar, and may be regrouped.
bool is_link(const nir_alu_instr* alu) {
  if (alu == nullptr || (alu->op != nir_op_ffma && alu->op != nir_op_fmul)) return false;
  const unsigned rows = alu->def.num_components;
  const std::span swizzle = std::span(alu->src[1].swizzle).first(rows);
  return rows >= 2 && rows <= ir::max_rows && !alu->exact && alu->fp_fast_math == 0 &&
         std::ranges::count(swizzle, swizzle[0]) == rows;
}

// Empty unless the instruction ends a whole chain.
Chain chain_to(const nir_alu_instr& last) {
  Chain chain;
  for (const nir_alu_instr* link = &last; is_link(link) && chain.size() < ir::max_rows;) {
    chain.push_back(link);
    if (link->op == nir_op_fmul) return chain;
    if (!nir_alu_src_is_trivial_ssa(link, 2)) break;
    link = nir_src_as_alu_instr(link->src[2].src);
  }
  return {};
}

// Regrouping saves nothing if the product of the matrices is needed anyway.
bool is_only_scaled(nir_def& column) {
  nir_foreach_use(use, &column) {
    nir_instr* user = nir_src_parent_instr(use);
    if (user->type != nir_instr_type_alu || !is_link(nir_instr_as_alu(user)) ||
        use != &nir_instr_as_alu(user)->src[0].src)
      return false;
  }
  return true;
}

// A * b0, A * b1 and so on are the columns of A * B.
Value matrix_of(ir::Builder& b, std::span<const Value> columns, bool may_be_product) {
  std::array<Value, ir::max_rows> factors{};
  for (size_t i = 0; may_be_product && i < columns.size(); ++i) {
    const ir::Inst column = b[columns[i]];
    may_be_product =
        column.is(Op::matmul) && column.operand(0).value() == b[columns[0]].operand(0).value();
    if (may_be_product) factors.at(i) = column.operand(1);
  }
  if (!may_be_product) return b.matrix(columns);
  const Value left = b[columns[0]].operand(0);
  const Value right = b.matrix(std::span(factors).first(columns.size()));
  return b.emit(Op::matmul, product_type(b.type_of(left), b.type_of(right)), {left, right});
}

}  // namespace

bool import_matrix_product(Importer& in, const nir_alu_instr& alu) {
  const Chain chain = chain_to(alu);
  if (chain.size() < 2) return false;
  std::array<Value, ir::max_rows> columns{}, scales{}, rows{};
  bool may_be_product = true;
  for (size_t i = 0; i < chain.size(); ++i) {
    for (unsigned row = 0; row < alu.def.num_components; ++row)
      rows.at(row) = operand_of(in, *chain[i], 0, row);
    columns.at(i) = in.b.vec(std::span(rows).first(alu.def.num_components));
    scales.at(i) = operand_of(in, *chain[i], 1, 0);
    may_be_product &= is_only_scaled(*chain[i]->src[0].src.ssa);
  }
  const Value matrix = matrix_of(in.b, std::span(columns).first(chain.size()), may_be_product);
  const Value vector = in.b.vec(std::span(scales).first(chain.size()));
  in.define(alu.def, in.b.emit(Op::matmul, in.b.type_of(columns[0]), {matrix, vector}));
  return true;
}

}  // namespace genslc::mesa
