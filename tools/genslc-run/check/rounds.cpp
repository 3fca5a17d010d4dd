// Compiles a file and checks it. If the check compares no values, it is repeated with other seeds
// and specialization constants.

#include <fmt/core.h>

#include <map>
#include <random>
#include <utility>

#include "tools/common/entry_points.h"
#include "tools/common/files.h"
#include "tools/genslc-run/check/check.h"

namespace genslc::tools {
namespace {

// If no value gets compared, the check starts again with other seeds and specializations.
constexpr unsigned most_rounds = 24;
constexpr double enough_executed = 0.5;

// Picks random values for the specialization constants. Their defaults often switch all the work
// off, or give a workgroup of one invocation, in which the code cannot run.
std::vector<frontend::Specialization> pick_specializations(
    std::span<const ir::SpecializationConstant> constants, uint64_t seed) {
  std::mt19937 random(seed);
  // Constants depend on each other, so most of those with a meaningful default keep it.
  const unsigned changed_one_in = 1 + seed % 4;
  std::map<uint32_t, uint64_t> values;
  for (const ir::SpecializationConstant& constant : constants) {
    if (constant.type.is_float()) continue;
    const bool is_workgroup_size = constant.name.empty() && constant.bits == 1;
    if (random() % changed_one_in != 0 && !is_workgroup_size) continue;
    values[constant.id] = constant.type.is_bool() ? random() % 2
                          : is_workgroup_size     ? uint64_t{1} << random() % 9
                                                  : uint64_t{1} << random() % 6;
  }
  std::vector<frontend::Specialization> picked;
  for (const auto& [id, bits] : values) picked.push_back({id, bits});
  return picked;
}

std::string describe_round(const RunSettings& settings) {
  std::string text = fmt::format(" (seed {}", settings.seed);
  for (const frontend::Specialization& one : settings.compiler.specializations)
    text += fmt::format(", constant {}={}", one.id, one.bits);
  return text + ")";
}

Verdict check_pipeline(std::span<const driver::Input> inputs, const RunSettings& given) {
  RunSettings settings = given;
  driver::Options& options = settings.compiler;
  driver::Diagnostics diagnostics;
  const auto modules = driver::to_spirv(inputs, options, diagnostics);
  if (!modules) return verdict_of(diagnostics);

  Verdict best;
  std::vector<ir::SpecializationConstant> constants;
  for (unsigned round = 0; round < most_rounds; ++round) {
    if (round != 0) {
      settings.seed = given.seed + round;
      options.specializations = pick_specializations(constants, settings.seed);
    }
    const auto pipeline = driver::to_ir(*modules, options, diagnostics);
    const auto object =
        pipeline ? driver::to_object(*pipeline, options, diagnostics) : std::nullopt;
    if (!object) {
      // Values picked at random may well break a limit.
      Verdict verdict = verdict_of(std::exchange(diagnostics, {}));
      if (round == 0 || verdict.reason.find("internal compiler error") != std::string::npos)
        return verdict;
      continue;
    }
    Verdict verdict = check_object(driver::read_object(driver::write_object(*object)),
                                   pipeline->shaders, settings);
    if (round != 0) verdict.reason += describe_round(settings);
    const bool is_enough = round == 0 || verdict.executed >= enough_executed;
    if (verdict.kind == Verdict::Kind::fail || (verdict.agreed != 0 && is_enough)) return verdict;
    if (round == 0 || verdict.agreed > best.agreed) best = verdict;
    if (round != 0) continue;
    for (const ir::Shader& shader : pipeline->shaders)
      constants.insert(constants.end(), shader.constants.begin(), shader.constants.end());
    if (verdict.kind == Verdict::Kind::pass && constants.empty()) break;
  }
  return best;
}

}  // namespace

// If a module has several entry points, a failure takes precedence over a skip, and a skip over a
// pass.
Verdict check_file(const frontend::Source& file, const RunSettings& given) {
  RunSettings settings = given;
  const std::vector<driver::Input> inputs = inputs_of({file}, settings.compiler);
  std::optional<Verdict> worst;
  for (const InputGroup& group : group_entry_points(inputs, settings.compiler, true)) {
    Verdict verdict = check_pipeline(group.inputs, settings);
    if (!group.entry_point.empty()) verdict.reason = group.entry_point + ": " + verdict.reason;
    if (verdict.kind == Verdict::Kind::fail) return verdict;
    if (!worst || verdict.kind == Verdict::Kind::skip) worst = std::move(verdict);
  }
  return *worst;
}

}  // namespace genslc::tools
