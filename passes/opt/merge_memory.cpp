// Vectorises memory accesses: one load or store can move up to four adjacent values of one size.
// Within straight-line code, accesses with a common base are collected into bundles. The loads of a
// bundle move up to its first load, and the stores move down to its last store.

#include <algorithm>

#include "passes/analysis/address.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

constexpr size_t most_open_bundles = 24;

enum class Sizes : bool { small, dword };

bool is_mergeable(const Shader& shader, Inst inst, Sizes sizes) {
  if (!is_one_of(inst.op(), Op::load_constant, Op::load, Op::store)) return false;
  const Resource& resource = shader.resource(inst);
  const bool is_pushable = inst.is(Op::load_constant) && inst.operand(1).is_constant() &&
                           !Address::is_view(resource.kind);
  const unsigned bits = accessed_type(inst).bits;
  return (sizes == Sizes::small ? bits < 32 : bits == 32) && !inst.is_marked(unaligned_access) &&
         !inst.is_marked(volatile_access) && !is_pushable && resource.kind != ResourceKind::scratch;
}

class Merger final : public Rewriter {
 public:
  Merger(const Shader& shader, const Context& context, Sizes sizes)
      : Rewriter(shader, context, early | lowering), bundle_of_(source_.size(), alone) {
    for (Inst inst : source_) {
      if (!uses().is_live(inst) && !inst.is(Op::else_) && !inst.is(Op::end)) continue;
      if (is_mergeable(shader, inst, sizes))
        gather(inst);
      else if (inst.has(has_effect))
        open_.clear();
      else if (inst.has(reads_memory))
        std::erase_if(open_, [&](uint32_t i) { return bundles_[i].op == Op::store; });
    }
  }

  bool has_work() const { return has_work_; }

 private:
  static constexpr uint32_t alone = ~0U;

  struct Bundle {
    Op op;
    uint32_t flags;
    Type unit;
    Address address;
    std::vector<Value> members;
    std::vector<Address> stored_since;  // A load must not move up past a store to its bytes.
    Value loaded = Value::none;
  };

  static bool can_join(const Bundle& bundle, Inst access, const Address& address) {
    const Op op = access.op();
    const int64_t size = bundle.unit.element_bytes();
    const Address& own = bundle.address;
    if (bundle.op != op || bundle.flags != access.detail() ||
        bundle.unit.bits != accessed_type(access).bits || !own.has_same_base(address) ||
        (own.begin - address.begin) % size != 0)
      return false;
    if (std::max(own.end, address.end) - std::min(own.begin, address.begin) > max_rows * size)
      return false;
    if (op == Op::store) return address.begin <= own.end && own.begin <= address.end;
    return std::ranges::none_of(bundle.stored_since,
                                [&](const Address& stored) { return stored.may_overlap(address); });
  }

  void gather(Inst access) {
    const Op op = access.op();
    const Address address = Address::of(shader_, access);
    const auto joined = std::ranges::find_if(
        open_, [&](uint32_t i) { return can_join(bundles_[i], access, address); });
    const uint32_t own = joined != open_.end() ? *joined : static_cast<uint32_t>(bundles_.size());
    if (joined == open_.end()) {
      if (open_.size() == most_open_bundles) open_.erase(open_.begin());
      open_.push_back(own);
      bundles_.push_back({op, access.detail(), accessed_type(access).scalar().as_int(), address});
    }
    Bundle& bundle = bundles_[own];
    bundle.address.begin = std::min(bundle.address.begin, address.begin);
    bundle.address.end = std::max(bundle.address.end, address.end);
    bundle.members.push_back(access);
    bundle_of_[access] = own;
    has_work_ |= bundle.members.size() > 1;

    if (op == Op::load_constant) return;
    std::erase_if(open_, [&](uint32_t i) {
      return i != own && bundles_[i].op == Op::store && bundles_[i].address.may_overlap(address);
    });
    for (uint32_t i : open_) {
      if (op == Op::store && bundles_[i].op == Op::load)
        bundles_[i].stored_since.push_back(address);
    }
  }

  Value offset_of(const Address& address) {
    const Value distance = i32(address.begin);
    return address.base == Value::none ? distance : iadd(map(address.base), distance);
  }

  unsigned first_unit(const Bundle& bundle, Inst member) const {
    return (Address::of(shader_, member).begin - bundle.address.begin) /
           bundle.unit.element_bytes();
  }

  Value visit(Inst inst) override {
    if (bundle_of_[inst] == alone || bundles_[bundle_of_[inst]].members.size() == 1)
      return copy(inst);
    Bundle& bundle = bundles_[bundle_of_[inst]];
    const Type type = bundle.unit.vector((bundle.address.end - bundle.address.begin) /
                                         bundle.unit.element_bytes());
    std::array<Value, max_rows> scalars;
    if (inst.is(Op::store)) {
      if (inst.value() != bundle.members.back()) return Value::none;
      for (Value member : bundle.members) {
        const Value stored = map(source_[member].operand(2));
        for (unsigned i = 0; i < type_of(stored).rows; ++i) {
          scalars[first_unit(bundle, source_[member]) + i] =
              convert(Op::bitcast, bundle.unit, extract(stored, i));
        }
      }
      const Value units = vec(std::span(scalars).first(type.rows));
      return emit(Op::store, Type::none, {map(inst.operand(0)), offset_of(bundle.address), units},
                  inst.immediates());
    }
    if (bundle.loaded == Value::none) {
      bundle.loaded = emit(inst.op(), type, {map(inst.operand(0)), offset_of(bundle.address)},
                           inst.immediates());
    }
    for (unsigned i = 0; i < inst.type().rows; ++i) {
      scalars[i] =
          convert(Op::bitcast, inst.type(), extract(bundle.loaded, first_unit(bundle, inst) + i));
    }
    return vec(std::span(scalars).first(inst.type().rows));
  }

  std::vector<Bundle> bundles_;
  std::vector<uint32_t> open_;
  PerValue<uint32_t> bundle_of_;
  bool has_work_ = false;
};

bool merge(Shader& shader, const Context& context, Sizes sizes) {
  if (!contains(shader.code, [&](Inst inst) { return is_mergeable(shader, inst, sizes); }))
    return false;
  Merger merger(shader, context, sizes);
  if (!merger.has_work()) return false;
  shader.code = merger.run();
  return true;
}

}  // namespace

bool merge_memory(Shader& shader, const Context& context) {
  return merge(shader, context, Sizes::dword);
}
bool merge_small_accesses(Shader& shader, const Context& context) {
  return merge(shader, context, Sizes::small);
}

}  // namespace genslc::passes
