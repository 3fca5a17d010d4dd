// The GPUs that the mock can pose as.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace mock {

struct Target {
  const char* name;
  uint16_t pci_id;
  uint8_t revision;
  int gen;        // Ten times the generation: 75 is Haswell.
  int subslices;  // Zero where the kernel reports no topology.
  int eus_per_subslice;

  bool has_local_memory() const { return gen == 125; }
  uint64_t address_space() const { return uint64_t{1} << (gen >= 80 ? 48 : gen >= 40 ? 31 : 28); }
};

inline constexpr Target targets[] = {
    {"i915", 0x2772, 2, 30, 0, 0}, {"g45", 0x2e22, 3, 45, 0, 0},   {"ilk", 0x0046, 2, 50, 0, 0},
    {"snb", 0x0126, 9, 60, 0, 0},  {"ivb", 0x0166, 9, 70, 0, 0},   {"hsw", 0x0416, 6, 75, 2, 10},
    {"bdw", 0x1616, 9, 80, 3, 8},  {"skl", 0x1912, 6, 90, 3, 8},   {"kbl", 0x5912, 4, 90, 3, 8},
    {"icl", 0x8a52, 7, 110, 8, 8}, {"tgl", 0x9a49, 1, 120, 6, 16}, {"dg2", 0x56a0, 8, 125, 32, 16},
};

// The GPU named by GENSLC_MOCK_TARGET.
inline const Target& target() {
  static const Target& chosen = *[] {
    const char* name = std::getenv("GENSLC_MOCK_TARGET");
    for (const Target& candidate : targets)
      if (name && std::strcmp(name, candidate.name) == 0) return &candidate;
    std::fputs("i915 mock: GENSLC_MOCK_TARGET names no known GPU\n", stderr);
    std::abort();
  }();
  return chosen;
}

}  // namespace mock
