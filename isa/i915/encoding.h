// A program as the dwords of a 3DSTATE_PIXEL_SHADER_PROGRAM packet.

#pragma once

#include <span>
#include <stdexcept>

#include "isa/i915/instruction.h"

namespace genslc::i915 {

struct EncodingError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::vector<uint8_t> encode(const Program& program);
// Throws EncodingError if the bytes are not one whole packet, or a field has no meaning.
Program decode(std::span<const uint8_t> packet);

}  // namespace genslc::i915
