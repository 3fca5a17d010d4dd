// Running an i915 fragment program. Arithmetic is IEEE single precision, with no fused operation
// and no subnormal result; the hardware's own precision is not documented.
#pragma once

#include "isa/i915/instruction.h"
#include "isa/i915/vertex_format.h"
#include "sim/fragment_thread.h"

namespace genslc::sim::i915 {

namespace hw = genslc::i915;

struct Texture {
  Surface surface;
  SamplerState sampler;
  bool compares = false;  // It compares with the coordinate's z.
};

struct Shader {
  // Throws Trap if the packet breaks a rule.
  explicit Shader(std::span<const uint8_t> packet);

  hw::Program program;
  std::vector<hw::InputRegister> inputs;
  std::vector<hw::Vector> constants;
  std::vector<Texture> textures;
};

// Gives a primitive the planes of the T registers.
void set_attributes(Primitive& primitive, const Shader& shader,
                    const std::array<const hw::Vertex*, 3>& corners, const hw::Vertex& provoking);

// An output for each pixel of the quad that is lit and not discarded. Throws Trap.
std::vector<PixelOutput> run_quad(const Shader& shader, const Primitive& primitive,
                                  Quads::Corner corner, unsigned lit);

}  // namespace genslc::sim::i915
