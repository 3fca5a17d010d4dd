// What glslc does to a module before it writes it, by way of SPIRV-Tools. Throws ToolError.

#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

// Text with no version of its own gets the newest that its API takes, as in glslc.
void default_text_version(std::span<const driver::Input> inputs, frontend::GlslOptions& options);

// The module to write, which is valid unless --no-validate is given. Nothing after an error.
std::optional<std::vector<uint32_t>> make_spirv(std::span<const driver::Input> inputs,
                                                driver::Options options, const CommandLine& line,
                                                driver::Diagnostics& diagnostics);

// glslang leaves textures in variables and structs where HLSL has them. Inlining and scalar
// replacement take them out. Throws an ir::Error.
void legalise_spirv(std::vector<uint32_t>& words, const CommandLine& line);

// Does nothing without -O or -Os.
void optimise_spirv(std::vector<uint32_t>& words, const CommandLine& line, bool keeps_names);

std::string disassemble_spirv(const std::vector<uint32_t>& words);

std::string spirv_tools_version();

}  // namespace genslc::tools
