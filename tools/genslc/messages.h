#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

// Prints diagnostics to standard error, and counts them.
class Messages {
 public:
  // The default is colour on a terminal, and otherwise glslc's plain lines.
  explicit Messages(std::optional<MessageStyle> style);

  // Prints the diagnostics of one job. A common mistake is followed by a hint, which is given once.
  void print(const driver::Diagnostics& diagnostics, const report::Sources& sources = {});
  // Prints an error about the command line or the file system. The summary does not count it.
  void print_tool_error(const std::string& message);
  // Prints a line such as "1 warning and 2 errors generated."
  void print_summary() const;

  bool has_errors() const { return errors_ != 0 || has_tool_error_; }

 private:
  void print_one(const driver::Diagnostic& diagnostic) const;

  MessageStyle style_;
  unsigned errors_ = 0, warnings_ = 0;
  bool has_tool_error_ = false;
};

}  // namespace genslc::tools
