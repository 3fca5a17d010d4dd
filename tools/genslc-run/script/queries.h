// The script commands that query a program's interface.

#pragma once

#include "driver/object.h"
#include "sim/draw.h"
#include "tools/genslc-run/script/words.h"

namespace genslc::tools {

// These run `active uniform`, `verify program_query` and `verify program_interface_query`, once
// those words have been consumed. Each throws a Verdict if the answer is not the expected one.
void expect_uniform_property(Words& words, const driver::Object& object);
void expect_primitive_count(Words& words, const sim::DrawStatistics& drawn);
void expect_program_property(Words& words, const driver::Object& object);
void expect_block_property(Words& words, const driver::Object& object, uint32_t binding);

}  // namespace genslc::tools
