// Does a job's compiling. It writes and prints nothing, so jobs can run side by side.

#pragma once

#include <set>

#include "tools/genslc/jobs.h"

namespace genslc::tools {

struct JobResult {
  driver::Diagnostics diagnostics;
  std::optional<std::string> bytes;
  std::vector<report::Pipeline> pipelines;  // One for each target, if machine code was wanted.
  std::vector<std::string> includes;
  // Those that any #include line names. A compile that fails may stop before it reaches some.
  std::vector<std::string> possible_includes;
  std::optional<std::string> tool_error;  // What ended the job early.
  report::Sources sources;
  std::set<size_t> used_specializations;
};

JobResult build(const Job& job, const CommandLine& line);

}  // namespace genslc::tools
