#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "tools/genslc-run/script/gl_state.h"

namespace genslc::tools {
namespace {

struct Area {
  int x, y, width = 1, height = 1;
};

unsigned read_channels(Words& words) { return words.choose<unsigned>({{"rgba", 4}, {"rgb", 3}}); }

void expect_color(const sim::Surface& surface, Area area, std::span<const float> expected,
                  const sim::Color& tolerance) {
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      if (!surface.contains({x, y})) throw Verdict::fail(fmt::format("no pixel ({}, {})", x, y));
      const sim::Color found = sim::to_color(surface.load({x, y}));
      for (size_t c = 0; c < expected.size(); ++c) {
        if (std::abs(found[c] - expected[c]) <= tolerance[c]) continue;
        throw Verdict::fail(fmt::format("pixel ({}, {}) is {:.3f}, not {:.3f}", x, y,
                                        fmt::join(std::span(found).first(expected.size()), " "),
                                        fmt::join(expected, " ")));
      }
    }
  }
}

Area read_area(Words& words, sim::Extent size, bool is_relative, bool is_rectangle) {
  const auto number = [&](uint32_t side) {
    const float scaled = words.single() * (is_relative ? static_cast<float>(side) : 1);
    if (!(std::abs(scaled) < 1e6F)) words.invalid();
    return static_cast<int>(scaled);
  };
  Area area{number(size.width), number(size.height)};
  if (is_rectangle) {
    area.width = number(size.width);
    area.height = number(size.height);
  } else if (is_relative) {
    area.x = std::min<int>(area.x, size.width - 1);
    area.y = std::min<int>(area.y, size.height - 1);
  }
  return area;
}

struct ColorProbe {
  Area area;
  unsigned channels;
};

ColorProbe read_color_probe(Words& words, sim::Extent size, bool is_relative) {
  const bool is_whole = words.take("all") || words.take("warn all");
  const bool is_rectangle = words.take("rect");
  const unsigned channels = read_channels(words);
  const Area whole{0, 0, static_cast<int>(size.width), static_cast<int>(size.height)};
  return {is_whole ? whole : read_area(words, size, is_relative, is_rectangle), channels};
}

void probe_color(Words& words, const GlState& state, bool is_relative) {
  const sim::Surface& target = state.framebuffers.read();
  if (target.samples > 1) throw Verdict::fail("a multisample framebuffer cannot be probed");
  const auto [area, channels] = read_color_probe(words, target.extent, is_relative);
  const sim::Color expected = words.color(channels);
  expect_color(target, area, std::span(expected).first(channels), state.tolerance);
}

void probe_depth(Words& words, const GlState& state) {
  const Area area = read_area(words, {}, false, false);
  expect_color(state.framebuffers.depth(), area, {{words.single()}}, {0.01F});
}

bool compares(Words& words, std::string_view relation, long double found, long double expected) {
  if (relation == "==") return found == expected;
  if (relation == "~=") return std::abs(found - expected) <= 0.01;
  if (relation == "!=") return found != expected;
  if (relation == "<") return found < expected;
  if (relation == "<=") return found <= expected;
  if (relation == ">") return found > expected;
  if (relation == ">=") return found >= expected;
  words.unknown();
}

// Parses "RELATION VALUE..." and compares the values with consecutive scalars of a buffer. The
// relation may be given instead.
void expect_scalars(Words& words, const std::map<uint32_t, std::vector<uint8_t>>& buffers,
                    uint32_t binding, size_t offset, ir::Type type, bool is_signed,
                    std::string_view relation = {}) {
  if (!buffers.contains(binding)) words.invalid();
  const std::vector<uint8_t>& buffer = buffers.at(binding);
  const auto number = [&](uint64_t bits) -> long double {
    if (type.is_float()) return ir::to_double(bits, type);
    if (is_signed) return ir::to_signed(bits, type);
    return bits;
  };
  if (relation.empty()) relation = words.next();
  do {
    const long double expected = number(words.scalar(type));
    if (offset + type.element_bytes() > buffer.size()) words.invalid();
    uint64_t bits = 0;
    std::memcpy(&bits, &buffer[offset], type.element_bytes());
    if (!compares(words, relation, number(bits), expected)) {
      throw Verdict::fail(fmt::format("the value at byte {} is {}, not {} {}", offset, number(bits),
                                      relation, expected));
    }
    offset += type.element_bytes();
  } while (!words.peek().empty());
}

void probe_storage_buffer(Words& words, const GlState& state) {
  const bool is_signed = words.peek().starts_with('i');
  const ir::Type type = parse_glsl_type(words).scalar();
  const uint32_t binding = words.index(~0U);
  expect_scalars(words, state.storage_buffers, binding, words.index(~0U), type, is_signed);
}

}  // namespace

std::optional<sim::Rectangle> probed_area(std::span<const driver::ShaderTest::Line> commands,
                                          sim::Extent window) try {
  constexpr int block = 16;  // Enough quads to fill the widest thread.
  std::optional<sim::Rectangle> all;
  for (const driver::ShaderTest::Line& line : commands) {
    Words words(line.text);
    if (words.take("fb") || words.take("probe depth")) return std::nullopt;
    const bool is_relative = words.take("relative");
    if (!words.take("probe") || words.take("ssbo") || words.take("xfb") || words.take("atomic"))
      continue;
    const auto [x, y, width, height] = read_color_probe(words, window, is_relative).area;
    const sim::Rectangle own{x & -block, y & -block, (x + width + block - 1) & -block,
                             (y + height + block - 1) & -block};
    const sim::Rectangle rest = all.value_or(own);
    all = {std::min(rest.left, own.left), std::min(rest.top, own.top),
           std::max(rest.right, own.right), std::max(rest.bottom, own.bottom)};
  }
  return all;
} catch (const Verdict&) {
  return std::nullopt;  // The bad probe is reported when the script reaches it.
}

bool run_probe(Words& words, const GlState& state) {
  if (words.take("relative probe")) {
    probe_color(words, state, true);
  } else if (words.take("probe depth")) {
    probe_depth(words, state);
  } else if (words.take("probe ssbo")) {
    probe_storage_buffer(words, state);
  } else if (words.take("probe xfb buffer")) {
    const ir::Type type = parse_glsl_type(words).scalar();
    const uint32_t binding = words.index(~0U);
    const size_t offset = size_t{type.element_bytes()} * words.index(~0U);
    expect_scalars(words, state.capture_buffers, binding, offset, type, false,
                   type.is_float() ? "~=" : "==");
  } else if (words.take("probe atomic counter")) {
    // With a buffer, the next number is an offset in bytes. Without one, it is a counter's index.
    const bool names_buffer = words.take("buffer");
    const uint32_t binding = names_buffer ? words.index(~0U) : 0;
    const size_t offset = size_t{names_buffer ? 1U : 4U} * words.index(~0U);
    expect_scalars(words, state.counter_buffers, binding, offset, ir::Type::i32, false);
  } else if (words.take("probe")) {
    probe_color(words, state, false);
  } else {
    return false;
  }
  return true;
}

}  // namespace genslc::tools
