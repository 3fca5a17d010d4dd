// The commands that ask a program about its interface.

#pragma once

#include "driver/object.h"
#include "tools/genslc-run/script/words.h"

namespace genslc::tools {

// `active uniform`, `verify program_query` and `verify program_interface_query`, after those words.
// Each throws a Verdict if the answer differs.
void expect_uniform_property(Words& words, const driver::Object& object);
void expect_program_property(Words& words, const driver::Object& object);
void expect_block_property(Words& words, const driver::Object& object, uint32_t binding);

}  // namespace genslc::tools
