#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace genslc::frontend {

struct Diagnostic {
  enum class Severity : uint8_t { warning, error };

  Severity severity = Severity::error;
  std::string file;
  uint32_t line = 0;  // 0 if it is about the whole file.
  std::string message;

  bool is_error() const { return severity == Severity::error; }
  // "file:line: error: message"
  std::string text() const {
    return file + (line != 0 ? ":" + std::to_string(line) : "") +
           (is_error() ? ": error: " : ": warning: ") + message;
  }
};

using Diagnostics = std::vector<Diagnostic>;

}  // namespace genslc::frontend
