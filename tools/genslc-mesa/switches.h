// Checks the lists that choose genslc's shaders. Each function returns what is wrong with its list,
// or an empty string.
#pragma once

#include <string>

namespace genslc::tools::mesa {

std::string problem_of_stages(const std::string& list);
std::string problem_of_hashes(const std::string& list);

}  // namespace genslc::tools::mesa
