#include "tools/genslc-db/rows.h"

#include <fmt/core.h>

namespace genslc::tools {
namespace {

std::string csv_field(std::string_view text) {
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// Puts "./" before a path whose first character would start a formula in a spreadsheet.
std::string path_field(std::string_view path) {
  return csv_field(path.find_first_of("=+-@\t\r") == 0 ? fmt::format("./{}", path) : path);
}

}  // namespace

std::string kernel_row(std::string_view shader, std::string_view stage, std::string_view simd,
                       const isa::Statistics& s, std::string_view microseconds) {
  return fmt::format("{},{},{},ok,{},{},{},{},{},{},{},{}\n", path_field(shader), path_field(stage),
                     path_field(simd), s.instructions, s.sends, s.loops, s.cycles, s.spills,
                     s.fills, s.code_bytes, microseconds);
}

// The cycles column is empty, because i915 has no cycle model.
std::string i915_row(std::string_view shader, const i915::Usage& usage, size_t code_bytes,
                     std::string_view microseconds) {
  return fmt::format("{},frag,4,ok,{},{},0,,0,0,{},{}\n", path_field(shader), usage.instructions(),
                     usage.texture, code_bytes, microseconds);
}

std::string failure_row(std::string_view shader, std::string_view stage, std::string_view reason) {
  return fmt::format("{},{},,{},,,,,,,,\n", path_field(shader), path_field(stage),
                     csv_field(fmt::format("error: {}", reason)));
}

}  // namespace genslc::tools
