#include "frontend/glsl/depth_texture_mode.h"

#include <glslang/MachineIndependent/localintermediate.h>

namespace genslc::frontend {
namespace {

using namespace glslang;

bool is_shadow_sampler(const TType* type) {
  return type->getBasicType() == EbtSampler && type->getSampler().isShadow();
}

bool is_legacy_lookup(const TIntermAggregate& call) {
  return call.isSampling() && call.getVectorSize() == 4 && call.getOp() < EOpTextureGather &&
         is_shadow_sampler(&call.getSequence().front()->getAsTyped()->getType());
}

// Turns each lookup into a vec4 constructor around a narrower lookup.
class Rewriter : public TIntermTraverser {
 public:
  Rewriter(TIntermediate& tree, DepthTextureMode mode)
      : TIntermTraverser(/*preVisit=*/false, /*inVisit=*/false, /*postVisit=*/true),
        tree_(tree),
        mode_(mode) {}

  bool visitAggregate(TVisit, TIntermAggregate* call) override {
    if (!is_legacy_lookup(*call)) return true;
    const auto constant = [&](double value) {
      return tree_.addConstantUnion(value, EbtFloat, call->getLoc());
    };
    auto* lookup = new TIntermAggregate(call->getOp());
    lookup->setLoc(call->getLoc());
    lookup->setType(TType(EbtFloat, EvqTemporary, mode_ == DepthTextureMode::luminance ? 3 : 1));
    TIntermSequence& parts = call->getSequence();
    lookup->getSequence().assign(parts.begin(), parts.end());
    call->setOperator(EOpConstructVec4);
    switch (mode_) {
      case DepthTextureMode::luminance: parts.assign({lookup, constant(1)}); break;
      case DepthTextureMode::intensity: parts.assign({lookup}); break;
      case DepthTextureMode::alpha:
        parts.assign({constant(0), constant(0), constant(0), lookup});
        break;
      case DepthTextureMode::red:
        parts.assign({lookup, constant(0), constant(0), constant(1)});
        break;
    }
    return true;
  }

 private:
  TIntermediate& tree_;
  DepthTextureMode mode_;
};

}  // namespace

void apply_depth_texture_mode(TIntermediate& tree, DepthTextureMode mode) {
  const auto has_shadow_sampler = [](TIntermNode* variable) {
    return variable->getAsTyped()->getType().contains(is_shadow_sampler);
  };
  if (std::ranges::none_of(tree.findLinkerObjects()->getSequence(), has_shadow_sampler)) return;
  Rewriter rewriter(tree, mode);
  tree.getTreeRoot()->traverse(&rewriter);
}

}  // namespace genslc::frontend
