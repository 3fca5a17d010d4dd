// Edits that keep glslang from mistranslating valid source. None moves a line.
//
// glslang keeps every float literal in double precision, so digits that a float cannot hold are
// rounded away. It lets a declaration that is the whole body of a do-while reach into the
// condition, so such a body gets braces. It repeats the result of a legacy shadow lookup in all
// four components, which SPIR-V cannot tell from a splat, so the call gets the depth texture mode.

#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/glsl/options.h"

namespace genslc::frontend {

// What any file of a shader may say that bears on the repairs of the others.
struct SourceFacts {
  bool has_doubles = false;
  std::set<std::string, std::less<>> own_lookups;  // Built-in names that the source defines.
  bool has_uncalled_lookup = false;  // Its name alone, as in `#define SHADOW shadow2D`.
};

class Repairs {
 public:
  Repairs() = default;
  // Adds to the facts. The text must outlive the object.
  Repairs(std::string_view text, SourceFacts& facts);

  std::string apply(const SourceFacts& facts, DepthTextureMode depth_mode) const;

 private:
  struct Lookup {
    std::string_view name, closing_bracket;
  };
  struct BareLoop {
    std::string_view do_token, while_token;
  };

  std::string_view text_;
  std::vector<std::string_view> numbers_;
  std::vector<BareLoop> bare_loops_;
  std::vector<Lookup> lookups_;
};

}  // namespace genslc::frontend
