// Removes the locals that are still indexed dynamically. A short array gets constant indices and
// selects, so that SSA construction can finish it. A long array moves to scratch memory, where
// arrays whose live ranges do not overlap share space.

#include <fmt/core.h>

#include <algorithm>

#include "passes/analysis/local_lifetimes.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

constexpr uint32_t most_selected_elements = 16;
constexpr uint64_t most_scratch_bytes = 1 << 16;

// Scratch memory is addressed in dwords.
Type stored_type(Type type) { return type.bits < 32 ? type.of(Type::i32) : type; }

Value to_stored(Builder& b, Value x) {
  const Type type = b.type_of(x);
  if (type.bits >= 32) return x;
  return type.is_bool() ? b.convert(Op::b2i, Type::i32, x)
                        : b.convert(Op::u2u, Type::i32, b.convert(Op::bitcast, type.as_int(), x));
}

Value from_stored(Builder& b, Value x, Type type) {
  if (type.bits >= 32) return x;
  return type.is_bool() ? b.ine(x, b.i32(0))
                        : b.convert(Op::bitcast, type, b.convert(Op::u2u, type.as_int(), x));
}
uint32_t element_size(const Local& local) {
  return stored_type(local.type).element_bytes() * local.type.rows;
}

Value select_each(Builder& b, Value condition, Value x, Value y) {
  const unsigned rows = b.type_of(x).rows;
  std::array<Value, max_rows> scalars;
  for (unsigned i = 0; i < rows; ++i) {
    const Value if_true = b.extract(x, i);
    scalars[i] = b.select(condition, if_true, b.extract(y, i));
  }
  return b.vec(std::span(scalars).first(rows));
}

Value access_by_selects(Rewriter& b, Inst access, const Local& local) {
  const Value element = b.map(access.operand(0));
  const auto load = [&](uint32_t i) {
    return b.emit(Op::load_local, local.type, {b.i32(i)}, {access.index()});
  };
  Value loaded = load(0);
  for (uint32_t i = 0; i < local.length; ++i) {
    const Value is_chosen = b.ieq(element, b.i32(i));
    if (access.is(Op::store_local)) {
      const Value stored = select_each(b, is_chosen, b.map(access.operand(1)), load(i));
      b.emit(Op::store_local, Type::none, {b.i32(i), stored}, {access.index()});
    } else if (i > 0) {
      loaded = select_each(b, is_chosen, load(i), loaded);
    }
  }
  return loaded;
}

Value convert_each(Builder& b, Value vector, auto&& convert) {
  const unsigned rows = b.type_of(vector).rows;
  std::array<Value, max_rows> scalars;
  for (unsigned i = 0; i < rows; ++i) scalars[i] = convert(b.extract(vector, i));
  return b.vec(std::span(scalars).first(rows));
}

Value access_in_scratch(Rewriter& b, Inst access, const Local& local, uint32_t scratch,
                        uint32_t base) {
  // An index that is out of bounds must not reach other locals, spilled registers or another
  // thread's memory.
  const Value element = b.alu(Op::umin, {b.map(access.operand(0)), b.i32(local.length - 1)});
  const Value scaled = b.imul(element, b.i32(element_size(local)));
  const Value offset = b.iadd(scaled, b.i32(base));
  if (access.is(Op::load_local)) {
    const Value loaded = b.emit(Op::load, stored_type(local.type), {b.i32(0), offset}, {scratch});
    return convert_each(b, loaded, [&](Value x) { return from_stored(b, x, local.type); });
  }
  const Value stored =
      convert_each(b, b.map(access.operand(1)), [&](Value x) { return to_stored(b, x); });
  return b.emit(Op::store, Type::none, {b.i32(0), offset, stored}, {scratch});
}

// First-fit allocation: in the order of their first uses, each array takes the lowest gap that
// holds it. Returns their offsets, and increases `size` to hold them.
std::vector<uint32_t> place_in_scratch(const Shader& shader, uint32_t& size) {
  struct Placed {
    uint64_t begin, end;
    Value last;
  };
  const uint32_t floor = size;
  std::vector<uint32_t> bases(shader.locals.size());
  std::vector<Placed> live;  // By offset.
  for (const LocalLifetime& lifetime : find_local_lifetimes(shader)) {
    const Local& local = shader.locals[lifetime.local];
    if (local.length <= most_selected_elements) continue;
    std::erase_if(live, [&](const Placed& other) { return other.last < lifetime.first; });
    const uint64_t bytes = (uint64_t{local.length} * element_size(local) + 7) / 8 * 8;
    uint64_t base = floor;
    auto above = live.begin();
    for (; above != live.end() && above->begin < base + bytes; ++above) base = above->end;
    if (base + bytes > most_scratch_bytes) {
      throw Error::over_limit(
          fmt::format("local arrays need more than {} bytes", most_scratch_bytes),
          lifetime.location);
    }
    live.insert(above, {base, base + bytes, lifetime.last});
    bases[lifetime.local] = base;
    size = std::max<uint32_t>(size, base + bytes);
  }
  return bases;
}

}  // namespace

bool lower_locals(Shader& shader, const Context& context) {
  if (!contains(shader.code, [](Inst inst) { return inst.has(names_local); })) return false;

  // A back end may run this again, for locals of its own.
  std::vector<Resource>& resources = shader.interface.resources;
  const auto scratch = static_cast<uint32_t>(
      std::ranges::find(resources, ResourceKind::scratch, &Resource::kind) - resources.begin());
  uint32_t scratch_size = scratch < resources.size() ? resources[scratch].size : 0;
  const bool has_scratch = context.features.has(Op::store);
  const std::vector<uint32_t> bases =
      has_scratch ? place_in_scratch(shader, scratch_size) : std::vector<uint32_t>();
  rewrite(shader, context, early | lowering, [&](Rewriter& b, Inst inst) {
    if (!inst.has(names_local)) return b.copy(inst);
    if (inst.is(Op::reset_local)) return Value::none;
    const Local& local = shader.locals[inst.index()];
    if (local.length <= most_selected_elements || !has_scratch) {
      return inst.operand(0).is_literal() ? b.copy(inst) : access_by_selects(b, inst, local);
    }
    return access_in_scratch(b, inst, local, scratch, bases[inst.index()]);
  });
  if (scratch_size != 0) {
    if (scratch == resources.size())
      resources.push_back({.name = "scratch", .kind = ResourceKind::scratch});
    resources[scratch].size = scratch_size;
  }
  promote_locals(shader, context);
  return true;
}

}  // namespace genslc::passes
