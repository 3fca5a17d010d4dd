#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace genslc::frontend {

struct Diagnostic {
  enum class Severity : uint8_t { note, warning, error };

  Severity severity = Severity::error;
  std::string file;
  uint32_t line = 0;  // 0 if it is about the whole file.
  std::string message;

  bool is_error() const { return severity == Severity::error; }
  const char* severity_name() const {
    return is_error() ? "error" : severity == Severity::warning ? "warning" : "note";
  }
  std::string place() const { return line != 0 ? file + ":" + std::to_string(line) : file; }
  // "file:line: error: message"
  std::string text() const { return place() + ": " + severity_name() + ": " + message; }

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

}  // namespace genslc::frontend
