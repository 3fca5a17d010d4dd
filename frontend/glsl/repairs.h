// Edits that keep glslang from mistranslating valid source. None moves a line.

#pragma once

#include <string>
#include <string_view>

namespace genslc::frontend {

// glslang keeps every float literal in double precision, so digits that a float cannot hold are
// rounded away. It also lets a declaration that is the whole body of a do-while reach into the
// condition, so such a body gets braces.
std::string repair_for_glslang(std::string_view text);

}  // namespace genslc::frontend
