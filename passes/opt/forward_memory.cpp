// Store-to-load forwarding and redundant load elimination. The pass remembers the scalars that
// recent loads and stores found or left in memory, and reuses them for later loads. Writes by other
// invocations need not be visible before a barrier, fence, atomic or coherent load, so only those
// and the shader's own stores invalidate what is remembered. A loop may be waiting for another
// invocation's write, so it always loads again.

#include <algorithm>

#include "passes/analysis/address.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

// Each remembered value may keep a register live.
constexpr size_t most_remembered = 32;

class Forwarder final : public Rewriter {
 public:
  Forwarder(const Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering), writes_(source_.region_count()) {
    for (Inst inst : source_) {
      const bool writes = inst.has(writes_memory) || (inst.is(Op::end) && writes_[inst.region()]);
      if (writes && uses().region_of(inst) != RegionId::none)
        writes_[uses().region_of(inst)] = true;
    }
  }

 private:
  struct Content {
    Address address;
    Value value;
  };

  void visit_region(Inst begin) override {
    on_entry_.push_back(writes_[begin.region()] && !begin.is(Op::if_) ? std::vector<Content>()
                                                                      : known_);
    if (begin.is(Op::loop)) forget_all_but_scratch(on_entry_.back());
    Rewriter::visit_region(begin);
    known_ = writes_[begin.region()] ? std::vector<Content>() : std::move(on_entry_.back());
    on_entry_.pop_back();
    last_fence_ = Value::none;
  }

  void enter_arm() override {
    if (!on_entry_.empty()) known_ = on_entry_.back();
  }

  static void forget_all_but_scratch(std::vector<Content>& contents) {
    std::erase_if(contents, [](const Content& content) {
      return content.address.kind != ResourceKind::scratch;
    });
  }

  void forget(const Address& address) {
    std::erase_if(known_,
                  [&](const Content& content) { return content.address.may_overlap(address); });
  }

  void before(Inst inst) override {
    if (inst.has(structural | reads_memory | writes_memory) && !inst.is(Op::fence))
      last_fence_ = Value::none;
  }

  Value visit(Inst inst) override {
    const bool is_coherent = inst.is_marked(coherent_access);
    if (inst.is(Op::load) && !is_coherent) return visit_load(inst);
    if (inst.is(Op::load) || inst.is(Op::store)) {
      const Address address = Address::of(shader_, inst);
      forget(address);
      if (!is_coherent) remember(address, map(inst.operand(2)));
    } else if (inst.has(writes_memory)) {
      forget_all_but_scratch(known_);
    }
    if (!inst.is(Op::fence)) return copy(inst);
    // Drops a fence that repeats the previous one. GLSL's barrier() includes a fence, and shaders
    // often write another just before it.
    const bool is_covered =
        last_fence_ != Value::none && (inst.bits() & ~(*this)[last_fence_].bits()) == 0;
    return is_covered ? Value::none : last_fence_ = copy(inst);
  }

  Value visit_load(Inst load) {
    const Address address = Address::of(shader_, load);
    const Type type = load.type();
    std::array<Value, max_rows> scalars;
    for (unsigned i = 0; i < type.rows; ++i) {
      const int64_t begin = address.begin + int64_t{i} * type.element_bytes();
      const auto found = std::ranges::find_if(known_, [&](const Content& content) {
        return content.address.has_same_base(address) && content.address.begin == begin &&
               type_of(content.value).bits == type.bits;
      });
      if (found == known_.end()) return remember(address, copy(load));
      scalars[i] = convert(Op::bitcast, type, found->value);
    }
    return vec(std::span(scalars).first(type.rows));
  }

  Value remember(Address address, Value vector) {
    const Type type = type_of(vector);
    for (unsigned i = 0; i < type.rows; ++i, address.begin = address.end) {
      address.end = address.begin + type.element_bytes();
      if (known_.size() == most_remembered) known_.erase(known_.begin());
      known_.push_back({address, extract(vector, i)});
    }
    return vector;
  }

  PerRegion<bool> writes_;
  std::vector<Content> known_;
  std::vector<std::vector<Content>> on_entry_;  // What is known on entry to each open region.
  Value last_fence_ = Value::none;
};

}  // namespace

bool forward_memory(Shader& shader, const Context& context) {
  if (!contains(shader.code, [](Inst inst) { return inst.is(Op::load) || inst.is(Op::fence); }))
    return false;
  shader.code = Forwarder(shader, context).run();
  return true;
}

}  // namespace genslc::passes
