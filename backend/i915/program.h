// What the i915 back end gives a driver.

#pragma once

#include "ir/shader.h"
#include "isa/i915/checker.h"
#include "isa/i915/vertex_format.h"

namespace genslc::backend::i915 {

namespace hw = genslc::i915;

struct SamplerUnit {
  uint32_t resource = 0;
  uint32_t element = 0;

  bool operator==(const SamplerUnit&) const = default;
};

struct CompiledProgram {
  std::vector<uint8_t> packet;  // 3DSTATE_PIXEL_SHADER_PROGRAM
  hw::Usage usage;
  ir::Interface interface;                // The fragment stage's.
  std::vector<hw::InputRegister> inputs;  // From T0 on.
  std::vector<SamplerUnit> samplers;      // From S0 on.

  // For the CPU to run; see cpu.h.
  ir::Shader constants;              // Output n is the register Cn.
  std::optional<ir::Shader> vertex;  // Absent if the fragment stage was compiled alone.
};

}  // namespace genslc::backend::i915
