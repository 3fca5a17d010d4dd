#include "backend/gen/layout/captures.h"

#include <algorithm>

namespace genslc::backend {

std::vector<Capture> captures_of(const ir::Interface& interface, const UrbLayout& urb) {
  std::vector<Capture> dwords;
  for (const ir::Varying& output : interface.outputs) {
    for (unsigned i = 0; output.capture_buffer != ir::unassigned && i < output.type.rows; ++i) {
      const unsigned place = urb.in_vertex(output, i).value();
      dwords.push_back({uint8_t(output.stream), uint8_t(output.capture_buffer), uint8_t(place / 4),
                        uint8_t(place % 4), 1, output.capture_offset + 4 * i});
    }
  }
  std::ranges::sort(dwords, {}, [](Capture c) { return std::pair(c.buffer, c.offset); });
  std::vector<Capture> runs;
  for (const Capture& next : dwords) {
    Capture* last = runs.empty() ? nullptr : &runs.back();
    if (last != nullptr && last->buffer == next.buffer && last->slot == next.slot &&
        last->first_component + last->components == next.first_component &&
        last->offset + 4 * last->components == next.offset)
      ++last->components;
    else
      runs.push_back(next);
  }
  return runs;
}

}  // namespace genslc::backend
