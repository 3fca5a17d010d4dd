#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/error.h"

namespace genslc::frontend {

struct Diagnostic {
  enum class Severity : uint8_t { note, warning, error };

  Severity severity = Severity::error;
  std::string file;
  uint32_t line = 0;  // 0 if it is about the whole file.
  std::string message;
  ir::Error::Kind kind = ir::Error::Kind::invalid_input;

  static Diagnostic of(const ir::Error& error, std::string file = {}, uint32_t line = 0) {
    return {.file = std::move(file), .line = line, .message = error.what(), .kind = error.kind()};
  }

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
