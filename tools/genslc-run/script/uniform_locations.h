// GL can set a loose uniform by its location, and SPIR-V need not name it at all. An object lists
// uniforms by name, so this gives a name to whatever lacks one, and says what is at each location.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace genslc::tools {

// To names such as "lights[2].color".
using UniformLocations = std::map<uint32_t, std::string>;

// The module must be valid.
void name_located_uniforms(std::vector<uint32_t>& module, UniformLocations& locations);

}  // namespace genslc::tools
