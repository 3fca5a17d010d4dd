// A job makes one output: from one input under -c, and otherwise from all of them.

#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

struct Job {
  std::vector<InputFile> inputs;
  std::optional<std::string> output;  // None if only statistics are wanted.
};

struct JobResult {
  driver::Diagnostics diagnostics;
  std::string printed_ir;
  std::optional<std::string> bytes;  // None if the job failed.
  std::optional<driver::Object> object;
};

// Both throw ToolError.
std::vector<Job> plan_jobs(const CommandLine& line);
JobResult run_job(const Job& job, const CommandLine& line);

}  // namespace genslc::tools
