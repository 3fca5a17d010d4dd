// The GPUs that genslc knows. Code asks a target what it can do, never which generation it is.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "isa/enum_set.h"
#include "isa/register_file.h"
#include "isa/traits.h"

namespace genslc::isa {

// Which tables lay out a target's instructions.
enum class InstructionFormat : uint8_t { gen4_5, gen5, gen6, gen7, gen8, gen11, gen12 };

// Which back end compiles for a target.
enum class Family : uint8_t { gen, i915 };

struct Limits {
  unsigned threads_per_group;
  unsigned shared_bytes;
  unsigned push_registers;
  unsigned scratch_bytes;  // Per thread.
  unsigned binding_table_entries;
  unsigned fragment_attributes;
  unsigned vertex_attributes;  // Those that fit in a payload.
  unsigned least_compute_scratch = 1 << 10;
  unsigned most_compute_scratch = 2 << 20;
};

// The positions of fields in a thread's first payload registers.
struct HeaderFields {
  uint32_t barrier_id_mask;        // In r0.2 of a compute thread.
  uint32_t patch_barrier_id_mask;  // In r0.2 of a tessellation control thread.
  uint8_t patch_barrier_id_shift;  // A shift from there to its place in a barrier message.
  uint8_t patch_threads_shift;     // The position of the thread count in that message.
  uint8_t instance_shift;          // The position of a control thread's index in r0.2.
  // The dword of a pixel thread's payload that has the facing bit, counted from r0.0.
  uint8_t facing_dword;
  uint8_t facing_bit = 15;  // Set if the primitive faces back.
};

struct Traits {
  EnumSet<Feature> features;
  EnumSet<Encoding> encodings;
  EnumSet<Erratum> errata;

  constexpr bool has(Feature feature) const { return features.contains(feature); }
  constexpr bool has(Encoding encoding) const { return encodings.contains(encoding); }
  constexpr bool has(Erratum erratum) const { return errata.contains(erratum); }
};

// An i915 target has only its name, description and family.
struct Target : Traits {
  std::string_view name;
  std::string_view description;
  std::string_view iga_platform;  // The argument of iga64's -p; empty if it has none.
  InstructionFormat format;
  RegisterFile registers;
  ScoreboardLimits scoreboard;
  Limits limits;
  HeaderFields header;
  Family family = Family::gen;
};

std::span<const Target> targets();  // Oldest first.
const Target& default_target();
const Target* find_target(std::string_view name);  // Null if there is none.
// Also by a code name ("skylake", "cfl"), a generation ("gen9") or a PCI device id ("0x1912").
const Target* find_target_for_device(std::string_view device);

}  // namespace genslc::isa
