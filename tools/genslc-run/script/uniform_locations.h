// GL can set a loose uniform by its location, and SPIR-V need not name the uniform at all. But an
// object lists uniforms by name. So this adds names to a module where they are missing, and records
// which name is at each location.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace genslc::tools {

// Maps a location to a name such as "lights[2].color".
using UniformLocations = std::map<uint32_t, std::string>;

// The module must be valid.
void name_located_uniforms(std::vector<uint32_t>& module, UniformLocations& locations);

}  // namespace genslc::tools
