#pragma once

#include <cstdint>

namespace genslc::frontend {

// How a shader relates to the others that are compiled with it. This decides which link rules
// apply.
enum class Linkage : uint8_t {
  neighbours,         // They are consecutive stages of a pipeline, which may have more stages.
  program,            // They are a whole OpenGL program.
  separable_program,  // They are a whole OpenGL program with GL_PROGRAM_SEPARABLE.
  separate,           // The shader is a program by itself, or stands in for a fixed-function stage.
};

}  // namespace genslc::frontend
