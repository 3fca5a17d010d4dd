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
  // The desktop version in which glslang has all of it. With 0, the name alone is missing.
  unsigned core_version = 0;
  // Then a call that compiles without it may mean something else with it.
  bool adds_overloads = false;
  std::string_view prelude;  // Gives its own names in terms of those that glslang has.
  bool is_for_es = false;
};

std::span<const Extension> added_extensions();

// A version that source is parsed as, in place of its own. What is valid in its own version keeps
// its meaning.
struct NewerVersion {
  unsigned number = 0;            // 0 for none.
  bool is_compatibility = false;  // Even if its own profile is core.
  bool adds_overloads = false;
  std::string prelude;

  // Makes room for the extensions that desktop source of this version asks for.
  void add(const std::set<std::string>& requested, unsigned own_version);
};

}  // namespace genslc::frontend
