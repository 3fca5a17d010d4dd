#pragma once

#include "ir/shader.h"

namespace genslc::passes {

using namespace ir;

// Which values are uniform: equal in all the invocations of a thread that compute them together.
// So a loop's counter can be uniform while the result that invocations leave with is not.
class Divergence {
 public:
  // A thread that is fused with another also runs the arms and turns that only the other needs. To
  // it every region splits.
  enum class Threads : bool { independent, fused };

  explicit Divergence(const Shader& shader, Threads threads = Threads::independent);

  bool is_uniform(Value value) const { return !divergent_[value]; }
  // Whether all the invocations that enter a region leave it together, by one exit.
  bool is_uniform(RegionId region) const { return !splits_[region]; }

 private:
  bool sweep();
  bool is_divergent(Inst inst) const;
  void visit_exit(Inst exit, RegionId innermost);

  const Shader& shader_;
  PerValue<bool> divergent_;
  PerRegion<bool> splits_;
  PerRegion<std::vector<bool>> divergent_columns_;
};

}  // namespace genslc::passes
