#include "frontend/files.h"

#include <array>
#include <fstream>

namespace genslc::frontend {

std::optional<std::string> read_source(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::string text;
  for (std::array<char, 16384> chunk; file && text.size() <= max_source_bytes;) {
    file.read(chunk.data(), chunk.size());
    text.append(chunk.data(), file.gcount());
  }
  return file.bad() ? std::nullopt : std::optional(std::move(text));
}

}  // namespace genslc::frontend
