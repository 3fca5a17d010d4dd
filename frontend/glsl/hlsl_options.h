#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/glsl/source_stage.h"

namespace genslc::frontend {

// Where the resource in an HLSL register, such as "t0", is bound.
struct RegisterBinding {
  std::optional<SourceStage> stage;  // Otherwise all.
  std::string name;
  unsigned set = 0, binding = 0;
};

// As in glslc, those that glslang applies to GLSL too are given to it for either language.
struct HlslOptions {
  bool is_source_language = false;
  std::string entry_point;        // Empty for "main".
  bool maps_by_register = false;  // The kind of a register picks the binding base.
  bool has_16_bit_types = false;
  bool has_reflection = false;  // SPV_GOOGLE_hlsl_functionality1.
  bool inverts_y = false;
  std::vector<RegisterBinding> registers;

  bool needs_mapping() const {
    return is_source_language || maps_by_register || !registers.empty();
  }
};

}  // namespace genslc::frontend
