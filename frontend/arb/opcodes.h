// The arithmetic instructions of ARB programs, each as a function that emits IR.

#pragma once

#include <array>
#include <string_view>

#include "ir/builder.h"
#include "ir/interface.h"

namespace genslc::frontend::arb {

// Each source is a vector of four floats or a single float.
using Sources = std::array<ir::Value, 3>;

struct Opcode {
  enum Stages : uint8_t { vertex = 1, fragment = 2, both = 3 };

  std::string_view name;
  Stages stages;
  // A letter for each source: v is a vector, s one component, and x has an extended swizzle.
  std::string_view sources;
  // A scalar result goes to every component.
  ir::Value (*evaluate)(ir::Builder&, const Sources&);
};

// Null if the stage has no such arithmetic instruction.
const Opcode* find_opcode(std::string_view name, ir::Stage stage);

}  // namespace genslc::frontend::arb
