// A job makes one output. Under -c each input is a job, and otherwise all inputs form one job.

#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

struct Job {
  std::vector<InputFile> inputs;
  std::optional<std::string> output;  // None if only reports are wanted.
  std::optional<std::string> depfile;
  std::string rule_target;
};

// Returns every file that the run may write.
std::vector<std::string> outputs_of(std::span<const Job> jobs, const ReportOptions& reports);

// Throws ToolError if two outputs, or an output and an input, would be the same file.
std::vector<Job> plan_jobs(const CommandLine& line);

}  // namespace genslc::tools
