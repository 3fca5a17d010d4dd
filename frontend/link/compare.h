// Compares two declarations that the linker takes to be one.

#pragma once

#include "frontend/link/findings.h"

namespace genslc::frontend::link {

struct Matching {
  enum class Sizes : uint8_t {
    equal,
    implicit_ones_grow,  // An implicitly sized array fits any that is no smaller.
    of_one_vertex,       // The array of vertices is left out.
  };

  std::vector<Kind> required;  // Both have the same qualifier of this kind, or neither has one.
  std::vector<Kind> optional;  // One that says nothing takes the other's.
  Sizes sizes = Sizes::equal;
};

// The first difference in type, members, qualifiers or constant initialiser.
std::optional<Difference> compare(const Declaration& here, const Declaration& there,
                                  const Matching& matching);

// All that use a built-in block must redeclare it in the same way, or none may.
void check_builtin_block(const Unit& here, Storage storage_here, const Unit& there,
                         Storage storage_there, Findings& findings);

}  // namespace genslc::frontend::link
