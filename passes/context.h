#pragma once

#include <cstdint>

#include "ir/features.h"

namespace genslc::passes {

struct Rule;

// Told of each rule as it fires.
class RuleObserver {
 public:
  virtual ~RuleObserver() = default;
  virtual void fired(const Rule& rule) = 0;
};

// What every pass is given besides the shader.
struct Context {
  ir::Features features;
  bool optimise = true;          // Without it, only lowering rules run.
  uint32_t disabled_groups = 0;  // Bit n is rule_groups()[n].
  RuleObserver* observer = nullptr;
};

}  // namespace genslc::passes
