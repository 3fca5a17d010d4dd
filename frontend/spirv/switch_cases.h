// Groups the cases of a switch, and emits a binary search among them.

#pragma once

#include <functional>
#include <vector>

#include "frontend/spirv/locals.h"

namespace genslc::frontend {

struct Case {
  Id label;
  std::vector<uint64_t> literals;  // Empty for the default case.
  Id falls_into = no_id;

  bool is_default() const { return literals.empty(); }
};

// A list of cases in which each falls through into the next.
using Chain = std::vector<Case>;

// Returns a case for each target of an OpSwitch. The default comes last.
std::vector<Case> cases_of(Instruction inst, ir::Type selector);
// Groups cases into chains. The default's chain comes last.
std::vector<Chain> chains_of(std::vector<Case> cases);
bool has_default(const Chain& chain);

// Emits a test of whether the selector equals any literal of these cases.
Value matches(ir::Builder& b, Value selector, std::span<const Case> cases);

// Emits a binary search that narrows the chains down to a few, and calls `emit` for each such
// group. `emit` must still test the chains, because the selector may match none.
void search_chains(ir::Builder& b, Locals& locals, Value selector, std::vector<Chain> chains,
                   const std::function<void(std::span<const Chain>)>& emit);

}  // namespace genslc::frontend
