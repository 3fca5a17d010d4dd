#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/layout/urb_layout.h"

namespace genslc::backend {
namespace {

using namespace ir;

Error unsuitable(std::string_view fault, const Varying& varying) {
  return Error::invalid(fmt::format("the layout {} '{}'", fault, varying.name));
}

// Returns the number of slots from `first` that the map spans.
unsigned check_map(const std::vector<uint8_t>& map, unsigned first) {
  unsigned end = first;
  for (const uint8_t slot : map) {
    if (slot == VaryingSlots::absent) continue;
    if (slot < first || std::ranges::count(map, slot) != 1)
      throw Error::invalid(fmt::format("the layout uses slot {} of a vertex twice", slot));
    end = std::max(end, slot + 1U);
  }
  return end - first;
}

void move(Varying& varying, const std::vector<uint8_t>& map, unsigned first, bool is_input) {
  const auto slot_of = [&](size_t linked) {
    return linked < map.size() ? map[linked] : VaryingSlots::absent;
  };
  for (int32_t& place : varying.places) {
    if (place == unassigned) continue;
    const unsigned slot = slot_of(place / 4);
    if (slot == VaryingSlots::absent && is_input) throw unsuitable("has no slot for", varying);
    // The hardware finds a back colour only in the slot after the front one.
    if (varying.two_sided && slot_of(place / 4 + 1) != slot + 1)
      throw unsuitable("separates the front and back of", varying);
    place = slot == VaryingSlots::absent ? unassigned : int32_t(4 * (slot - first)) + place % 4;
  }
}

}  // namespace

void move_varyings(Interface& interface, const isa::Target& target, const VaryingSlots& slots) {
  if (slots.first < default_first_varying_slot(target, false))
    throw Error::invalid("the layout puts varyings over the header or position of a vertex");
  const bool has_clip_slots = slots.first >= default_first_varying_slot(target, true);
  const Stage stage = interface.modes.stage;
  for (const bool is_input : {true, false}) {
    const std::vector<uint8_t>& map = is_input ? slots.inputs : slots.outputs;
    const unsigned span = check_map(map, slots.first);
    const bool is_in_patch = stage == (is_input ? Stage::tess_evaluation : Stage::tess_control);
    if (is_in_patch && !map.empty()) interface.modes.vertex_slots = span;
    for (Varying& varying : is_input ? interface.inputs : interface.outputs) {
      if (varying.is_distance() && !has_clip_slots) throw unsuitable("has no slot for", varying);
      if (!map.empty() && !varying.per_patch) move(varying, map, slots.first, is_input);
    }
  }
}

}  // namespace genslc::backend
