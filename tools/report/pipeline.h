// The data behind every report: one set of inputs, compiled for one target.

#pragma once

#include <filesystem>

#include "driver/object.h"
#include "tools/report/sources.h"

namespace genslc::report {

struct Setting {
  std::string name, value;
  bool is_default = true;
};

struct PassResult {
  std::string stage, pass, ir;
};

struct Pipeline {
  std::vector<std::string> inputs;
  // Set only if the module has other entry points, which are reported as separate pipelines.
  std::string entry_point;
  const isa::Target* target = nullptr;
  std::optional<driver::Object> object;
  std::string error;  // Set if there is no object.
  std::vector<Setting> state;
  std::map<ir::Stage, std::vector<Setting>> constants;  // Specialization constants.
  std::vector<PassResult> passes;
  Sources sources;
  std::filesystem::path root;

  // Returns the path as reports show it, which is relative to `root` if it is below `root`.
  std::string shown(const std::string& path) const;
  std::string name() const;  // "a.vert+a.frag", or "kernels.spv:blur"
};

// The cost of one kernel, or of an i915 program.
struct Cost {
  std::string_view stage;
  unsigned simd = 0;  // 0 on i915.
  // Named counts, in the order of `measure_names`. A kernel may lack some.
  std::vector<std::pair<std::string_view, uint64_t>> measures;

  std::optional<uint64_t> operator[](std::string_view measure) const;
  std::string name() const;  // "frag SIMD16"
};

inline constexpr std::string_view measure_names[] = {
    "instructions", "sync_nops",  "sends",         "loops",        "cycles",   "spills",
    "fills",        "code_bytes", "scratch_bytes", "shared_bytes", "registers"};

std::vector<Cost> costs_of(const driver::Object& object);

using UnitCycles = std::array<std::pair<std::string_view, unsigned>, 5>;
UnitCycles unit_cycles(const isa::Statistics& statistics);
// Returns the busiest unit, or "latency" if even a full set of threads leaves that unit partly
// idle.
std::string_view bottleneck(const isa::Statistics& statistics);

struct Place {
  std::string file;  // Empty if it is unknown.
  uint32_t line = 0;
};
Place place_of(ir::Location location, const backend::StageAnalysis& analysis);

}  // namespace genslc::report
