// A compiled pipeline, and its form as an ELF file. docs/object-format.md describes the file.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "backend/gen/analysis.h"
#include "backend/gen/compiled_stage.h"
#include "backend/i915/program.h"
#include "isa/target.h"

namespace genslc::driver {

// Holds Gen stages or an i915 program, depending on the family of the target.
struct Object {
  const isa::Target* target = nullptr;
  std::vector<backend::CompiledStage> stages;  // In pipeline order.
  std::optional<backend::i915::CompiledProgram> i915;
  std::vector<backend::StageAnalysis> analyses;  // Empty, or one for each stage.
};

inline constexpr std::string_view setup_symbol = "setup_simd8";

// Increase this whenever the metadata's layout or meaning changes.
inline constexpr uint32_t object_version = 4;

// Returns a name such as "frag_simd16".
std::string kernel_symbol(const backend::CompiledStage& stage, const backend::Kernel& kernel);

inline constexpr std::string_view i915_symbol = "frag";

std::vector<uint8_t> write_object(const Object& object);
// Whether the bytes start with ELF's magic number.
bool is_object(std::string_view bytes);
// Throws ir::Error if the file is damaged, of an unknown version, or not genslc's.
Object read_object(std::span<const uint8_t> file);

}  // namespace genslc::driver
