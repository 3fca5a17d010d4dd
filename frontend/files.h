#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace genslc::frontend {

inline constexpr size_t max_source_bytes = size_t{16} << 20;

// Returns nothing if the file cannot be read. It stops reading soon after max_source_bytes, so that
// the caller can refuse a huge file without loading it.
std::optional<std::string> read_source(const std::filesystem::path& path);

}  // namespace genslc::frontend
