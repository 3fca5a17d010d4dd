// What genslc says about itself. The help and the manual page are two forms of one text.

#pragma once

#include <string>

namespace genslc::tools {

std::string help_text();
std::string manual_page();
std::string version_text();

}  // namespace genslc::tools
