#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/code.h"
#include "ir/fixed_layout.h"
#include "ir/interface.h"

namespace genslc::ir {

// A variable before SSA construction: `length` scalars or vectors, which are undefined until they
// are stored. A struct becomes one local for each member. Arrays and matrix columns multiply the
// length.
struct Local {
  Type type = Type::f32;
  uint32_t length = 1;

  bool operator==(const Local&) const = default;
};

// A constant that the pipeline may set, and the value that it was imported with.
struct SpecializationConstant {
  uint32_t id = 0;
  std::string name;
  Type type;
  uint64_t bits = 0;
};

// One entry point, with every call inlined.
struct Shader {
  Interface interface;
  std::optional<FixedLayout> layout;  // If a driver has dictated one.
  std::vector<Local> locals;
  std::vector<std::string> files;  // What Location::file refers to.
  std::vector<SpecializationConstant> constants;
  Code code;

  Stage stage() const { return interface.modes.stage; }
  const Resource& resource(Inst access) const { return interface.resources[access.index()]; }
};

}  // namespace genslc::ir
