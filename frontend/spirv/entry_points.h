// The entry points of a SPIR-V module. Several may share a name if their stages differ.

#pragma once

#include <optional>
#include <set>
#include <vector>

#include "frontend/spirv/instruction.h"
#include "ir/interface.h"

namespace genslc::frontend {

std::vector<Instruction> entry_points_of(std::span<const uint32_t> words);

inline std::string_view name_of_entry_point(Instruction entry_point) {
  return entry_point.string(3);
}
// Returns nothing for a stage that genslc does not compile.
std::optional<ir::Stage> stage_of_entry_point(Instruction entry_point);

// Returns the first entry point with this name, or with any name if `name` is empty. One of the
// preferred stage takes precedence. Throws if there is none, or if genslc does not compile its
// stage.
Instruction choose_entry_point(std::span<const Instruction> entry_points, std::string_view name,
                               std::optional<ir::Stage> preferred);

// Returns `function` and every function that it may call, directly or not.
std::set<Id> reachable_functions(std::span<const uint32_t> words, Id function);

}  // namespace genslc::frontend
