#include "ir/builder.h"

#include <algorithm>

namespace genslc::ir {
namespace {

constexpr unsigned max_alu_operands = 4;

// The canonical order of commutative operands: constants go last, and other values are in the order
// of their definition.
bool is_in_canonical_order(Inst a, Inst b) {
  return a.is_constant() != b.is_constant() ? b.is_constant() : a.value() <= b.value();
}

}  // namespace

Type product_type(Type a, Type b) {
  return a.is_matrix() ? a.column().matrix(b.columns) : a.vector(b.columns);
}

Builder::Builder(uint32_t expected_size) : numbers_(expected_size) {
  code_.reserve(expected_size);
  arm_of_.reserve(expected_size);
}

Value Builder::emit(Op op, Type type, std::span<const Value> operands, Immediates immediates) {
  if (!reachable_) return undef(type);
  const uint32_t properties = info(op).properties;
  if ((properties & pure) == 0) return append(op, type, operands, immediates);

  std::array<Value, max_alu_operands> swapped;
  if ((properties & commutative) != 0 &&
      !is_in_canonical_order(code_[operands[0]], code_[operands[1]])) {
    std::ranges::copy(operands, swapped.begin());
    std::swap(swapped[0], swapped[1]);
    operands = std::span(swapped).first(operands.size());
  }
  if (Value folded = fold(op, type, operands, immediates); folded != Value::none) return folded;
  if (Value simpler = simplify(op, type, operands, immediates); simpler != Value::none) {
    return simpler;
  }

  Value& entry = numbers_.entry(code_, op, type, operands, immediates);
  if (entry == Value::none || !is_visible(entry))
    return entry = append(op, type, operands, immediates);
  if (exact_) code_.make_exact(entry);
  return entry;
}

Value Builder::alu(Op op, std::span<const Value> operands) {
  Type type = type_of(operands[op == Op::select ? 1 : 0]);
  if (is_comparison(op)) type = type.of(Type::boolean);
  if (op == Op::fdot || op == Op::flength) type = type.scalar();
  if (op == Op::matmul) type = product_type(type, type_of(operands[1]));
  if (op == Op::transpose) std::swap(type.rows, type.columns);
  return emit(op, type, operands);
}

Value Builder::constant(Type type, uint64_t bits) {
  return repeated(type, literal(Op::constant, type.scalar(), bits & type.mask()));
}

Value Builder::undef(Type type) {
  // Unreachable code still needs a value of the right type, and cannot emit a `vec`.
  if (!reachable_) return literal(Op::undef, type, 0);
  return repeated(type, literal(Op::undef, type.scalar(), 0));
}

Value Builder::repeated(Type type, Value scalar) {
  if (type.is_scalar()) return scalar;
  const Value vector = splat(scalar, type.rows);
  const std::array columns = {vector, vector, vector, vector};
  return matrix(std::span(columns).first(type.columns));
}

Value Builder::vec(std::span<const Value> scalars) {
  if (scalars.size() == 1) return scalars[0];
  return emit(Op::vec, type_of(scalars[0]).vector(scalars.size()), scalars);
}

Value Builder::splat(Value scalar, unsigned rows) {
  const std::array scalars = {scalar, scalar, scalar, scalar};
  return vec(std::span(scalars).first(rows));
}

Value Builder::extract(Value vector, unsigned component) {
  const Inst inst = code_[vector];
  if (inst.type().is_scalar()) return vector;
  if (inst.is(Op::vec)) return inst.operand(component);
  return emit(Op::extract, inst.type().scalar(), {vector}, {component});
}

Value Builder::insert(Value vector, unsigned component, Value scalar) {
  const unsigned rows = type_of(vector).rows;
  std::array<Value, max_rows> scalars;
  for (unsigned i = 0; i < rows; ++i) scalars[i] = i == component ? scalar : extract(vector, i);
  return vec(std::span(scalars).first(rows));
}

Value Builder::matrix(std::span<const Value> columns) {
  if (columns.size() == 1) return columns[0];
  return emit(Op::matrix, type_of(columns[0]).matrix(columns.size()), columns);
}

Value Builder::column(Value matrix, unsigned index) {
  const Type type = type_of(matrix);
  return type.is_matrix() ? emit(Op::column, type.column(), {matrix}, {index}) : matrix;
}

Value Builder::fold(Op op, Type type, std::span<const Value> operands, Immediates immediates) {
  switch (op) {
    case Op::constant:
    case Op::undef: return literal(op, type, immediates.bits());
    case Op::vec: return fold_reassembly(Op::extract, type, operands);
    case Op::matrix: return fold_reassembly(Op::column, type, operands);
    case Op::extract:
    case Op::column: {
      const Inst whole = code_[operands[0]];
      if (whole.is(Op::undef)) return undef(type);
      if (whole.is(Op::vec) || whole.is(Op::matrix)) return whole.operand(immediates.index);
      return Value::none;
    }
    case Op::select:
      if (const Inst condition = code_[operands[0]]; condition.is_literal()) {
        return operands[condition.bits() != 0 ? 1 : 2];
      }
      if (operands[1] == operands[2] || code_[operands[2]].is(Op::undef)) return operands[1];
      if (code_[operands[1]].is(Op::undef)) return operands[2];
      return fold_truth_value(type, operands);
    case Op::make_double:
    case Op::double_low:
    case Op::double_high:
      if (const Value part = fold_halves(op, operands); part != Value::none) return part;
      return fold_constants(op, type, operands);
    case Op::bitcast:
    case Op::i2i:
    case Op::u2u:
      if (const Inst x = code_[operands[0]];
          x.is(op) && x.type().bits >= type.bits && x.operand(0).type() == type)
        return x.operand(0);
      [[fallthrough]];
    case Op::f2f:
      if (type_of(operands[0]) == type) return operands[0];
      [[fallthrough]];
    default: return info(op).evaluate ? fold_constants(op, type, operands) : Value::none;
  }
}

Value Builder::fold_halves(Op op, std::span<const Value> operands) const {
  const Inst first = code_[operands[0]];
  if (op != Op::make_double)
    return first.is(Op::make_double) ? first.operand(op == Op::double_low ? 0 : 1) : Value::none;
  const Inst second = code_[operands[1]];
  const bool is_one_double = first.is(Op::double_low) && second.is(Op::double_high) &&
                             first.operands()[0] == second.operands()[0];
  return is_one_double ? first.operand(0) : Value::none;
}

// glslang spells `float(c)` and `int(c)` as a choice between 1 and 0.
Value Builder::fold_truth_value(Type type, std::span<const Value> operands) {
  const uint64_t one = type.is_float() ? from_double(1, type) : 1;
  if (type.is_bool() || !code_[operands[1]].is_bits(one) || !code_[operands[2]].is_bits(0))
    return Value::none;
  return convert(type.is_float() ? Op::b2f : Op::b2i, type, operands[0]);
}

// An undef may have any value, so constant folding treats it as zero.
Value Builder::fold_constants(Op op, Type type, std::span<const Value> operands) {
  const auto is_literal = [&](Value value) { return code_[value].is_literal(); };
  for (Value operand : operands) {
    const Inst inst = code_[operand];
    if (inst.is_literal()) continue;
    if (!inst.is(Op::vec) || !std::ranges::all_of(inst.operands(), is_literal)) return Value::none;
  }
  std::array<Value, max_rows> results;
  for (unsigned row = 0; row < type.rows; ++row) {
    std::array<uint64_t, max_alu_operands> bits{};
    std::array<Type, max_alu_operands> types;
    for (size_t i = 0; i < operands.size(); ++i) {
      const Inst scalar = code_[extract(operands[i], row)];
      bits[i] = scalar.bits();
      types[i] = scalar.type();
    }
    results[row] =
        constant(type.scalar(), evaluate(op, type.scalar(), bits, types, float_controls_));
  }
  return vec(std::span(results).first(type.rows));
}

// Folds a vector or matrix that is rebuilt from all the parts of another, in order, to that other.
Value Builder::fold_reassembly(Op part, Type type, std::span<const Value> operands) const {
  if (!code_[operands[0]].is(part)) return Value::none;
  const Inst whole = code_[operands[0]].operand(0);
  for (unsigned i = 0; i < operands.size(); ++i) {
    const Inst inst = code_[operands[i]];
    if (!inst.is(part) || inst.index() != i || inst.operand(0).value() != whole) return Value::none;
  }
  return whole.type() == type ? whole : Value::none;
}

Value Builder::literal(Op op, Type type, uint64_t bits) {
  Value& entry = numbers_.entry(code_, op, type, {}, Immediates::of_bits(bits));
  if (entry != Value::none) return entry;
  arm_of_.push_back(0);
  return entry = code_.append(op, type, {}, Immediates::of_bits(bits));
}

Value Builder::append(Op op, Type type, std::span<const Value> operands, Immediates immediates) {
  arm_of_.push_back(arm_);
  return code_.append(op, type, operands, immediates, location_, exact_);
}

}  // namespace genslc::ir
