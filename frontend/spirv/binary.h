// SPIR-V as a file, by way of SPIRV-Tools. Each function that can fail throws an ir::Error.

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace genslc::frontend {

bool is_spirv(std::string_view bytes);
std::vector<uint32_t> spirv_words(std::string_view bytes);
std::vector<uint32_t> assemble_spirv(std::string_view text);
// For modules from outside. glslang's modules for OpenGL GLSL break rules that the importer does
// not need.
void validate_spirv(std::span<const uint32_t> words);

}  // namespace genslc::frontend
