#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/glsl/options.h"

namespace genslc::report {

// The text of the source files, for quoting lines in messages and reports.
class Sources {
 public:
  void add(const frontend::Source& source) { unsplit_.try_emplace(source.name, source.text); }

  // A file that was not added, such as one that a SPIR-V module names, is read from disk if it
  // exists.
  const std::vector<std::string>& lines(const std::string& file) const;
  // Empty if there is no such line.
  std::string_view line(const std::string& file, uint32_t number) const;

 private:
  std::map<std::string, std::string> unsplit_;
  mutable std::map<std::string, std::vector<std::string>> lines_;
};

// Prepares text for one line of a terminal or a comment: replaces control characters with spaces,
// and shortens a long line.
std::string printable(std::string_view text);

}  // namespace genslc::report
