// The commands that ask a program about its interface.

#pragma once

#include "driver/object.h"
#include "tools/genslc-run/script/words.h"

namespace genslc::tools {

// The `active uniform` command, after those words. Throws a Verdict if the answer differs.
void expect_uniform_property(Words& words, const driver::Object& object);

}  // namespace genslc::tools
