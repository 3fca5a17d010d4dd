// Compiles one job. It writes and prints nothing, so jobs can run in parallel.

#pragma once

#include <set>

#include "tools/genslc/jobs.h"

namespace genslc::tools {

struct JobResult {
  driver::Diagnostics diagnostics;
  std::optional<std::string> bytes;
  std::vector<report::Pipeline> pipelines;  // One for each target, if machine code was wanted.
  std::string machine_ir;                   // What --print-mir shows.
  std::vector<std::string> includes;
  // Every file that an #include line names, even if a failed compile stopped before reaching it.
  std::vector<std::string> possible_includes;
  std::optional<std::string> tool_error;  // The error that ended the job early, if any.
  report::Sources sources;
  std::set<size_t> used_specializations;
};

JobResult build(const Job& job, const CommandLine& line);

}  // namespace genslc::tools
