#pragma once

#include <optional>

#include "ir/shader.h"
#include "passes/analysis/uses.h"
#include "passes/context.h"

namespace genslc::passes {

// An `if` directly in a loop's body, one of whose arms always leaves the loop.
struct LoopTest {
  Value branch;
  bool leaves_if;
};

std::vector<LoopTest> loop_tests(const Code& code, RegionId loop);

bool is_sure_to_enter(const Shader& shader, RegionId loop, LoopTest test, const Context& context);

// Returns the most times that a loop can repeat, if that is no more than `limit`. It folds the
// loop's tests for one iteration after another, so it works for any counter and any test that the
// rules can fold.
std::optional<unsigned> count_trips(const Shader& shader, RegionId loop, const Context& context,
                                    unsigned limit);

}  // namespace genslc::passes
