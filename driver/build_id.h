#pragma once

#include <string>

namespace genslc::driver {

// Returns the GNU build id, in hexadecimal, of the program or shared library that contains the
// compiler.
std::string build_id();

}  // namespace genslc::driver
