#pragma once

#include <string>

namespace genslc::driver {

// The linker's hash, in hexadecimal, of the program or shared library that holds the compiler.
std::string build_id();

}  // namespace genslc::driver
