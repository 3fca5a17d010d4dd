// Compares two declarations that linking treats as the same variable.

#pragma once

#include "frontend/link/findings.h"

namespace genslc::frontend::link {

struct Matching {
  enum class Sizes : uint8_t {
    equal,
    implicit_ones_grow,  // An implicitly sized array matches any array that is no smaller.
    of_one_vertex,       // Ignores the outer dimension of a per-vertex array.
  };

  // Both must have the same qualifier of each of these kinds, or neither may have one.
  std::vector<Kind> required;
  std::vector<Kind> optional;  // These must be equal only if both declarations have them.
  Sizes sizes = Sizes::equal;
};

// Returns the first difference in type, members, qualifiers or constant initialiser.
std::optional<Difference> compare(const Declaration& here, const Declaration& there,
                                  const Matching& matching);

// All units that use a built-in block must redeclare it in the same way, or none may redeclare it.
void check_builtin_block(const Unit& here, Storage storage_here, const Unit& there,
                         Storage storage_there, Findings& findings);

}  // namespace genslc::frontend::link
