// Parses and prints the --state values that describe one texture or one attribute.

#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "passes/lower/emulated_state.h"

namespace genslc::tools {

// Each returns whether the text is valid.
bool parse_item(std::string_view text, passes::TextureState& texture);
bool parse_item(std::string_view text, passes::AttributeState& attribute);

template <class T>
bool parse_word(std::string_view text, std::span<const std::string_view> words, T& value) {
  const auto found = std::ranges::find(words, text);
  if (text.empty() || found == words.end()) return false;
  value = static_cast<T>(found - words.begin());
  return true;
}

std::string text_of(const passes::TextureState& texture);
std::string text_of(const passes::AttributeState& attribute);

}  // namespace genslc::tools
