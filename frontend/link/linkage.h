#pragma once

#include <cstdint>

namespace genslc::frontend {

// How a shader stands to those that are compiled with it, which decides the rules of linking.
enum class Linkage : uint8_t {
  neighbours,         // They follow one another in a pipeline, which may have more stages.
  program,            // They are a whole OpenGL program.
  separable_program,  // One with GL_PROGRAM_SEPARABLE.
  separate,           // It is a program by itself, or stands in for a fixed-function stage.
};

}  // namespace genslc::frontend
