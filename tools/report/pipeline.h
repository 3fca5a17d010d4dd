// What every report is made from: one set of inputs, compiled for one target.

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
  std::string entry_point;  // Only if its module has others, which are pipelines of their own.
  const isa::Target* target = nullptr;
  std::optional<driver::Object> object;
  std::string error;  // If there is no object.
  std::vector<Setting> state;
  std::map<ir::Stage, std::vector<Setting>> constants;  // Specialization constants.
  std::vector<PassResult> passes;
  Sources sources;
  std::filesystem::path root;

  // The path as reports show it: relative to the root if it is below it.
  std::string shown(const std::string& path) const;
  std::string name() const;  // "a.vert+a.frag", or "kernels.spv:blur"
};

// One kernel, or an i915 program.
struct Cost {
  std::string_view stage;
  unsigned simd = 0;  // 0 on i915.
  // By name, in the order of `measure_names`. Not every kernel has all.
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
// The busiest unit, or "latency" if a full set of threads leaves even that one idle.
std::string_view bottleneck(const isa::Statistics& statistics);

struct Place {
  std::string file;  // Empty if it is unknown.
  uint32_t line = 0;
};
Place place_of(ir::Location location, const backend::StageAnalysis& analysis);

}  // namespace genslc::report
