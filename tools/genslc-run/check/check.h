// Holds machine code to the interpreter, on seeded inputs. docs/testing.md explains the method.

#pragma once

#include "tools/genslc-run/run.h"

namespace genslc::tools {

// GLSL, SPIR-V, or the linked shaders of a .shader_test.
Verdict check_file(const frontend::Source& file, const RunSettings& settings);

// `shaders` are the unoptimised imports from which the object was made.
Verdict check_object(const driver::Object& object, std::span<const ir::Shader> shaders,
                     const RunSettings& settings);

}  // namespace genslc::tools
