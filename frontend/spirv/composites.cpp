// Translates the instructions that only rearrange components and members.

#include <algorithm>

#include "frontend/spirv/context.h"
#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

// The parts of an aggregate that a list of literal indices selects. The remaining indices select
// within one matrix or vector.
struct Selection {
  const Type* type;
  uint32_t first_part = 0;
  std::span<const uint32_t> remaining;
};

Selection select_parts(const Type& whole, std::span<const uint32_t> indices) {
  Selection at{&whole, 0, indices};
  for (; !at.remaining.empty() && at.type->is_aggregate(); at.remaining = at.remaining.subspan(1)) {
    const uint32_t index = at.remaining.front();
    if (at.type->is(Type::Kind::array)) {
      require(index < at.type->length, "no such element");
      at.type = at.type->element;
      at.first_part += index * at.type->part_count;
    } else {
      require(index < at.type->members.size(), "no such member");
      at.first_part += at.type->members[index].first_part;
      at.type = at.type->members[index].type;
    }
  }
  return at;
}

Value child(ir::Builder& b, Value parent, uint32_t index) {
  const ir::Type type = b.type_of(parent);
  require(index < (type.is_matrix() ? type.columns : type.rows), "no such component");
  return type.is_matrix() ? b.column(parent, index) : b.extract(parent, index);
}

Value replaced(ir::Builder& b, Value whole, std::span<const uint32_t> indices, Value part) {
  const ir::Type type = b.type_of(whole);
  if (indices.empty()) {
    require(b.type_of(part) == type, "an inserted value has the wrong type");
    return part;
  }
  require(!type.is_scalar(), "no such component");
  const Value changed = replaced(b, child(b, whole, indices[0]), indices.subspan(1), part);
  if (!type.is_matrix()) return b.insert(whole, indices[0], changed);
  return make_matrix(b, type.columns,
                     [&](unsigned c) { return c == indices[0] ? changed : b.column(whole, c); });
}

void extract(Context& c, Instruction inst) {
  const Selection at = select_parts(c.values.type_of(inst[3]), inst.from(4));
  const Parts parts = c.values.parts(inst[3]).subspan(at.first_part, at.type->part_count);
  if (at.type->is(Type::Kind::opaque))
    throw ir::Error::unsupported("copies of structs of samplers");
  if (at.remaining.empty()) return c.values.define(inst.result(), *at.type, parts);
  Value value = parts[0];
  for (uint32_t index : at.remaining) value = child(c.b, value, index);
  c.define(inst, value);
}

void insert(Context& c, Instruction inst) {
  const Type& type = c.values.type_of(inst[4]);
  if (!type.is_aggregate()) {
    return c.define(inst, replaced(c.b, c.values[inst[4]], inst.from(5), c.values[inst[3]]));
  }
  const Selection at = select_parts(type, inst.from(5));
  const std::span<Value> parts = c.values.allocate(type);
  std::ranges::copy(c.values.parts(inst[4]), parts.begin());
  const Parts inserted = c.values.parts(inst[3]);
  require(inserted.size() == at.type->part_count, "an inserted value has the wrong type");
  for (uint32_t position = at.first_part; Value part : inserted) {
    parts[position] = replaced(c.b, parts[position], at.remaining, part);
    ++position;
  }
  c.values.define(inst.result(), type, parts);
}

void construct_aggregate(Context& c, Instruction inst, const Type& type) {
  const std::span<Value> parts = c.values.allocate(type);
  size_t count = 0;
  for (Instruction piece = inst; piece; piece = c.module.continuation_of(piece)) {
    for (Id constituent : piece.from(piece == inst ? 3 : 1)) {
      const Parts given = c.values.parts(constituent);
      require(given.size() <= parts.size() - count, "a composite has too many parts");
      std::ranges::copy(given, parts.subspan(count).begin());
      count += given.size();
    }
  }
  c.values.define(inst.result(), type, parts.first(count));
}

Value construct_vector(Context& c, Instruction inst, ir::Type type) {
  std::array<Value, ir::max_rows> scalars;
  unsigned count = 0;
  for (Id constituent : inst.from(3)) {
    const Value given = c.values[constituent];
    const unsigned rows = c.b.type_of(given).rows;
    require(count + rows <= type.rows && c.b.type_of(given) == type.vector(rows), "a bad vector");
    for (unsigned i = 0; i < rows; ++i) scalars[count++] = c.b.extract(given, i);
  }
  require(count == type.rows, "a bad vector");
  return c.b.vec(std::span(scalars).first(count));
}

void construct(Context& c, Instruction inst) {
  const Type& type = c.types[inst.type()];
  if (!type.is(Type::Kind::numeric)) return construct_aggregate(c, inst, type);
  if (!type.ir.is_matrix()) return c.define(inst, construct_vector(c, inst, type.ir));
  c.define(inst, make_matrix(c.b, type.ir.columns, [&](unsigned i) {
             const Value column = c.values[inst[3 + i]];
             require(c.b.type_of(column) == type.ir.column(), "a bad matrix");
             return column;
           }));
}

void replicate(Context& c, Instruction inst) {
  const Type& type = c.types[inst.type()];
  const Parts given = c.values.parts(inst[3]);
  if (type.is_aggregate()) {
    const std::span<Value> parts = c.values.allocate(type);
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = given[i % given.size()];
    return c.values.define(inst.result(), type, parts);
  }
  require(type.element != nullptr && c.b.type_of(given[0]) == type.element->ir, "a bad composite");
  c.define(inst, type.ir.is_matrix()
                     ? make_matrix(c.b, type.length, [&](unsigned) { return given[0]; })
                     : c.b.splat(given[0], type.length));
}

void shuffle(Context& c, Instruction inst) {
  constexpr uint32_t undefined_component = ~0U;
  const ir::Type type = c.types.numeric(inst.type());
  const Value first = c.values[inst[3]];
  const Value second = c.values[inst[4]];
  const unsigned split = c.b.type_of(first).rows;
  c.define(inst, make_vector(c.b, type.rows, [&](unsigned i) {
             const uint32_t pick = inst[5 + i];
             if (pick == undefined_component) return c.b.undef(type.scalar());
             return pick < split ? child(c.b, first, pick) : child(c.b, second, pick - split);
           }));
}

Value select_part(ir::Builder& b, Value condition, Value if_true, Value if_false) {
  const ir::Type type = b.type_of(if_true);
  const ir::Type condition_type = b.type_of(condition);
  require(type == b.type_of(if_false) && condition_type.is_bool() &&
              (condition_type.is_scalar() || condition_type.rows == type.rows),
          "a select has the wrong types");
  if (condition_type.is_scalar()) condition = b.splat(condition, type.rows);
  return make_matrix(b, type.columns, [&](unsigned c) {
    return b.select(condition, b.column(if_true, c), b.column(if_false, c));
  });
}

void select(Context& c, Instruction inst) {
  const Type& type = c.types[inst.type()];
  const Value condition = c.values[inst[3]];
  if (type.is_value()) {
    return c.define(inst, select_part(c.b, condition, c.values[inst[4]], c.values[inst[5]]));
  }
  if (!type.is_aggregate())
    throw ir::Error::unsupported("a choice between images, samplers or private variables");
  const Parts if_true = c.values.parts(inst[4]);
  const Parts if_false = c.values.parts(inst[5]);
  const std::span<Value> parts = c.values.allocate(type);
  require(if_true.size() == parts.size() && if_false.size() == parts.size(),
          "a select has the wrong types");
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = select_part(c.b, condition, if_true[i], if_false[i]);
  }
  c.values.define(inst.result(), type, parts);
}

}  // namespace

bool translate_composite(Context& c, Instruction inst) {
  Values& values = c.values;
  switch (inst.op()) {
    case SpvOpCompositeExtract: extract(c, inst); break;
    case SpvOpCompositeInsert: insert(c, inst); break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct: construct(c, inst); break;
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
    case SpvOpCompositeConstructReplicateEXT: replicate(c, inst); break;
    case SpvOpAssumeTrueKHR: break;
    case SpvOpVectorShuffle: shuffle(c, inst); break;
    case SpvOpSelect: select(c, inst); break;
    case SpvOpExpectKHR:
    case SpvOpCopyObject: values.define_copy(inst.result(), inst[3]); break;
    case SpvOpCopyLogical:
      values.define(inst.result(), c.types[inst.type()], values.parts(inst[3]));
      break;
    case SpvOpVectorExtractDynamic: {
      const Value vector = values[inst[3]];
      c.define(inst, extract_component(c.b, vector, values.index(inst[4])));
      break;
    }
    case SpvOpVectorInsertDynamic: {
      const Value vector = values[inst[3]];
      const Value scalar = values[inst[4]];
      c.define(inst, insert_component(c.b, vector, values.index(inst[5]), scalar));
      break;
    }
    default: return false;
  }
  return true;
}

}  // namespace genslc::frontend
