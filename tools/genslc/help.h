// The text of --help, the manual page and --version. The first two are generated from one
// description of the options.

#pragma once

#include <string>

namespace genslc::tools {

std::string help_text();
std::string manual_page();
std::string version_text();

}  // namespace genslc::tools
