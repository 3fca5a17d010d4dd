// The i915 has no vertex hardware. The CPU sends finished vertices, in the format described here.

#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace genslc::i915 {

using Vector = std::array<float, 4>;

// What one channel of a T register holds.
struct InputChannel {
  enum class Kind : uint8_t {
    unused,
    varying,          // `index` is its place, as linking numbers them.
    window_position,  // `index` picks x, y, z or 1/w.
    point_coordinate,
    facing,  // 1 on a front face, -1 on a back face.
  };

  Kind kind = Kind::unused;
  uint32_t index = 0;
  uint32_t back_index = 0;  // The place of the varying that a back face takes.

  auto operator<=>(const InputChannel&) const = default;
};

enum class Interpolation : uint8_t { perspective, linear, flat };

struct InputRegister {
  Interpolation interpolation = Interpolation::perspective;
  std::array<InputChannel, 4> channels;
};

// A vertex after its shader, and before clipping.
struct Vertex {
  Vector position = {};
  float point_size = 1;
  std::array<float, 8> clip_distances = {};
  std::vector<float> varyings;  // By place.
};

}  // namespace genslc::i915
