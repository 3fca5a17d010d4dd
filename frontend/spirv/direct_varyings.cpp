#include "frontend/spirv/direct_varyings.h"

#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

// Emits code that runs emit(i) only for the i below `count` that equals the index.
void for_chosen(ir::Builder& b, Index index, size_t count, auto&& emit) {
  if (index.is_fixed()) {
    if (index.fixed < count) emit(index.fixed);
    return;
  }
  const Value chosen = index.value(b);
  for (uint32_t i = 0; i < count; ++i) {
    b.begin_if(b.ieq(chosen, b.i32(i)));
    emit(i);
    b.end();
  }
}

}  // namespace

Pointer DirectVaryings::create_variable(const Type& type, bool is_output) {
  const Pointer pointer{.type = &type,
                        .space = Pointer::Space::varying,
                        .read_only = !is_output,
                        .first_field = static_cast<uint32_t>(fields_.size())};
  fields_.resize(fields_.size() + type.field_count);
  return pointer;
}

// The elements of a field must be added in order.
void DirectVaryings::add_leaf(const Pointer& pointer, VaryingLeaf leaf) {
  fields_[pointer.first_field].push_back({std::move(leaf)});
}

Value DirectVaryings::read(const Pointer& pointer, auto&& read_component) {
  std::vector<Element>& field = fields_[pointer.first_field];
  const auto whole = [&](Element& varying) {
    return make_vector(b_, varying.leaf.declared().type.rows,
                       [&](unsigned c) { return read_component(varying, c); });
  };
  const Index element = pointer.element;
  Value value =
      whole(field[element.is_fixed() && element.fixed < field.size() ? element.fixed : 0]);
  for (uint32_t i = 1; !element.is_fixed() && i < field.size(); ++i) {
    const Value is_chosen = b_.splat(b_.ieq(element.value(b_), b_.i32(i)), b_.type_of(value).rows);
    value = b_.select(is_chosen, whole(field[i]), value);
  }
  return pointer.vector ? extract_component(b_, value, pointer.component) : value;
}

Value DirectVaryings::load(const Pointer& pointer) {
  const Value vertex = pointer.vertex.value(b_);
  return read(pointer, [&](Element& varying, unsigned component) {
    if (interface_.modes.stage == ir::Stage::fragment)
      return varying.leaf.read(b_, Op::load_input, {}, component);
    return varying.leaf.read(b_, pointer.read_only ? Op::load_vertex_input : Op::load_patch_output,
                             {&vertex, 1}, component);
  });
}

Value DirectVaryings::interpolate(const Pointer& pointer, Op op, std::span<const Value> operands) {
  return read(pointer, [&](Element& varying, unsigned component) {
    if (varying.leaf.declared().interpolation == ir::Interpolation::flat)
      return varying.leaf.read(b_, Op::load_input, {}, component);
    if (op != Op::load_input) return varying.leaf.read(b_, op, operands, component);
    if (!varying.at_centroid) varying.at_centroid = varying.leaf.sampled_at(ir::Sampling::centroid);
    return varying.at_centroid->read(b_, op, {}, component);
  });
}

void DirectVaryings::store(const Pointer& pointer, Value value) {
  require(!pointer.read_only, "a store to an input");
  const Value vertex = pointer.vertex.value(b_);
  std::vector<Element>& field = fields_[pointer.first_field];
  for_chosen(b_, pointer.element, field.size(), [&](uint32_t element) {
    VaryingLeaf& leaf = field[element].leaf;
    const unsigned rows = leaf.declared().type.rows;
    const auto write = [&](unsigned c) {
      leaf.write(b_, Op::store_patch_output, {&vertex, 1}, c,
                 pointer.vector ? value : b_.extract(value, c));
    };
    if (pointer.vector) return for_chosen(b_, pointer.component, rows, write);
    for (unsigned c = 0; c < rows; ++c) write(c);
  });
}

}  // namespace genslc::frontend
