#include "tools/genslc/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "tools/common/files.h"
#include "tools/common/parallel.h"
#include "tools/genslc/build.h"
#include "tools/genslc/depfile.h"
#include "tools/genslc/messages.h"
#include "tools/genslc/warnings.h"
#include "tools/report/json.h"
#include "tools/report/text.h"

namespace genslc::tools {
namespace {

// A browser is slow to open a page with more.
constexpr size_t max_page_ir_bytes = size_t{32} << 20;

struct Output {
  std::string path, bytes;
};

class Session {
 public:
  explicit Session(const CommandLine& line)
      : line_(line),
        reports_(line.reports),
        jobs_(plan_jobs(line)),
        budget_(reports_.limits, reports_.baseline_path),
        messages_(line.message_style) {}

  bool run() {
    run_in_order(jobs_.size(), line_.threads, [&](size_t index) -> std::function<void()> {
      auto result = std::make_shared<JobResult>(build(jobs_[index], line_));
      return [this, index, result] { finish(jobs_[index], *result); };
    });
    write_outputs();
    if (jobs_.size() > 1) {
      check_specializations();
      messages_.print(budget_.missing_from(pipelines_));
    }
    write_reports();
    messages_.print_summary();
    return !messages_.has_errors();
  }

 private:
  // No output is written for a job with an error, so that Make tries it again.
  void finish(const Job& job, JobResult& result) try {
    const bool has_stopped =
        result.tool_error || std::ranges::any_of(result.diagnostics, &driver::Diagnostic::is_error);
    for (const std::string& path : has_stopped ? result.possible_includes : result.includes)
      includes_.add(path);
    if (result.tool_error) throw ToolError(*result.tool_error);
    if (line_.print_ir) print_passes(result.pipelines);
    fmt::print(stderr, "{}", result.machine_ir);
    driver::Diagnostics& diagnostics = result.diagnostics;
    apply_warning_options(line_.warnings, result.pipelines, diagnostics);
    for (const report::Pipeline& pipeline : result.pipelines)
      std::ranges::move(budget_.check(pipeline), std::back_inserter(diagnostics));
    messages_.print(diagnostics, result.sources);
    const bool has_failed = std::ranges::any_of(diagnostics, &driver::Diagnostic::is_error);

    used_specializations_.merge(result.used_specializations);
    if (jobs_.size() == 1 && !has_failed && !check_specializations()) return;
    if (reports_.is_wanted()) keep(result.pipelines);
    std::vector<Output>& files = outputs_.emplace_back();
    if (job.depfile && !(has_failed && line_.output.emit == Emit::dependencies))
      add_output(files, *job.depfile,
                 make_rule(job.rule_target, job.inputs, result.includes, line_.dependencies));
    if (job.output && !has_failed) add_output(files, *job.output, std::move(result.bytes.value()));
  } catch (const ToolError& error) {
    messages_.print_tool_error(error.what());
  }

  // A file waits until every job has run, since a later one may include it.
  static void add_output(std::vector<Output>& files, const std::string& path, std::string bytes) {
    if (path == "-") return write_file(path, bytes);
    files.push_back({path, std::move(bytes)});
  }

  void write_outputs() {
    for (const std::string& path : outputs_of(jobs_, reports_)) includes_.check_output(path);
    for (const std::vector<Output>& files : outputs_) {
      try {
        for (const auto& [path, bytes] : files) write_file(path, bytes);
      } catch (const ToolError& error) {
        messages_.print_tool_error(error.what());
      }
    }
  }

  static void print_passes(std::span<const report::Pipeline> pipelines) {
    for (const report::Pipeline& pipeline : pipelines) {
      for (const auto& [stage, pass, ir] : pipeline.passes)
        fmt::print(stderr, "# {} after {}\n{}\n", stage, pass, ir);
    }
  }

  void keep(std::vector<report::Pipeline>& pipelines) {
    for (report::Pipeline& pipeline : pipelines) {
      size_t bytes = 0;
      for (const report::PassResult& pass : pipeline.passes) bytes += pass.ir.size();
      if (ir_bytes_ + bytes > max_page_ir_bytes) {
        pipeline.passes = {};
      } else {
        ir_bytes_ += bytes;
      }
      pipelines_.push_back(std::move(pipeline));
    }
  }

  // A value need not suit every shader of a batch, but one that suits none is a slip.
  bool check_specializations() {
    if (line_.output.emit > Emit::ir || messages_.has_errors()) return true;
    for (size_t i = 0; i < line_.specializations.size(); ++i) {
      if (used_specializations_.contains(i)) continue;
      messages_.print_tool_error(fmt::format("no shader has the specialization constant '{}'",
                                             line_.specializations[i].constant));
    }
    return !messages_.has_errors();
  }

  std::string statistics() const {
    switch (reports_.statistics) {
      case StatisticsFormat::full: return report::full_text(pipelines_);
      case StatisticsFormat::json: return report::json_text(pipelines_, line_.output.debug);
      case StatisticsFormat::shader_db: return report::shader_db_text(pipelines_);
      default: return report::summary_text(pipelines_);
    }
  }

  // A report shows which shaders failed, but a run in which all did leaves the old one.
  void write_reports() {
    const auto has_object = [](const report::Pipeline& one) { return one.object.has_value(); };
    if (messages_.has_errors() && std::ranges::none_of(pipelines_, has_object)) return;
    if (reports_.html_path) write_file(*reports_.html_path, report::html_page(pipelines_));
    if (reports_.new_baseline_path && !messages_.has_errors())
      write_file(*reports_.new_baseline_path, report::baseline_text(pipelines_));
    if (reports_.statistics == StatisticsFormat::none) return;
    const auto takes_standard_output = [](const std::optional<std::string>& path) {
      return path && is_standard_output(*path);
    };
    if (!reports_.statistics_path &&
        (takes_standard_output(line_.output.path) || takes_standard_output(reports_.html_path))) {
      fmt::print(stderr, "{}", statistics());
    } else {
      write_file(reports_.statistics_path.value_or("-"), statistics());
    }
  }

  const CommandLine& line_;
  const ReportOptions& reports_;
  std::vector<Job> jobs_;
  report::Budget budget_;
  Messages messages_;
  InputFiles includes_;
  std::vector<std::vector<Output>> outputs_;  // For each job.
  std::vector<report::Pipeline> pipelines_;
  std::set<size_t> used_specializations_;
  size_t ir_bytes_ = 0;
};

}  // namespace

bool run_session(const CommandLine& line) { return Session(line).run(); }

}  // namespace genslc::tools
