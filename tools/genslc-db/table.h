#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace genslc::tools {

inline constexpr std::array<std::string_view, 5> measure_names = {"instructions", "cycles", "sends",
                                                                  "spills", "fills"};

struct KernelKey {
  std::string shader;
  std::string stage;
  unsigned simd = 0;

  auto operator<=>(const KernelKey&) const = default;
};

struct KernelRow {
  std::optional<int64_t> loops;
  std::array<std::optional<int64_t>, measure_names.size()> measures;  // A tool may leave any blank.
};

// The contents of a statistics CSV.
struct Table {
  std::set<std::string> shaders;  // Includes the shaders that did not compile.
  std::map<KernelKey, KernelRow> kernels;
};

// Throws ToolError.
Table read_table(const std::string& path);

}  // namespace genslc::tools
