// Serialises everything in an object except its code, as a stream of LEB128 numbers.

#pragma once

#include "driver/object.h"

namespace genslc::driver {

void append_metadata(const Object& object, std::vector<uint8_t>& bytes);
// The kernels of the returned object have no code yet. Throws ir::Error.
Object read_metadata(std::span<const uint8_t> bytes);

void require_intact(bool holds, std::string_view fault);

}  // namespace genslc::driver
