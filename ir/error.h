#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace genslc::ir {

// Line 0 means unknown. The file is an index into Shader::files.
struct Location {
  uint32_t line : 22 = 0;
  uint32_t file : 10 = 0;
};

// Why a compile stopped. The driver turns it into a diagnostic.
class Error : public std::runtime_error {
 public:
  enum class Kind : uint8_t { invalid_input, unsupported, over_limit, internal };

  Error(Kind kind, const std::string& message, Location location = {})
      : std::runtime_error(message), kind_(kind), location_(location) {}

  static Error invalid(const std::string& message, Location location = {}) {
    return {Kind::invalid_input, message, location};
  }
  static Error unsupported(const std::string& feature, Location location = {}) {
    return {Kind::unsupported, "not supported: " + feature, location};
  }
  static Error over_limit(const std::string& message, Location location = {}) {
    return {Kind::over_limit, message, location};
  }
  static Error internal(const std::string& message, Location location = {}) {
    return {Kind::internal, "internal compiler error: " + message, location};
  }

  Kind kind() const { return kind_; }
  Location location() const { return location_; }

 private:
  Kind kind_;
  Location location_;
};

}  // namespace genslc::ir
