#include <fmt/format.h>

#include <memory>

#include "tools/common/files.h"
#include "tools/common/parallel.h"
#include "tools/common/settings.h"
#include "tools/genslc/jobs.h"
#include "tools/genslc/statistics.h"

namespace genslc::tools {
namespace {

// Reports each job's outcome, and carries on after one that failed.
class Session {
 public:
  explicit Session(const CommandLine& line) : line_(line), jobs_(plan_jobs(line)) {}

  bool run() {
    run_in_order(jobs_.size(), line_.threads, [&](size_t index) -> std::function<void()> {
      try {
        auto result = std::make_shared<JobResult>(run_job(jobs_[index], line_));
        return [this, index, result] { finish(jobs_[index], *result); };
      } catch (const ToolError& error) {
        return [this, error] { report({.file = "genslc", .message = error.what()}); };
      }
    });
    print_statistics();
    if (errors_ != 0)
      fmt::print(stderr, "{} error{} generated.\n", errors_, errors_ > 1 ? "s" : "");
    return errors_ == 0;
  }

 private:
  void report(const driver::Diagnostic& diagnostic) {
    fmt::print(stderr, "{}\n", diagnostic.text());
    errors_ += diagnostic.is_error() ? 1 : 0;
  }

  void finish(const Job& job, JobResult& result) try {
    fmt::print(stderr, "{}", result.printed_ir);
    for (const driver::Diagnostic& diagnostic : result.diagnostics) report(diagnostic);
    if (!result.bytes) return;
    if (job.output) write_file(*job.output, *result.bytes);
    if (line_.statistics == StatisticsFormat::none) return;
    CompiledPipeline& pipeline = compiled_.emplace_back();
    for (const InputFile& input : job.inputs) pipeline.inputs.push_back(input.path);
    pipeline.object = std::move(*result.object);
  } catch (const ToolError& error) {
    report({.file = "genslc", .message = error.what()});
  }

  void print_statistics() const {
    if (compiled_.empty()) return;
    const std::string text = format_statistics(compiled_, line_.statistics);
    if (line_.output == "-") {
      fmt::print(stderr, "{}", text);
    } else {
      write_file("-", text);
    }
  }

  const CommandLine& line_;
  std::vector<Job> jobs_;
  std::vector<CompiledPipeline> compiled_;
  unsigned errors_ = 0;
};

bool run(const CommandLine& line) {
  switch (line.action) {
    case CommandLine::Action::compile: return Session(line).run();
    case CommandLine::Action::help: write_file("-", help_text()); break;
    case CommandLine::Action::list_passes:
      write_file("-", fmt::format("{}\n", fmt::join(driver::optimisation_names(), "\n")));
      break;
    case CommandLine::Action::version:
      write_file("-", fmt::format("genslc {}\nTargets: {}\n", GENSLC_VERSION, target_names()));
      break;
  }
  return true;
}

}  // namespace
}  // namespace genslc::tools

int main(int count, char** words) try {
  const std::vector<std::string_view> arguments(words + 1, words + count);
  return genslc::tools::run(genslc::tools::parse_command_line(arguments)) ? 0 : 1;
} catch (const std::bad_alloc&) {
  fmt::print(stderr, "genslc: error: out of memory\n");
  return 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "genslc: error: {}\n", error.what());
  return 1;
}
