// Where in a pixel its samples are: the standard patterns of Vulkan and Direct3D.
#pragma once

#include <cstdint>

namespace genslc::sim {

inline constexpr unsigned max_samples = 16;

// In sixteenths, from the pixel's top left corner.
struct SamplePosition {
  uint8_t x = 8, y = 8;
};

// `count` is a power of two, up to 16. The sample is taken modulo that.
constexpr SamplePosition sample_position(unsigned count, unsigned sample) {
  // clang-format off
  constexpr SamplePosition patterns[] = {
      {8, 8},
      {12, 12}, {4, 4},
      {6, 2}, {14, 6}, {2, 10}, {10, 14},
      {9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1},
      {9, 9}, {7, 5}, {5, 10}, {12, 7}, {3, 6}, {10, 13}, {13, 11}, {11, 3},
      {6, 14}, {8, 1}, {4, 2}, {2, 12}, {0, 8}, {15, 4}, {14, 15}, {1, 0}};
  // clang-format on
  return patterns[count - 1 + sample % count];
}

}  // namespace genslc::sim
