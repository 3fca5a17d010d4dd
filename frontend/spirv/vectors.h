// Helpers that take IR vectors and matrices apart and put them together.

#pragma once

#include "frontend/spirv/pointer.h"

namespace genslc::frontend {

template <class Component>
Value make_vector(ir::Builder& b, unsigned rows, Component&& component) {
  std::array<Value, ir::max_rows> scalars;
  for (unsigned i = 0; i < rows; ++i) scalars[i] = component(i);
  return b.vec(std::span(scalars).first(rows));
}

template <class Column>
Value make_matrix(ir::Builder& b, unsigned count, Column&& column) {
  std::array<Value, ir::max_rows> columns;
  for (unsigned i = 0; i < count; ++i) columns[i] = column(i);
  return b.matrix(std::span(columns).first(count));
}

inline Value first_components(ir::Builder& b, Value vector, unsigned count) {
  const ir::Type type = b.type_of(vector);
  require(count <= type.rows && !type.is_matrix(), "a vector is too short");
  if (count == type.rows) return vector;
  return make_vector(b, count, [&](unsigned i) { return b.extract(vector, i); });
}

inline Value scale(ir::Builder& b, Value vector, Value factor) {
  return b.fmul(vector, b.splat(factor, b.type_of(vector).rows));
}

// An index past the end reads an arbitrary component here, and changes none in insert_component().
inline Value extract_component(ir::Builder& b, Value vector, Index index) {
  const unsigned rows = b.type_of(vector).rows;
  if (index.is_fixed()) return b.extract(vector, index.fixed < rows ? index.fixed : 0);
  Value chosen = b.extract(vector, 0);
  for (unsigned i = 1; i < rows; ++i) {
    chosen = b.select(b.ieq(index.dynamic, b.i32(i)), b.extract(vector, i), chosen);
  }
  return chosen;
}

inline Value insert_component(ir::Builder& b, Value vector, Index index, Value scalar) {
  if (index.is_fixed()) return b.insert(vector, index.fixed, scalar);
  return make_vector(b, b.type_of(vector).rows, [&](unsigned i) {
    return b.select(b.ieq(index.dynamic, b.i32(i)), scalar, b.extract(vector, i));
  });
}

// Reinterprets the bits as another scalar or vector type. The first component is the least
// significant.
inline Value reinterpret(ir::Builder& b, Value value, ir::Type to) {
  const ir::Type from = b.type_of(value);
  require(from.bits * from.rows == to.bits * to.rows && !from.is_matrix() && !to.is_matrix() &&
              !from.is_bool(),
          "a bitcast changes the size");
  if (from.bits == to.bits) return b.emit(Op::bitcast, to, {value});
  const Value bits = b.emit(Op::bitcast, from.as_int(), {value});
  const auto resized = [&](Value scalar) { return b.convert(Op::u2u, to.as_int(), scalar); };
  const Value regrouped = make_vector(b, to.rows, [&](unsigned i) {
    const unsigned first = i * to.bits / from.bits;
    const unsigned skipped = i * to.bits % from.bits;
    const Value source = b.extract(bits, first);
    Value joined = resized(skipped == 0 ? source : b.ushr(source, b.i32(skipped)));
    for (unsigned k = 1; k < to.bits / from.bits; ++k) {
      joined = b.ior(joined, b.ishl(resized(b.extract(bits, first + k)), b.i32(k * from.bits)));
    }
    return joined;
  });
  return b.emit(Op::bitcast, to, {regrouped});
}

}  // namespace genslc::frontend
