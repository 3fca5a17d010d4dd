#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/glsl/source_stage.h"

namespace genslc::frontend {

// Where the resource in an HLSL register, such as "t0", is bound.
struct RegisterBinding {
  std::optional<SourceStage> stage;  // If it is empty, the binding applies to all stages.
  std::string name;
  unsigned set = 0, binding = 0;
};

// As in glslc, the options that glslang can also apply to GLSL are passed to it for both languages.
struct HlslOptions {
  bool is_source_language = false;
  std::string entry_point;        // Empty for "main".
  bool maps_by_register = false;  // A register's kind selects the binding base that is added to it.
  bool has_16_bit_types = false;
  bool has_reflection = false;  // SPV_GOOGLE_hlsl_functionality1.
  bool inverts_y = false;
  std::vector<RegisterBinding> registers;

  bool needs_mapping() const {
    return is_source_language || maps_by_register || !registers.empty();
  }
};

}  // namespace genslc::frontend
