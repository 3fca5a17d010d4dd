#include <cmath>
#include <limits>

#include "passes/tests/harness.h"

namespace genslc::passes {

uint64_t interesting_bits(ir::Type type, std::mt19937_64& random) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double edges[] = {
      0.0, -0.0, 1, -1, 0.5, 2, infinity, -infinity, std::numeric_limits<double>::quiet_NaN()};
  const uint64_t kind = random() % 3;
  if (kind == 0 || type.is_bool()) return random() & type.mask();
  if (type.is_float()) {
    return from_double(kind == 1 ? edges[random() % std::size(edges)]
                                 : static_cast<double>(random() % 1025) / 128 - 4,
                       type);
  }
  const uint64_t near_power = (uint64_t{1} << random() % type.bits) + random() % 3 - 1;
  return (kind == 1           ? random() % 38 - 4
          : random() % 4 == 0 ? -near_power
                              : near_power) &
         type.mask();
}

}  // namespace genslc::passes
