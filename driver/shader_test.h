// The sections of a .shader_test file, as piglit and shader-db write them.

#pragma once

#include "driver/inputs.h"

namespace genslc::driver {

struct ShaderTest {
  struct Line {
    uint32_t number;
    std::string text;  // Without its comment or the blanks around it, and never empty.
  };

  std::vector<Input> shaders;  // Padded, so that their line numbers are the file's.
  std::vector<Line> requirements, vertex_data, commands;
  std::vector<Line> unknown_sections;  // Their headings.
  unsigned glsl_version = 110;         // The one it requires.

  // The options under which its shaders are compiled.
  frontend::GlslOptions glsl_options(frontend::GlslOptions base) const;
};

ShaderTest parse_shader_test(const frontend::Source& file);

}  // namespace genslc::driver
