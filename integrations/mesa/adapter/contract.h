// What a driver has decided about a stage before it calls the compiler, in a form that does not
// depend on which of Mesa's two compilers it meant to call.

#pragma once

#include <algorithm>
#include <array>

#include "integrations/mesa/adapter/mesa.h"

namespace genslc::mesa {

inline constexpr unsigned register_bytes = 32;

// The push registers hold the constants that the driver has on the CPU, and then the ranges.
struct PushContract {
  struct Range {
    uint32_t block = 0;  // Identifies a uniform buffer. On iris it is the binding table index.
    uint32_t first_register = 0, registers = 0;
  };

  uint32_t constant_dwords = 0;
  std::array<Range, 4> ranges;
  uint64_t masked_registers = 0;
};

struct FragmentContract {
  intel_sometimes multisampled = INTEL_NEVER;
  intel_sometimes per_sample = INTEL_NEVER;
  bool interpolates_at_samples = false;  // Even the inputs that do not ask for it.
  uint32_t flags_offset = 0;             // Of the pushed intel_msaa_flags, for what is `sometimes`.
  bool may_be_coarse = false;
  bool reads_targets = false;  // Framebuffer fetch uses that message, and not the sampler.
  bool flat_shade = false;
  bool clamps_colors = false;
  bool blends_second_color = false;  // The output for target 1 is the second source of target 0.
  bool ignores_sample_mask = false;
  bool has_coverage_from_alpha = false;
  bool uses_first_alpha = false;  // For coverage or the alpha test, even with no colour target.
};

// The slot of each of Mesa's varyings or attributes, or -1.
struct SlotMap {
  SlotMap() { slots.fill(-1); }
  explicit SlotMap(const intel_vue_map& map)
      : patch_slots(map.num_per_patch_slots), count(map.num_slots) {
    std::ranges::copy(map.varying_to_slot, slots.begin());
  }

  std::array<int8_t, VARYING_SLOT_TESS_MAX> slots;
  unsigned patch_slots = 0;  // Before the first vertex, with the header. 0 if there is no patch.
  unsigned count = 0;
};

struct Contract {
  ir::Modes modes;
  ir::FixedLayout layout;  // Without its `push`, which names resources of the IR.
  PushContract push;
  SlotMap inputs, outputs;
  FragmentContract fragment;

  // The vertex elements of the draw parameters and ids, and of the draw id. -1 if there is none.
  int parameters_element = -1, draw_id_element = -1;
  bool clamps_vertex_colors = false;
  uint32_t gathers_green_as_blue = 0;  // A bit for each texture.
  bool counts_level_of_null_surface = false;
  uint32_t table_entries = 0, sampler_entries = 0;  // How far a variable index may reach.
};

}  // namespace genslc::mesa
