// Emulates in the shader the pipeline state that older hardware lacks: texture swizzles, GL_CLAMP,
// some vertex formats and the alpha test.

#pragma once

#include <array>
#include <string>
#include <vector>

#include "ir/shader.h"
#include "passes/context.h"

namespace genslc::passes {

// In the order of VkComponentSwizzle.
enum class Swizzle : uint8_t { identity, zero, one, red, green, blue, alpha };

struct TextureState {
  std::string name;  // If this is empty, the set and binding identify the texture.
  uint32_t set = 0, binding = 0;
  uint32_t element = 0;
  std::array<Swizzle, 4> swizzle = {};
  // A bit for each axis with GL_CLAMP. The sampler must clamp those axes to the border.
  uint8_t clamped_axes = 0;
  // Ivy Bridge and Haswell need this for formats with two 32-bit channels.
  bool gathers_green_as_blue = false;

  bool operator==(const TextureState&) const = default;
};

// The conversion that the shader applies to a vertex attribute. The `fixed` formats are 16.16 fixed
// point, and are fetched as scaled signed dwords. The others have 10, 10, 10 and 2 bits, and are
// fetched as unsigned integers.
enum class AttributeFormat : uint8_t {
  native,
  fixed1,
  fixed2,
  fixed3,
  fixed4,
  unorm,
  snorm,
  uscaled,
  sscaled,
  sint,
};

struct AttributeState {
  uint8_t location = 0;
  AttributeFormat format = AttributeFormat::native;
  bool is_bgra = false;

  bool operator==(const AttributeState&) const = default;
};

enum class AlphaTest : uint8_t {
  always,
  never,
  less,
  equal,
  less_or_equal,
  greater,
  not_equal,
  greater_or_equal,
};

struct EmulatedState {
  std::vector<TextureState> textures;
  std::vector<AttributeState> attributes;
  AlphaTest alpha_test = AlphaTest::always;  // It tests the first colour's alpha, clamped to 0..1.
  float alpha_reference = 0;

  bool operator==(const EmulatedState&) const = default;
};

void emulate_state(ir::Shader& shader, const Context& context, const EmulatedState& state);

}  // namespace genslc::passes
