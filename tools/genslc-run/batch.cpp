#include "tools/genslc-run/batch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "tools/common/files.h"
#include "tools/common/parallel.h"
#include "tools/common/settings.h"
#include "tools/genslc-run/check/check.h"
#include "tools/genslc-run/script/script.h"
#include "tools/genslc-run/script/words.h"

namespace genslc::tools {
namespace {

sim::Trace parse_trace(std::string text) try {
  std::ranges::replace(text, ':', ' ');
  Words words(text);
  sim::Trace trace{.stage = words.choose<gen::Stage>({{"vert", gen::Stage::vertex},
                                                      {"frag", gen::Stage::fragment},
                                                      {"comp", gen::Stage::compute}})};
  for (uint32_t* number :
       {&trace.position[0], &trace.position[1], &trace.position[2], &trace.invocation}) {
    if (!words.peek().empty()) *number = words.index(~0U);
  }
  trace.on_step = [](const sim::TraceStep& step) { fmt::print("{}\n", sim::to_string(step)); };
  return trace;
} catch (const Verdict&) {
  throw ToolError("--trace takes frag:X,Y, vert:VERTEX[,INSTANCE] or comp:X,Y,Z,INVOCATION");
}

RunSettings run_settings(const BatchSettings& batch) {
  RunSettings settings{.image_path = batch.image, .seed = batch.seed, .window = batch.window};
  driver::PipelineOptions& pipeline = settings.compiler.pipeline;
  pipeline.target = &target_named(batch.target);
  driver::describe_target_to_glsl(settings.compiler);
  pipeline.simd = batch.simd;
  pipeline.optimise = batch.level != 0;
  pipeline.register_limit = batch.registers;
  pipeline.validate = true;
  pipeline.key.unsized_array_length = assumed_array_length(*pipeline.target);
  if (batch.weak_memory) settings.simulator.weak_memory_seed = batch.seed;
  for (const std::string& flag : batch.flags) disable_pass(flag, pipeline);
  if (!batch.trace.empty()) settings.simulator.trace = parse_trace(batch.trace);
  return settings;
}

Verdict run_file(const ShaderFile& file, bool check, const RunSettings& settings) try {
  if (check) return check_file(read_file(file.path), settings);
  if (!file.is_shader_test()) return Verdict::skip("it has no expected values; use --check");
  return run_script(read_file(file.path), settings);
} catch (const std::exception& error) {
  return Verdict::fail(error.what());
}

class Report {
 public:
  explicit Report(size_t total)
      : total_(total), shows_progress_(isatty(STDERR_FILENO) != 0 && total > 1) {}

  void add(const ShaderFile& file, Verdict verdict) {
    constexpr std::string_view names[] = {"pass", "fail", "skip"};
    ++counts_[static_cast<size_t>(verdict.kind)];
    if (verdict.executed) executed_.push_back(*verdict.executed);
    std::ranges::replace(verdict.reason, '\n', ' ');
    print(fmt::format("{} {}{}{}\n", names[static_cast<size_t>(verdict.kind)], file.path.string(),
                      verdict.reason.empty() ? "" : ": ", verdict.reason));
    draw_progress();
  }

  bool finish() {
    const auto [passed, failed, skipped] = counts_;
    if (!executed_.empty()) {
      const auto middle = executed_.begin() + static_cast<ptrdiff_t>((executed_.size() - 1) / 2);
      std::ranges::nth_element(executed_, middle);
      print(fmt::format("{:.1f}% of instructions ran in the median shader that passed\n",
                        100 * *middle));
    }
    print(fmt::format("{} passed, {} failed, {} skipped\n", passed, failed, skipped));
    return failed == 0;
  }

 private:
  void print(std::string_view line) const {
    if (shows_progress_) fmt::print(stderr, "\r\x1b[K");
    write_file("-", line);
  }

  void draw_progress() const {
    if (!shows_progress_) return;
    constexpr size_t width = 40;
    const auto [passed, failed, skipped] = counts_;
    const size_t done = passed + failed + skipped;
    fmt::print(stderr, "[{:<{}}] {}/{}, {} failed", std::string(width * done / total_, '#'), width,
               done, total_, failed);
  }

  size_t total_;
  bool shows_progress_;
  std::array<size_t, 3> counts_ = {};
  std::vector<double> executed_;
};

}  // namespace

bool run_batch(const BatchSettings& batch) {
  const RunSettings settings = run_settings(batch);
  const std::vector<ShaderFile> files = find_shaders(batch.paths);
  if (files.empty()) throw ToolError("found no shaders");
  if (files.size() > 1 && (!batch.image.empty() || !batch.trace.empty())) {
    throw ToolError("--image and --trace take a single shader");
  }
  Report report(files.size());
  run_in_order(files.size(), batch.threads, [&](size_t index) {
    const ShaderFile& file = files[index];
    return [&report, &file, verdict = run_file(file, batch.check, settings)] {
      report.add(file, verdict);
    };
  });
  return report.finish();
}

}  // namespace genslc::tools
