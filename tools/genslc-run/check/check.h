// Differential testing of machine code against the IR interpreter, on seeded random inputs. The
// interpreter's side is called the reference, and the simulator's side the machine. docs/testing.md
// explains the method.

#pragma once

#include "tools/genslc-run/run.h"

namespace genslc::tools {

// Checks a file of GLSL or SPIR-V, or the linked shaders of a .shader_test.
Verdict check_file(const frontend::Source& file, const RunSettings& settings);

// `shaders` are the unoptimised IR from which the object was compiled.
Verdict check_object(const driver::Object& object, std::span<const ir::Shader> shaders,
                     const RunSettings& settings);

}  // namespace genslc::tools
