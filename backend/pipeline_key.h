#pragma once

#include <cstdint>

namespace genslc::backend {

// The pipeline state that changes the code.
struct PipelineKey {
  uint8_t color_targets = 0;     // 0: one for each output, and one for gl_FragColor.
  bool flat_shade = false;       // glShadeModel(GL_FLAT).
  bool two_sided_color = false;  // Back faces read gl_BackColor.
  bool clamp_color = false;      // Clamps GL's colour varyings to 0..1.

  // The descriptors that the pipeline layout gives an array which the shader leaves unsized.
  uint16_t unsized_array_length = 32;

  bool operator==(const PipelineKey&) const = default;
};

}  // namespace genslc::backend
