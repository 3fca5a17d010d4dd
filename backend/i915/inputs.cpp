#include "backend/i915/inputs.h"

#include <algorithm>
#include <set>

namespace genslc::backend::i915 {
namespace {

using Channels = InputLayout::Channels;
constexpr uint32_t vacant = InputLayout::vacant;
constexpr Channels empty_register = {vacant, vacant, vacant, vacant};

std::optional<Channels> coordinate_of(const Node& node) {
  if (node.form != Form::texture) return std::nullopt;
  Channels wanted = empty_register;
  for (unsigned i = 0; i < 4; ++i) {
    if ((node.coordinate_channels >> i & 1) == 0) continue;
    if (!node.operands[i].is(Operand::Kind::input) || node.operands[i].negated) return std::nullopt;
    wanted[i] = node.operands[i].index;
  }
  return wanted;
}

class Packer {
 public:
  explicit Packer(const Selection& selection) : selection_(selection) {}

  // With `splits`, a varying may be spread over existing registers instead of starting a new one.
  InputLayout run(std::span<const Channels> coordinates, bool splits) {
    for (const Channels& coordinate : coordinates) place_coordinate(coordinate);
    std::vector<std::vector<uint32_t>> varyings = varyings_read();
    std::ranges::sort(varyings, {},
                      [](const auto& read) { return std::pair(-std::ssize(read), read[0]); });
    for (const std::vector<uint32_t>& varying : varyings) {
      if (try_existing(varying)) continue;
      if (!splits) add_register(varying);
      for (const uint32_t input : varying) {
        if (!try_existing({input})) add_register({input});
      }
    }
    return std::move(layout_);
  }

 private:
  bool accepts(const Channels& channels, uint32_t input) const {
    return std::ranges::all_of(channels, [&](uint32_t held) {
      return held == vacant ||
             selection_.inputs[held].interpolation == selection_.inputs[input].interpolation;
    });
  }

  void place_coordinate(const Channels& wanted) {
    if (!accepts(wanted, wanted[0])) return;
    const auto agree = [](uint32_t a, uint32_t b) { return a == b || a == vacant || b == vacant; };
    const auto found = std::ranges::find_if(layout_.registers, [&](const Channels& channels) {
      return std::ranges::equal(channels, wanted, agree);
    });
    if (found == layout_.registers.end()) return layout_.registers.push_back(wanted);
    std::ranges::transform(*found, wanted, found->begin(), std::ranges::min);
  }

  // The components that ALU instructions will read, by varying.
  std::vector<std::vector<uint32_t>> varyings_read() const {
    std::map<std::pair<uint32_t, hw::Interpolation>, std::set<uint32_t>> by_vector;
    for (const Node& node : selection_.graph.nodes) {
      if (layout_.find_coordinate(node)) continue;
      for (const auto [kind, input, negated] : node.operands) {
        if (kind != Operand::Kind::input) continue;
        by_vector[{selection_.graph.inputs[input].vector, selection_.inputs[input].interpolation}]
            .insert(input);
      }
    }
    std::vector<std::vector<uint32_t>> varyings;
    for (const auto& [key, inputs] : by_vector) varyings.emplace_back(inputs.begin(), inputs.end());
    return varyings;
  }

  static bool try_fill(Channels& channels, const std::vector<uint32_t>& inputs) {
    Channels filled = channels;
    for (const uint32_t input : inputs) {
      if (std::ranges::count(filled, input) != 0) continue;
      auto* room = std::ranges::find(filled, vacant);
      if (room == filled.end()) return false;
      *room = input;
    }
    channels = filled;
    return true;
  }

  // The register that already has the most of them is tried first.
  bool try_existing(const std::vector<uint32_t>& inputs) {
    for (auto present = std::ssize(inputs); present >= 0; --present) {
      for (Channels& channels : layout_.registers) {
        const auto is_held = [&](uint32_t input) {
          return std::ranges::count(channels, input) != 0;
        };
        if (std::ranges::count_if(inputs, is_held) == present && accepts(channels, inputs[0]) &&
            try_fill(channels, inputs))
          return true;
      }
    }
    return false;
  }

  void add_register(const std::vector<uint32_t>& inputs) {
    try_fill(layout_.registers.emplace_back(empty_register), inputs);
  }

  const Selection& selection_;
  InputLayout layout_;
};

// Tries layouts until one has few enough registers. It first stops placing coordinates specially,
// one at a time, and then allows varyings to be split.
InputLayout best_layout(const Selection& selection) {
  std::vector<Channels> coordinates;
  for (const Node& node : selection.graph.nodes) {
    if (const std::optional<Channels> coordinate = coordinate_of(node))
      coordinates.push_back(*coordinate);
  }
  InputLayout layout;
  for (const bool splits : {false, true}) {
    for (size_t count = coordinates.size() + 1; count-- > 0;) {
      layout = Packer(selection).run(std::span(coordinates).first(count), splits);
      if (layout.registers.size() <= hw::limits.inputs) return layout;
    }
  }
  return layout;
}

}  // namespace

std::optional<uint8_t> InputLayout::find_coordinate(const Node& texture) const {
  const std::optional<Channels> wanted = coordinate_of(texture);
  const auto serves = [](uint32_t held, uint32_t needed) {
    return held == needed || needed == vacant;
  };
  for (size_t i = 0; wanted && i < registers.size(); ++i) {
    if (std::ranges::equal(registers[i], *wanted, serves)) return i;
  }
  return std::nullopt;
}

InputLayout lay_out_inputs(Selection& selection) {
  InputLayout layout = best_layout(selection);
  if (layout.registers.size() > 32)
    throw ir::Error::over_limit("the shader does not fit i915: it reads over 32 vectors of inputs");
  for (size_t i = 0; i < layout.registers.size(); ++i) {
    for (const uint32_t input : layout.registers[i]) {
      if (input != vacant) selection.graph.inputs[input].registers |= 1U << i;
    }
  }
  return layout;
}

std::vector<hw::InputRegister> vertex_format(const InputLayout& layout,
                                             const Selection& selection) {
  std::vector<hw::InputRegister> format;
  for (const Channels& channels : layout.registers) {
    hw::InputRegister& reg = format.emplace_back();
    for (unsigned i = 0; i < 4; ++i) {
      if (channels[i] == vacant) continue;
      reg.interpolation = selection.inputs[channels[i]].interpolation;
      reg.channels[i] = selection.inputs[channels[i]].channel;
    }
  }
  return format;
}

}  // namespace genslc::backend::i915
