// A terminated pixel goes on running so that its quad keeps its derivatives (see
// lower_terminate.cpp). That must have no other visible effect. Its stores are masked like those of
// any helper, and its loads from buffers are bounds-checked. This pass deals with the rest.
// Subgroup operations get the identity in its place. A load by 64-bit address uses a live pixel's
// address, because its own may be null. If the address was uniform, it still reads the same value.

#include "backend/gen/lower/passes.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;

bool is_device_load(const Shader& shader, Inst inst) {
  return (inst.is(Op::load) || inst.is(Op::load_constant)) &&
         shader.resource(inst).kind == ResourceKind::device_memory;
}

bool counts_invocations(Inst inst) { return inst.is(Op::ballot) || is_scan(inst.op()); }

class Masker final : public Rewriter {
 public:
  Masker(const Shader& shader, const Context& context, uint32_t local)
      : Rewriter(shader, context, early | lowering), local_(local) {
    set_live(boolean(true));
  }

 private:
  void set_live(Value value) { emit(Op::store_local, Type::none, {i32(0), value}, {local_}); }
  Value is_live() { return emit(Op::load_local, Type::boolean, {i32(0)}, {local_}); }
  Value ballot(Value condition) { return emit(Op::ballot, Type::i32, {condition}); }

  Value visit(Inst inst) override {
    if (inst.is(Op::terminate)) {
      set_live(iand(is_live(), inot(map(inst.operand(0)))));
      has_terminated_ = true;
    }
    if (has_terminated_ && counts_invocations(inst)) return count_live(inst);
    if (has_terminated_ && is_device_load(shader_, inst)) return load_as_live(inst);
    return copy(inst);
  }

  // If only terminated pixels are active, nobody can see the result. They are then not masked, so
  // that a loop which waits for a vote still ends.
  Value count_live(Inst inst) {
    const Value live = is_live();
    const Value counts = ior(live, ieq(ballot(live), i32(0)));
    const Value given = map(inst.operand(0));
    if (inst.is(Op::ballot)) return ballot(iand(counts, given));
    const Type type = inst.type();
    const Value identity = constant(type, identity_of(static_cast<Op>(inst.index()), type));
    return emit(inst.op(), type, {select(counts, given, identity)}, inst.immediates());
  }

  Value load_as_live(Inst load) {
    const Value live = is_live();
    const Value live_lanes = ballot(live);
    const RegionId region = begin_if(ine(live_lanes, i32(0)));
    const Value first = alu(Op::find_lsb, {live_lanes});
    const auto borrowed = [&](Value own) {
      return (*this)[own].is_literal() ? own : select(live, own, alu(Op::shuffle, {own, first}));
    };
    const Value address = map(load.operand(0));
    const Value low = borrowed(extract(address, 0));
    const Value safe = vec({low, borrowed(extract(address, 1))});
    const Value loaded =
        emit(load.op(), load.type(), {safe, borrowed(map(load.operand(1)))}, load.immediates());
    std::vector<Value> scalars;
    for (unsigned i = 0; i < load.type().rows; ++i) scalars.push_back(extract(loaded, i));
    exit(region, scalars);
    begin_else();
    exit(region, std::vector(scalars.size(), constant(load.type().scalar(), 0)));
    return vec(end());
  }

  uint32_t local_;
  bool has_terminated_ = false;
};

}  // namespace

bool mask_terminated(Shader& shader, const Context& context) {
  if (shader.stage() != Stage::fragment) return false;
  bool has_terminated = false;
  const auto needs_mask = [&](Inst inst) {
    has_terminated |= inst.is(Op::terminate);
    return has_terminated && (counts_invocations(inst) || is_device_load(shader, inst));
  };
  if (!contains(shader.code, needs_mask)) return false;
  shader.locals.push_back({Type::boolean});
  shader.code = Masker(shader, context, shader.locals.size() - 1).run();
  promote_locals(shader, context);
  return true;
}

}  // namespace genslc::backend
