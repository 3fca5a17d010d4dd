// The extensions that glslang lacks, or has only in part. Most of them became core, so source that
// asks for one is parsed as the version that contains it.

#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

namespace genslc::frontend {

struct Extension {
  std::string_view name;
  // The desktop version in which glslang has the whole extension. 0 means that glslang lacks only
  // its name.
  unsigned core_version = 0;
  // If set, a call that compiles without the extension may resolve differently with it.
  bool adds_overloads = false;
  std::string_view prelude;  // Source that defines the extension's names in terms of glslang's.
  bool is_for_es = false;
};

std::span<const Extension> added_extensions();

// A version that source is parsed as, instead of its own. Code that is valid in the source's own
// version keeps its meaning.
struct NewerVersion {
  unsigned number = 0;            // 0 keeps the source's own version.
  bool is_compatibility = false;  // Forces the compatibility profile.
  bool adds_overloads = false;
  std::string prelude;

  // Raises the version as far as the requested extensions need, for desktop source of
  // `own_version`.
  void add(const std::set<std::string>& requested, unsigned own_version);
};

}  // namespace genslc::frontend
