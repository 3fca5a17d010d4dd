// Limits on what shaders may cost, either absolute or relative to a baseline. See docs/analysis.md.

#pragma once

#include "frontend/diagnostic.h"
#include "tools/report/pipeline.h"

namespace genslc::report {

struct Limit {
  enum class Kind : uint8_t { absolute, growth, growth_percent };

  std::string pattern = "*";  // A shell wildcard pattern for the names of pipelines.
  std::string measure;        // "simd" is a lower limit on the widest kernel.
  Kind kind = Kind::absolute;
  double amount = 0;

  // Parses "[PATTERN:]MEASURE=N", "=+N" or "=+N%". Throws ToolError.
  static Limit parse(std::string_view text);
};

class Budget {
 public:
  // Throws ToolError if the baseline cannot be read.
  Budget(std::vector<Limit> limits, const std::optional<std::string>& baseline_path);

  // Returns an error for each limit that is exceeded, and a note for each other change from the
  // baseline.
  frontend::Diagnostics check(const Pipeline& pipeline) const;
  // Returns a note for each shader that the baseline has for these pipelines' targets but that is
  // not among the pipelines.
  frontend::Diagnostics missing_from(std::span<const Pipeline> pipelines) const;

 private:
  struct Kernel {
    std::string stage;
    unsigned simd = 0;
    std::map<std::string, uint64_t, std::less<>> measures;
  };
  class Check;

  std::vector<Limit> limits_;
  bool has_baseline_;
  // The key is the shader's name and the target.
  std::map<std::pair<std::string, std::string>, std::vector<Kernel>> baseline_;
};

// Returns a baseline file with a line for each kernel, in a fixed order, so that changes give small
// diffs.
std::string baseline_text(std::span<const Pipeline> pipelines);

}  // namespace genslc::report
