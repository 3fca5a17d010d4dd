// The text of --report, from what the adapter wrote while the program ran.
#pragma once

#include <filesystem>
#include <string>

namespace genslc::tools::mesa {

// Says how many of the application's stages genslc compiled, and why Mesa compiled the others.
std::string summarise_log(const std::string& log);

// Sets each of genslc's kernels in the folder beside Mesa's, and gives the geometric means.
std::string compare_kernels(const std::filesystem::path& folder);

}  // namespace genslc::tools::mesa
