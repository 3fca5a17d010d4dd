#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace genslc::frontend {

inline constexpr size_t max_source_bytes = size_t{16} << 20;

// Nothing if the file cannot be read. Past max_source_bytes it stops soon, so that the caller can
// refuse the file without holding it.
std::optional<std::string> read_source(const std::filesystem::path& path);

}  // namespace genslc::frontend
