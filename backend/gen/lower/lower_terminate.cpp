// Real shaders sample textures after `discard`, so a discarded pixel should go on as a helper. But
// it must not enter a loop that only the discard kept it out of, because that loop might never end.
// So outside loops a terminate becomes a demote, and the pixel really stops just before the next
// divergent loop. mask_terminated.cpp has already hidden such a pixel wherever the two would
// differ.

#include "backend/gen/lower/passes.h"
#include "passes/analysis/divergence.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;

class Postponer final : public Rewriter {
 public:
  Postponer(const Shader& shader, const Context& context, uint32_t local)
      : Rewriter(shader, context, early | lowering), divergence_(shader), local_(local) {
    store(boolean(false));
  }

 private:
  void store(Value value) { emit(Op::store_local, Type::none, {i32(0), value}, {local_}); }
  Value load() { return emit(Op::load_local, Type::boolean, {i32(0)}, {local_}); }

  void visit_region(Inst begin) override {
    const bool is_loop = begin.is(Op::loop);
    if (is_loop && has_postponed_ && !divergence_.is_uniform(begin.region())) {
      emit(Op::terminate, Type::none, {load()});
    }
    loop_depth_ += is_loop ? 1 : 0;
    Rewriter::visit_region(begin);
    loop_depth_ -= is_loop ? 1 : 0;
  }

  Value visit(Inst inst) override {
    if (!inst.is(Op::terminate) || loop_depth_ > 0) return copy(inst);
    const Value condition = map(inst.operand(0));
    store(ior(load(), condition));
    has_postponed_ = true;
    return emit(Op::demote, Type::none, {condition});
  }

  Divergence divergence_;
  uint32_t local_;
  unsigned loop_depth_ = 0;
  bool has_postponed_ = false;
};

}  // namespace

bool lower_terminate(Shader& shader, const Context& context) {
  if (!contains(shader.code, [](Inst inst) { return inst.is(Op::terminate); })) return false;
  if (!has_region(shader.code, Op::loop)) {
    rewrite(shader, context, early | lowering, [](Rewriter& b, Inst inst) {
      if (!inst.is(Op::terminate)) return b.copy(inst);
      return b.emit(Op::demote, Type::none, {b.map(inst.operand(0))});
    });
    return true;
  }
  shader.locals.push_back({Type::boolean});
  shader.code = Postponer(shader, context, shader.locals.size() - 1).run();
  promote_locals(shader, context);
  return true;
}

}  // namespace genslc::backend
