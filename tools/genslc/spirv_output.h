// Does what glslc does to a module before writing it, using SPIRV-Tools. The functions throw
// ToolError.

#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

// As in glslc, SPIR-V assembly that states no version gets the newest that the target API accepts.
void default_text_version(std::span<const driver::Input> inputs, frontend::GlslOptions& options);

// Returns the module to write, which is valid unless --no-validate is given. Returns nothing after
// an error.
std::optional<std::vector<uint32_t>> make_spirv(std::span<const driver::Input> inputs,
                                                driver::Options options, const CommandLine& line,
                                                driver::Diagnostics& diagnostics);

// glslang's output for HLSL keeps textures in variables and structs, which SPIR-V does not allow.
// Inlining and scalar replacement remove them. Throws an ir::Error.
void legalise_spirv(std::vector<uint32_t>& words, const CommandLine& line);

// Does nothing without -O or -Os.
void optimise_spirv(std::vector<uint32_t>& words, const CommandLine& line, bool keeps_names);

std::string disassemble_spirv(const std::vector<uint32_t>& words);

std::string spirv_tools_version();

}  // namespace genslc::tools
