#pragma once

#include <cstdint>

#include "ir/features.h"

namespace genslc::passes {

struct Rule;

// An observer is called for each rule that fires.
class RuleObserver {
 public:
  virtual ~RuleObserver() = default;
  virtual void fired(const Rule& rule) = 0;
};

// What every pass is given besides the shader.
struct Context {
  ir::Features features;
  bool optimise = true;          // If false, only the lowering rules run.
  uint32_t disabled_groups = 0;  // Bit n disables rule_groups()[n].
  RuleObserver* observer = nullptr;
};

}  // namespace genslc::passes
