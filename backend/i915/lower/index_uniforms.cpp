#include <algorithm>
#include <numeric>
#include <set>

#include "backend/i915/lower/passes.h"
#include "passes/rewriter.h"

namespace genslc::backend::i915 {
namespace {

using namespace passes;

// An offset as `first` plus a sum of indices times strides.
struct Subscripts {
  struct Term {
    Value index;
    uint32_t stride;
  };
  uint32_t first = 0;
  uint32_t step = 0;  // Divides every stride.
  std::vector<Term> terms;

  void add(Inst part, uint32_t scale) {
    if (part.is_constant()) {
      first += part.bits() * scale;
    } else if (part.is(Op::iadd) && scale == 1) {
      for (const Inst operand : part.operands<2>()) add(operand, 1);
    } else if (part.is(Op::imul) && scale == 1 && part.operand(1).is_constant()) {
      add(part.operand(0), part.operand(1).bits());
    } else {
      terms.push_back({part, scale});
      step = std::gcd(step, scale);
    }
  }
};

std::string without_subscripts(const std::string& name) {
  std::string kept;
  bool is_inside = false;
  for (const char c : name) {
    if (c == '[' || c == ']') is_inside = c == '[';
    if (!is_inside) kept += c;
  }
  return kept;
}

void for_each_offset(const Member& member, auto&& visit) {
  for (uint32_t element = 0; element < member.array_size; ++element) {
    for (unsigned c = 0; c < member.type.components(); ++c) visit(member.offset_of(element, c));
  }
}

// Returns all the offsets in the variable that contains `first`. The compiler's own tables have no
// members, so there it returns every later offset.
std::set<uint32_t> offsets_beside(const Resource& resource, uint32_t first) {
  std::set<uint32_t> offsets;
  const auto holder = std::ranges::find_if(resource.members, [&](const Member& member) {
    bool holds = false;
    for_each_offset(member, [&](size_t offset) { holds |= offset == first; });
    return holds;
  });
  if (holder == resource.members.end()) {
    for (uint32_t offset = first; offset < resource.size; offset += 4) offsets.insert(offset);
    return offsets;
  }
  for (const Member& member : resource.members) {
    if (without_subscripts(member.name) == without_subscripts(holder->name))
      for_each_offset(member, [&](size_t offset) { offsets.insert(offset); });
  }
  return offsets;
}

Value load_by_selects(Rewriter& b, const Resource& resource, Inst load) {
  Subscripts subscripts;
  subscripts.add(load.operand(1), 1);
  Value position = b.i32(0);
  for (const auto [index, stride] : subscripts.terms)
    position = b.iadd(position, b.imul(b.map(index), b.i32(stride / subscripts.step)));
  const auto load_at = [&](uint32_t offset) {
    return b.emit(load.op(), load.type(), {b.map(load.operand(0)), b.i32(offset)},
                  load.immediates());
  };
  Value loaded = load_at(subscripts.first);
  for (const uint32_t offset : offsets_beside(resource, subscripts.first)) {
    const uint32_t distance = offset - subscripts.first;
    if (offset <= subscripts.first || distance % subscripts.step != 0) continue;
    const Value is_before = b.ilt(position, b.i32(distance / subscripts.step));
    loaded = b.select(b.splat(is_before, load.type().rows), loaded, load_at(offset));
  }
  return loaded;
}

bool is_indexed_load(Inst inst) {
  return inst.is(Op::load_constant) && !inst.operand(1).is_constant();
}

}  // namespace

bool index_uniforms(Shader& shader, const Context& context) {
  if (!contains(shader.code, is_indexed_load)) return false;
  rewrite(shader, context, no_rules, [&](Rewriter& b, Inst inst) {
    const bool has_bounds =
        is_indexed_load(inst) && shader.resource(inst).kind != ResourceKind::storage_buffer;
    return has_bounds ? load_by_selects(b, shader.resource(inst), inst) : b.copy(inst);
  });
  return true;
}

}  // namespace genslc::backend::i915
