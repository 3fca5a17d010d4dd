// Reads, assembles and validates SPIR-V with SPIRV-Tools. Each function that can fail throws an
// ir::Error.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace genslc::frontend {

inline constexpr unsigned newest_spirv_minor_version = 6;

// Accepts either byte order.
bool is_spirv(std::string_view bytes);
// A source language that SPIRV-Tools does not know is replaced with Unknown, both here and in
// assemble_spirv().
std::vector<uint32_t> spirv_words(std::string_view bytes);

// Reads the comment "; Version: 1.N" that disassemblers put before the first instruction.
std::optional<unsigned> minor_version_in_header(std::string_view text);
std::vector<uint32_t> assemble_spirv(std::string_view text, unsigned minor_version = 3);

// Validates a module from outside before the importer reads it. Faults that cannot affect the code,
// such as those in debug information, are ignored.
void validate_spirv(std::span<const uint32_t> words);

}  // namespace genslc::frontend
