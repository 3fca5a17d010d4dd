// Packs varyings into T registers. The CPU builds the vertices, so a varying can go in any channel
// of any register, or in several. A texture coordinate that is placed exactly as the sampler reads
// it saves a move and a phase.

#pragma once

#include "backend/i915/select.h"

namespace genslc::backend::i915 {

struct InputLayout {
  static constexpr uint32_t vacant = ~0U;
  // The input in each channel.
  using Channels = std::array<uint32_t, 4>;

  std::vector<Channels> registers;  // There may be more than the hardware has.

  // The register that holds a texture node's whole coordinate, if there is one.
  std::optional<uint8_t> find_coordinate(const Node& texture) const;
};

// Also tells the graph's inputs which registers they are in.
InputLayout lay_out_inputs(Selection& selection);

std::vector<hw::InputRegister> vertex_format(const InputLayout& layout, const Selection& selection);

}  // namespace genslc::backend::i915
