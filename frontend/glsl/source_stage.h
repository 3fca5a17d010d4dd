#pragma once

#include <variant>

#include "ir/interface.h"

namespace genslc::frontend {

// The stages that genslc compiles to SPIR-V and no further.
enum class OtherStage : uint8_t {
  ray_generation,
  intersection,
  any_hit,
  closest_hit,
  miss,
  callable,
  task,
  mesh,
};

using SourceStage = std::variant<ir::Stage, OtherStage>;

// Numbers the IR's stages first and then the others, as glslang does.
constexpr unsigned number_of(SourceStage stage) {
  constexpr unsigned first_other = static_cast<unsigned>(ir::Stage::compute) + 1;
  const ir::Stage* own = std::get_if<ir::Stage>(&stage);
  return own != nullptr ? static_cast<unsigned>(*own)
                        : first_other + static_cast<unsigned>(std::get<OtherStage>(stage));
}

}  // namespace genslc::frontend
