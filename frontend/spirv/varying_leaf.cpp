#include "frontend/spirv/varying_leaf.h"

#include <algorithm>

#include "frontend/spirv/vectors.h"

namespace genslc::frontend {

VaryingLeaf::VaryingLeaf(ir::Varying declared, ir::NumberKind number,
                         std::vector<ir::Varying>& list, bool has_one_location)
    : declared_(std::move(declared)),
      number_(number),
      list_(&list),
      has_one_location_(has_one_location) {
  const ir::Type type = declared_.type;
  const unsigned dwords = type.rows * (type.bits == 64 ? 2 : 1);
  require(!type.is_bool(), "an input or output is a boolean");
  require(declared_.component == 0 || declared_.component + dwords <= ir::max_rows,
          "a varying runs past the end of its location");
}

VaryingLeaf VaryingLeaf::sampled_at(ir::Sampling sampling) const {
  VaryingLeaf copy(declared_, number_, *list_);
  copy.declared_.sampling = sampling;
  return copy;
}

ir::Type VaryingLeaf::storage_type() const {
  return declared_.type.is_float() && declared_.type.bits <= 32 ? ir::Type::f32 : ir::Type::i32;
}

ir::Immediates VaryingLeaf::dword(unsigned number) {
  if (first_ == unlisted) {
    first_ = static_cast<uint32_t>(list_->size());
    const ir::Type type = declared_.type;
    const unsigned dwords = type.rows * (type.bits == 64 ? 2 : 1);
    for (unsigned done = 0; done < dwords; done += ir::max_rows) {
      ir::Varying& part = list_->emplace_back(declared_);
      part.type = storage_type().vector(std::min(dwords - done, ir::max_rows));
      if (type.bits != 32) part.declared_element = type.scalar();
      if (done == 0) continue;
      part.name += ".zw";
      if (part.capture_buffer != ir::unassigned) part.capture_offset += 4 * done;
      if (has_one_location_)
        part.component = ir::max_rows;
      else if (part.location != ir::unassigned)
        ++part.location;
    }
  }
  return {first_ + number / ir::max_rows, number % ir::max_rows};
}

Value VaryingLeaf::read(ir::Builder& b, Op op, std::span<const Value> operands,
                        unsigned component) {
  const ir::Type type = declared_.type.scalar();
  const auto load = [&](unsigned number) {
    return b.emit(op, storage_type(), operands, dword(number));
  };
  if (type.bits == 32) return load(component);
  if (type.bits < 32) return b.convert(type.is_float() ? Op::f2f : Op::u2u, type, load(component));
  return reinterpret(
      b, make_vector(b, 2, [&](unsigned half) { return load(2 * component + half); }), type);
}

void VaryingLeaf::write(ir::Builder& b, Op op, std::span<const Value> operands, unsigned component,
                        Value scalar) {
  const ir::Type type = declared_.type.scalar();
  const auto store = [&](unsigned number, Value value) {
    std::array<Value, 2> all;
    *std::ranges::copy(operands, all.begin()).out = value;
    b.emit(op, ir::Type::none, std::span(all).first(operands.size() + 1), dword(number));
  };
  if (type.bits == 32) return store(component, scalar);
  if (type.bits < 32) {
    const Op widen = type.is_float()                         ? Op::f2f
                     : number_ == ir::NumberKind::signed_int ? Op::i2i
                                                             : Op::u2u;
    return store(component, b.convert(widen, storage_type(), scalar));
  }
  const Value halves = reinterpret(b, scalar, ir::Type::i32.vector(2));
  for (unsigned half = 0; half < 2; ++half) store(2 * component + half, b.extract(halves, half));
}

}  // namespace genslc::frontend
