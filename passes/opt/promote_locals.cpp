// SSA construction. Regions nest, so no dominance frontiers are needed. Each element of a local
// becomes a variable of the Rewriter, and the variables that are stored inside a region become its
// params and results.

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

constexpr uint32_t stays_in_memory = ~0U;
constexpr uint32_t longest_promoted = 4096;

bool accesses_local(Inst inst) { return inst.is(Op::load_local) || inst.is(Op::store_local); }

class Promoter final : public Rewriter {
 public:
  Promoter(const Shader& shader, const Context& context, uint8_t tiers)
      : Rewriter(shader, context, tiers), changed_in_(source_.region_count()) {
    number_variables();
    find_usage();
    find_changes();
  }

  bool has_work() const { return !usage_.empty(); }

 private:
  struct Usage {
    Value first = Value::none;
    Value last = Value::none;
    Value last_store = Value::none;
    int reads = 0;
  };

  void number_variables() {
    enum State : uint8_t { unused, constant_indices, dynamic_indices };
    std::vector<State> states(shader_.locals.size(), unused);
    is_read_.resize(states.size());
    for (Inst inst : source_) {
      if (!accesses_local(inst) || !uses().is_live(inst)) continue;
      accesses_.push_back(inst);
      State& state = states[inst.index()];
      state = std::max(state, inst.operand(0).is_literal() ? constant_indices : dynamic_indices);
      if (inst.is(Op::load_local)) is_read_[inst.index()] = true;
    }
    for (size_t i = 0; i < states.size(); ++i) {
      const Local& local = shader_.locals[i];
      const bool promotes = states[i] == constant_indices && local.length <= longest_promoted;
      first_variable_.push_back(promotes ? variables_.size() : stays_in_memory);
      if (promotes) variables_.resize(variables_.size() + local.length, undef(local.type));
    }
    usage_.resize(variables_.size());
  }

  // Returns null if the local stays in memory, or if the element is out of range.
  Usage* usage_of(Inst access) {
    const uint32_t first = first_variable_[access.index()];
    const uint64_t element = access.operand(0).bits();
    if (first == stays_in_memory || element >= shader_.locals[access.index()].length)
      return nullptr;
    return &usage_[first + element];
  }

  void find_usage() {
    for (Value access : accesses_) {
      Usage* usage = usage_of(source_[access]);
      if (usage == nullptr) continue;
      if (usage->first == Value::none) usage->first = access;
      usage->last = access;
      if (source_[access].is(Op::load_local))
        usage->reads += static_cast<int>(uses().count(access));
    }
  }

  // A variable whose first access is a store, and which is used only in the rest of that arm, is a
  // temporary. The arm's region and the regions around it need not carry it.
  RegionId home_of(const Usage& usage) const {
    const RegionId id = uses().region_of(usage.first);
    if (id == RegionId::none || !source_[usage.first].is(Op::store_local)) return RegionId::none;
    return usage.last < uses().end_of_arm(usage.first) ? id : RegionId::none;
  }

  void find_changes() {
    for (Value store : accesses_) {
      Usage* usage = usage_of(source_[store]);
      if (usage == nullptr || usage->reads == 0 || !source_[store].is(Op::store_local)) continue;
      const RegionId home = home_of(*usage);
      for (RegionId id = uses().region_of(store); id != home; id = source_[id].parent) {
        if (source_[id].contains(usage->last_store)) break;
        changed_in_[id].push_back(usage - usage_.data());
      }
      usage->last_store = store;
    }
  }

  std::span<const uint32_t> variables_changed_in(RegionId region) const override {
    return changed_in_[region];
  }

  Value visit(Inst inst) override {
    if (!inst.has(names_local)) return copy(inst);
    if (!is_read_[inst.index()]) return Value::none;
    if (first_variable_[inst.index()] == stays_in_memory) return copy(inst);
    if (inst.is(Op::reset_local)) return Value::none;
    const Usage* usage = usage_of(inst);
    if (usage == nullptr) return inst.is(Op::load_local) ? undef(inst.type()) : Value::none;

    // The uses of all the variable's loads are credited to the stored value, so a load adds none.
    Value& variable = variables_[usage - usage_.data()];
    if (inst.is(Op::store_local)) {
      variable = map(inst.operand(1));
      expect_uses(variable, usage->reads - 1);
      return Value::none;
    }
    expect_uses(variable, -static_cast<int>(uses().count(inst)));
    return variable;
  }

  std::vector<Value> accesses_;
  std::vector<uint32_t> first_variable_;
  std::vector<bool> is_read_;
  std::vector<Usage> usage_;
  PerRegion<std::vector<uint32_t>> changed_in_;
};

}  // namespace

bool construct_ssa(Shader& shader, const Context& context) {
  shader.code = Promoter(shader, context, whole).run();
  return true;
}

bool promote_locals(Shader& shader, const Context& context) {
  if (!contains(shader.code, accesses_local)) return false;
  Promoter promoter(shader, context, early | lowering);
  if (!promoter.has_work()) return false;
  shader.code = promoter.run();
  return true;
}

}  // namespace genslc::passes
