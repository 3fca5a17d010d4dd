#include "tools/genslc/state_items.h"

#include <fmt/core.h>

#include "tools/genslc/arguments.h"

namespace genslc::tools {
namespace {

constexpr std::string_view swizzle_letters = "-01rgba";
constexpr std::string_view axis_letters = "str";
constexpr std::string_view clamp_prefix = "clamp-";
constexpr std::string_view formats[] = {"native", "fixed1", "fixed2",  "fixed3",  "fixed4",
                                        "unorm",  "snorm",  "uscaled", "sscaled", "sint"};

std::string_view take_part(std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(':'));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

bool is_made_of(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == std::string_view::npos;
}

bool parse_fix(std::string_view fix, passes::TextureState& texture) {
  if (fix == "gather-blue") {
    texture.gathers_green_as_blue = true;
  } else if (fix.starts_with(clamp_prefix)) {
    fix.remove_prefix(clamp_prefix.size());
    if (!is_made_of(fix, axis_letters)) return false;
    for (char axis : fix) texture.clamped_axes |= 1 << axis_letters.find(axis);
  } else {
    if (fix.size() != texture.swizzle.size() || !is_made_of(fix, swizzle_letters)) return false;
    for (size_t i = 0; i < fix.size(); ++i)
      texture.swizzle[i] = static_cast<passes::Swizzle>(swizzle_letters.find(fix[i]));
  }
  return true;
}

}  // namespace

bool parse_item(std::string_view text, passes::TextureState& texture) {
  std::string_view name = take_part(text);
  if (const size_t open = name.rfind('['); name.ends_with(']') && open != std::string_view::npos) {
    const auto element = parse_unsigned(name.substr(open + 1, name.size() - open - 2));
    if (!element || *element > UINT32_MAX) return false;
    texture.element = *element;
    name = name.substr(0, open);
  }
  texture.name = name;
  bool is_valid = !name.empty() && !text.empty();
  while (!text.empty()) is_valid &= parse_fix(take_part(text), texture);
  return is_valid;
}

bool parse_item(std::string_view text, passes::AttributeState& attribute) {
  const std::optional<uint64_t> location = parse_unsigned(take_part(text));
  if (!location || *location > UINT8_MAX || text.empty()) return false;
  attribute.location = *location;
  while (!text.empty()) {
    const std::string_view fix = take_part(text);
    if (fix == "bgra")
      attribute.is_bgra = true;
    else if (!parse_word(fix, formats, attribute.format))
      return false;
  }
  return true;
}

std::string text_of(const passes::TextureState& texture) {
  std::string text = fmt::format("{}[{}]:", texture.name, texture.element);
  for (passes::Swizzle swizzle : texture.swizzle)
    text += swizzle_letters[static_cast<size_t>(swizzle)];
  if (texture.clamped_axes != 0) text.append(":").append(clamp_prefix);
  for (size_t axis = 0; axis < axis_letters.size(); ++axis) {
    if ((texture.clamped_axes >> axis & 1) != 0) text += axis_letters[axis];
  }
  return texture.gathers_green_as_blue ? text + ":gather-blue" : text;
}

std::string text_of(const passes::AttributeState& attribute) {
  return fmt::format("{}:{}{}", attribute.location, formats[static_cast<size_t>(attribute.format)],
                     attribute.is_bgra ? ":bgra" : "");
}

}  // namespace genslc::tools
