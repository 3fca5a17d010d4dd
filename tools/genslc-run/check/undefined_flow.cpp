#include "tools/genslc-run/check/undefined_flow.h"

#include <algorithm>

#include "passes/analysis/address.h"

namespace genslc::tools {

using ir::Inst;
using ir::Op;

UndefinedFlow::UndefinedFlow(const ir::Shader& shader, unsigned invocations, unsigned subgroup_size)
    : shader_(shader),
      invocations_(invocations),
      subgroup_size_(subgroup_size),
      masks_(size_t{shader.code.size()} * invocations),
      has_branched_on_one_(invocations) {
  for (const ir::Local& local : shader.locals)
    locals_.emplace_back(size_t{local.length} * invocations, all);
}

UndefinedFlow::Mask UndefinedFlow::undefined(Inst value, unsigned invocation) const {
  if (value.is_absent()) return 0;
  const Mask found = value.is(Op::undef) || has_branched_on_one_[invocation]
                         ? all
                         : masks_[size_t{to_index(value.value())} * invocations_ + invocation];
  return found & ((1U << value.type().components()) - 1);
}

UndefinedFlow::Mask UndefinedFlow::any_operand(Inst inst, unsigned invocation) const {
  Mask found = 0;
  for (unsigned k = 0; k < inst.operand_count(); ++k)
    found |= undefined(inst.operand(k), invocation);
  return found;
}

void UndefinedFlow::merged(Inst merge, ir::Value given, unsigned invocation) {
  merges_.push_back({merge, invocation, undefined(shader_.code[given], invocation)});
}

void UndefinedFlow::before(Inst inst, std::span<const unsigned> active,
                           const ir::ValueReader& value_of) {
  for (const Merge& merge : merges_) mask(merge.value, merge.invocation) = merge.mask;
  merges_.clear();
  running_ = inst;
  if (inst.is(Op::if_) || inst.is(Op::demote) || inst.is(Op::terminate)) {
    for (const unsigned i : active) {
      if (undefined(inst.operand(0), i) != 0) has_used_one_ = has_branched_on_one_[i] = true;
    }
  } else if (inst.is(Op::reset_local)) {
    for (size_t element = 0; element < shader_.locals[inst.index()].length; ++element) {
      for (const unsigned i : active) locals_[inst.index()][element * invocations_ + i] = all;
    }
  } else if (inst.is(Op::shuffle)) {
    shuffle(inst, active, value_of);
  } else if (!inst.is_literal() && !inst.has(ir::structural)) {
    for (const unsigned i : active) mask(inst, i) = result_of(inst, i, value_of);
    if (inst.has(ir::convergent) && !inst.type().is_none()) share_among_lanes(inst, active);
  }
}

UndefinedFlow::Mask UndefinedFlow::result_of(Inst inst, unsigned i,
                                             const ir::ValueReader& value_of) {
  const Op op = inst.op();
  if (op == Op::select) {
    Mask found = undefined(inst.operand(0), i);
    for (unsigned c = 0; c < inst.type().rows; ++c)
      found |= undefined(inst.operand(value_of(inst.operand(0), i, c) != 0 ? 1 : 2), i) & 1U << c;
    return found;
  }
  if (info(op).evaluate) return any_operand(inst, i);
  if (ir::has(op, ir::moves_components)) return assembled(inst, i);
  if (op == Op::load_local || op == Op::store_local)
    return access_local(inst, i, value_of(inst.operand(0), i, 0));
  if (ir::accesses_memory(op)) return access_memory(inst, i, value_of(inst.operand(1), i, 0));

  // Other instructions only propagate undefined values, except in operands that select a resource
  // or a location.
  if (ir::is_texture(op)) {
    use(undefined(inst.operand(ir::texture_element), i) |
        undefined(inst.operand(ir::sampler_element), i));
  } else if (is_one_of(op, Op::interpolate_at_sample, Op::load_vertex_input, Op::load_patch_output,
                       Op::store_patch_output)) {
    use(undefined(inst.operand(0), i));
  } else if (op == Op::buffer_size || ir::has(op, ir::names_image)) {
    use(any_operand(inst, i));
  }
  return any_operand(inst, i) != 0 ? all : 0;
}

UndefinedFlow::Mask UndefinedFlow::assembled(Inst inst, unsigned i) const {
  const unsigned count = inst.type().components();
  if (inst.is(Op::extract) || inst.is(Op::column))
    return undefined(inst.operand(0), i) >> inst.index() * count;
  Mask found = 0;
  for (unsigned k = 0; k < inst.operand_count(); ++k)
    found |= undefined(inst.operand(k), i) << k * count / inst.operand_count();
  return found;
}

UndefinedFlow::Mask UndefinedFlow::access_local(Inst inst, unsigned i, uint64_t element) {
  const Mask index = undefined(inst.operand(0), i);
  use(index);
  if (element >= shader_.locals[inst.index()].length) return all;
  Mask& stored = locals_[inst.index()][element * invocations_ + i];
  if (inst.is(Op::store_local)) stored = undefined(inst.operand(1), i);
  return index != 0 ? all : stored;
}

UndefinedFlow::Mask UndefinedFlow::access_memory(Inst inst, unsigned i, uint64_t offset) {
  const ir::Resource& resource = shader_.resource(inst);
  const bool is_scratch = resource.kind == ir::ResourceKind::scratch;
  const Mask address = undefined(inst.operand(0), i) | undefined(inst.operand(1), i);
  const Mask operands = any_operand(inst, i);
  if (resource.kind != ir::ResourceKind::shared && !is_scratch) {
    use(operands);
    return operands != 0 ? all : 0;
  }
  use(address);
  const ir::Type type = passes::accessed_type(inst);
  const size_t size = type.element_bytes();
  if (offset + size * type.rows > resource.size) return all;
  std::vector<bool>& is_written = written_bytes_[inst.index()];
  is_written.resize(size_t{resource.size} * (is_scratch ? invocations_ : 1));
  auto first = is_written.begin() + (is_scratch ? size_t{resource.size} * i : 0) + offset;
  Mask found = address != 0 ? all : 0;
  for (unsigned c = 0; c < type.rows; ++c, first += size) {
    const bool was_written = std::all_of(first, first + size, std::identity());
    found |= (was_written ? 0 : 1) << c;
    if (inst.is(Op::store)) std::fill_n(first, size, (operands >> c & 1) == 0);
    if (inst.is(Op::atomic)) std::fill_n(first, size, was_written && operands == 0);
  }
  return found;
}

// The result of a subgroup operation or a derivative is undefined if it is in any lane that takes
// part. A derivative reads its whole quad, even the lanes that have branched away.
void UndefinedFlow::share_among_lanes(Inst inst, std::span<const unsigned> active) {
  const unsigned together = is_subgroup(inst.op()) ? subgroup_size_ : 4;
  for (auto first = active.begin(); first != active.end();) {
    const auto end = std::lower_bound(first, active.end(), *first - *first % together + together);
    Mask found = !is_subgroup(inst.op()) && end - first != together ? all : 0;
    for (auto lane = first; lane != end; ++lane) found |= mask(inst, *lane);
    for (; first != end; ++first) mask(inst, *first) = found;
  }
}

void UndefinedFlow::shuffle(Inst inst, std::span<const unsigned> active,
                            const ir::ValueReader& value_of) {
  for (const unsigned i : active) {
    const Mask index = undefined(inst.operand(1), i);
    const uint64_t lane = value_of(inst.operand(1), i, 0);
    const unsigned source = i - i % subgroup_size_ + lane;
    const bool exists =
        index == 0 && lane < subgroup_size_ && std::ranges::binary_search(active, source);
    use(index);
    mask(inst, i) = exists ? undefined(inst.operand(0), source) : all;
  }
}

}  // namespace genslc::tools
