#include "tools/genslc-run/check/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "backend/gen/support/requirements.h"
#include "tools/genslc-run/check/judge.h"
#include "tools/genslc-run/check/machine.h"
#include "tools/genslc-run/check/machine_i915.h"
#include "tools/genslc-run/check/reference.h"
#include "tools/genslc-run/check/scene.h"

namespace genslc::tools {
namespace {

// Each may have cost a whole step limit. Fewer are allowed while every trial has been void.
constexpr unsigned most_void_trials = 24;
constexpr unsigned most_void_trials_at_first = 8;

// The less of the code has run, the longer it is worth looking for inputs that reach the rest.
unsigned trials_wanted(double executed_share) {
  return executed_share == 1 ? 3 : executed_share >= 0.8 ? 12 : 40;
}

bool uses_addresses(const ir::Shader& shader) {
  return std::ranges::count(shader.interface.resources, ir::ResourceKind::device_memory,
                            &ir::Resource::kind) != 0;
}

size_t count_undefined(const Outcome& outcome) {
  size_t count = 0;
  for (const auto& [label, cells] : outcome)
    count += std::ranges::count(cells, Cell::State::undefined, &Cell::state);
  return count;
}

class Check {
 public:
  Check(const driver::Object& object, std::span<const ir::Shader> shaders,
        const RunSettings& settings)
      : object_(object),
        shaders_(shaders.begin(), shaders.end()),
        patch_vertices_(choose_patch_size(shaders_)),
        settings_(settings) {}

  Verdict run() {
    if (object_.i915) return run_i915_trials();
    unsigned number = 0;
    while (number < trials_wanted(executed_share()) && void_trials_ < most_void_trials) {
      run_trial({.seed = settings_.seed,
                 .number = number++,
                 .has_addresses = std::ranges::any_of(shaders_, uses_addresses),
                 .patch_vertices = patch_vertices_});
      if (void_trials_ == number && number == most_void_trials_at_first) break;
    }
    if (right_ == 0 && executed_share() < 1)
      return Verdict::skip(fmt::format(
          "none of {} trials proved anything; {} ran too long or were undefined, and {} "
          "values are unstable",
          number, void_trials_, unproven_));
    return {.reason = fmt::format("{:.0f}% of instructions ran; {} values agree, {} prove nothing",
                                  100 * executed_share(), right_, unproven_),
            .executed = executed_share(),
            .agreed = right_};
  }

 private:
  // Every instruction runs in every trial, but one trial does not take both sides of each select.
  Verdict run_i915_trials() {
    constexpr unsigned trials = 12;
    for (unsigned number = 0; number < trials; ++number) {
      Trial trial{settings_.seed, number};
      std::optional<Judge> judge = judge_for(trial, 4);
      if (!judge) continue;
      const Outcome outcome = run_i915(*object_.i915, shaders_, trial);
      const Judgement judgement = judge->judge(outcome);
      if (!judgement.wrong.empty())
        return Verdict::fail(fmt::format("trial {}: {}", number, judgement.wrong));
      unproven_ += judgement.unproven;
      // Channels that the source does not write either say nothing against a trial.
      if (judgement.right + count_undefined(outcome) >= judgement.unproven)
        right_ += judgement.right;
    }
    const std::string tally = fmt::format("{} values agree, {} prove nothing", right_, unproven_);
    return right_ == 0 ? Verdict::skip(tally) : Verdict{.reason = tally, .agreed = right_};
  }

  // Only the last stage can have several widths.
  void run_trial(Trial trial) {
    std::optional<Judge> judge;
    for (const backend::Kernel& last : object_.stages.back().kernels) {
      if (!judge || backend::sees_subgroups(shaders_.back())) judge = judge_for(trial, last.simd);
      if (!judge) {
        ++void_trials_;
        return;
      }
      std::vector<const backend::Kernel*> chosen;
      for (const backend::CompiledStage& stage : object_.stages)
        chosen.push_back(&stage.kernels[0]);
      chosen.back() = &last;
      try {
        run_kernels(chosen, trial, *judge);
      } catch (const std::runtime_error& error) {
        if (judge->allows_anything()) {
          ++void_trials_;
          return;
        }
        throw Verdict::fail(
            fmt::format("SIMD{}, trial {}: {}", last.simd, trial.number, error.what()));
      }
    }
  }

  // Shaders often sample inside a branch. That has a defined result only without mipmaps.
  std::optional<Judge> judge_for(Trial& trial, unsigned simd) const {
    const Subgroups subgroups{simd, object_.target->has(isa::Feature::eight_patch_dispatch),
                              settings_.compiler.pipeline.simd};
    const auto rerun = std::bind_front(run_reference, std::span(shaders_), trial, subgroups);
    const std::optional<Interpretation> reference = rerun(0);
    if (!reference) return std::nullopt;
    if (reference->missed_neighbour && std::exchange(trial.has_mipmaps, false))
      return judge_for(trial, simd);
    World world(trial);
    Outcome initial;
    record_memory(shaders_, world, initial);
    return Judge(*reference, std::move(initial), rerun);
  }

  void run_kernels(std::span<const backend::Kernel* const> chosen, Trial trial, Judge& judge) {
    Kernels kernels;
    for (const backend::Kernel* kernel : chosen)
      kernels.push_back(load_kernel(*object_.target, *kernel));
    const Judgement judgement = judge.judge(simulate(kernels, trial, judge));
    if (!judgement.wrong.empty()) throw std::runtime_error(judgement.wrong);
    unproven_ += judgement.unproven;
    // Changing nothing is proof only of code that has nothing else it could do.
    const auto ran_whole = [](const auto& kernel) {
      return std::ranges::count(kernel->executed(), 0) == 0;
    };
    if (judgement.right < judgement.unproven ||
        (judgement.right == 0 && !std::ranges::all_of(kernels, ran_whole)))
      return;
    right_ += judgement.right;
    for (size_t i = 0; i < kernels.size(); ++i) {
      std::vector<uint8_t>& executed = executed_[chosen[i]];
      executed.resize(kernels[i]->executed().size());
      std::ranges::transform(executed, kernels[i]->executed(), executed.begin(), std::bit_or());
    }
  }

  // The simulator traps on the use of an undefined value, but a shader may be the one at fault.
  Outcome simulate(const Kernels& kernels, Trial trial, Judge& judge) const {
    sim::Options options = settings_.simulator;
    // No instruction of the IR becomes this many, so a kernel that hangs is noticed soon.
    options.step_limit = std::min(options.step_limit, 100'000 + 1000 * judge.reference_work());
    for (StageSet excused;; excused = judge.stages_using_undefined()) {
      try {
        return run_machine(object_, kernels, shaders_, trial, options, excused);
      } catch (const sim::Trap&) {
        if (excused == judge.stages_using_undefined() && !judge.find_more_uses_of_undefined())
          throw;
      }
    }
  }

  double executed_share() const {
    double ran = 0;
    double total = 0;
    for (const backend::CompiledStage& stage : object_.stages) {
      for (const backend::Kernel& kernel : stage.kernels) {
        const auto found = executed_.find(&kernel);
        if (found == executed_.end()) {
          total += kernel.statistics.instructions;
        } else {
          ran += static_cast<double>(std::ranges::count(found->second, 1));
          total += static_cast<double>(found->second.size());
        }
      }
    }
    return ran / total;
  }

  const driver::Object& object_;
  std::vector<ir::Shader> shaders_;
  uint32_t patch_vertices_;
  const RunSettings& settings_;
  std::map<const backend::Kernel*, std::vector<uint8_t>> executed_;
  size_t right_ = 0;
  size_t unproven_ = 0;
  unsigned void_trials_ = 0;
};

}  // namespace

Verdict check_object(const driver::Object& object, std::span<const ir::Shader> shaders,
                     const RunSettings& settings) try {
  return Check(object, shaders, settings).run();
} catch (const Verdict& verdict) {
  return verdict;
}

}  // namespace genslc::tools
