#pragma once

#include <string_view>

namespace genslc::tools {

// Returns a hint at the likely cause of an error on this line of source, or an empty string.
std::string_view hint_for(std::string_view message, std::string_view line);

}  // namespace genslc::tools
