// compare-compute OTHER_DEVICE SHADER
//
// Runs a compute shader on our Vulkan driver and on another with the same inputs, and compares the
// buffers. The inputs are generated as for `genslc-run --check`. The interpreter is used only to
// choose inputs on which the shader terminates, changes a buffer and has a single correct result.

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "runtime-tests/vulkan/gpu.h"
#include "tools/common/files.h"
#include "tools/genslc-run/check/reference.h"
#include "tools/genslc-run/check/scene.h"
#include "tools/genslc-run/run.h"

namespace genslc::tools {
namespace {

using ir::ResourceKind;

constexpr unsigned most_trials = 16;
constexpr unsigned wanted_trials = 2;
constexpr unsigned noisy_runs = 3;

// The tolerance is about the error that Vulkan allows for pow() and trigonometry.
bool agree(const Cell& a, const Cell& b, double strictness = 1) {
  if (a.bits == b.bits || !a.type.is_float()) return a.bits == b.bits;
  const double x = ir::to_double(a.bits, a.type);
  const double y = ir::to_double(b.bits, b.type);
  const double tolerance = (a.type.bits == 16 ? 0x1p-7 : 0x1p-11) / strictness;
  return std::abs(x - y) <= tolerance * std::max({std::abs(x), std::abs(y), 0x1p-4});
}

std::string unfit_reason(const ir::Shader& shader) {
  std::map<std::pair<uint32_t, uint32_t>, unsigned> users;
  for (const ir::Resource& resource : shader.interface.resources) {
    if (!resource.is_memory() || resource.kind == ResourceKind::device_memory ||
        resource.array_size != 1)
      return "it needs more than plain buffers";
    if (is_buffer(resource.kind) && ++users[{resource.set, resource.binding}] > 1)
      return "it sees one buffer as several blocks";
  }
  for (const ir::Inst inst : shader.code) {
    const auto value = static_cast<ir::SystemValue>(inst.index());
    if (is_subgroup(inst.op()) || (inst.is(ir::Op::load_system) && describes_subgroup(value)))
      return "it depends on the size of a subgroup";
  }
  return users.empty() ? "it has no buffer" : "";
}

// Returns how many values the shader changes, or zero if the trial has no single correct result.
size_t settled_changes(std::span<const ir::Shader> shaders, Trial trial) {
  const auto plain = run_reference(shaders, trial, {}, 0);
  if (!plain || plain->has_race || plain->use_undefined.any()) return 0;
  World world(trial);
  Outcome initial;
  record_memory(shaders, world, initial);
  size_t changes = 0;
  for (const auto& [label, cells] : initial) {
    for (size_t i = 0; i < cells.size(); ++i)
      changes += cells[i].bits != plain->outcome.at(label)[i].bits;
  }
  for (unsigned noise = 1; changes != 0 && noise <= noisy_runs; ++noise) {
    const auto noisy = run_reference(shaders, trial, {}, noise);
    const auto is_steady = [&](const auto& entry) {
      return std::ranges::equal(plain->outcome.at(entry.first), noisy->outcome.at(entry.first),
                                [](const Cell& a, const Cell& b) { return agree(a, b, 8); });
    };
    if (!noisy || !std::ranges::all_of(initial, is_steady)) return 0;
  }
  return changes;
}

Outcome run_on(client::Gpu& gpu, std::span<const uint32_t> spirv, const ir::Shader& shader,
               Trial trial) {
  World world(trial);
  const auto memory_of = [&](const ir::Resource& resource) {
    return world.binding(shader.stage(), resource, 0).surface.memory;
  };
  client::Dispatch dispatch{.spirv = spirv, .workgroups = Scene(trial).workgroups};
  for (const ir::Resource& resource : shader.interface.resources) {
    if (!is_external_memory(resource.kind)) continue;
    const std::span<uint8_t> memory = memory_of(resource);
    const bool is_uniform = resource.kind == ResourceKind::uniform_buffer;
    if (resource.kind == ResourceKind::push_constants) {
      dispatch.push_constants.assign(memory.begin(), memory.end());
    } else {
      dispatch.resources[{resource.set, resource.binding}] = {
          is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
          {memory.begin(), memory.end()}};
    }
  }
  gpu.run(dispatch);
  for (const ir::Resource& resource : shader.interface.resources) {
    if (resource.kind == ResourceKind::storage_buffer)
      std::ranges::copy(dispatch.resources.at({resource.set, resource.binding}).bytes,
                        memory_of(resource).begin());
  }
  Outcome outcome;
  record_memory({&shader, 1}, world, outcome);
  return outcome;
}

Verdict compare(client::Gpu& ours, client::Gpu& theirs, const std::string& path) {
  driver::Options options;
  driver::Diagnostics diagnostics;
  const auto modules =
      driver::to_spirv(inputs_of({read_file(path)}, options), options, diagnostics);
  const auto pipeline = modules ? driver::to_ir(*modules, options, diagnostics) : std::nullopt;
  if (!pipeline) return verdict_of(diagnostics);
  const ir::Shader& shader = pipeline->shaders[0];
  if (const std::string reason = unfit_reason(shader); !reason.empty())
    return Verdict::skip(reason);

  size_t changes = 0;
  for (unsigned number = 0, used = 0; number < most_trials && used < wanted_trials; ++number) {
    const Trial trial{1, number};
    const size_t more = settled_changes(pipeline->shaders, trial);
    if (more == 0) continue;
    changes += more;
    ++used;
    // If the process crashes, the last line printed says which driver was running.
    fmt::print(stderr, "other driver\n");
    const Outcome expected = run_on(theirs, (*modules)[0].spirv.words, shader, trial);
    fmt::print(stderr, "genslc\n");
    for (const auto& [label, cells] : run_on(ours, (*modules)[0].spirv.words, shader, trial)) {
      const auto [own, other] = std::ranges::mismatch(
          cells, expected.at(label), [](const Cell& a, const Cell& b) { return agree(a, b); });
      if (own == cells.end()) continue;
      return Verdict::fail(fmt::format("trial {}: value {} of {} is {:#x}, not {:#x}", number,
                                       own - cells.begin(), label, own->bits, other->bits));
    }
  }
  if (changes == 0)
    return Verdict::skip("no trial has a single right result that changes a buffer");
  return {.reason = fmt::format("{} values changed", changes)};
}

}  // namespace
}  // namespace genslc::tools

int main(int count, char** words) try {
  using namespace genslc;
  if (count != 3) return 2;
  client::Gpu ours("genslc simulator");
  client::Gpu theirs(words[1]);
  const tools::Verdict verdict = tools::compare(ours, theirs, words[2]);
  fmt::print("{}: {}\n", std::array{"pass", "fail", "skip"}[static_cast<size_t>(verdict.kind)],
             verdict.reason);
  return verdict.kind == tools::Verdict::Kind::fail ? 1 : 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "compare-compute: {}\n", error.what());
  return 1;
}
