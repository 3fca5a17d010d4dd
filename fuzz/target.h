// Each libFuzzer program defines feed(). Refusing the bytes is fine; any other exception, a crash,
// a leak or a hang is a fault.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace genslc::fuzz {

using Bytes = std::span<const uint8_t>;

void feed(Bytes bytes);

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace genslc::fuzz
