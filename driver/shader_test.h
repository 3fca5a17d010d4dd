// The sections of a .shader_test file, as piglit and shader-db write them.

#pragma once

#include "driver/inputs.h"

namespace genslc::driver {

struct ShaderTest {
  struct Line {
    uint32_t number;
    std::string text;  // Has no comment and no surrounding blanks, and is never empty.
  };

  std::vector<Input> shaders;  // Padded with empty lines, so that line numbers match the file's.
  std::vector<Line> requirements, vertex_data, commands;
  std::vector<Line> unknown_sections;  // The headings of sections that the parser does not know.
  unsigned glsl_version = 110;         // From the [require] section.

  // Returns the options with which the file's shaders are compiled.
  frontend::GlslOptions glsl_options(frontend::GlslOptions base) const;
};

ShaderTest parse_shader_test(const frontend::Source& file);

}  // namespace genslc::driver
