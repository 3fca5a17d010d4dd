#include "frontend/spirv/entry_points.h"

#include <fmt/core.h>

#include <map>

#include "frontend/spirv/walk.h"
#include "ir/error.h"

namespace genslc::frontend {
namespace {

std::string describe_other_stage(Instruction entry_point) {
  switch (entry_point[1]) {
    case SpvExecutionModelKernel: return "OpenCL kernels";
    case SpvExecutionModelTaskNV:
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelTaskEXT:
    case SpvExecutionModelMeshEXT: return "task and mesh shaders";
    case SpvExecutionModelRayGenerationKHR:
    case SpvExecutionModelIntersectionKHR:
    case SpvExecutionModelAnyHitKHR:
    case SpvExecutionModelClosestHitKHR:
    case SpvExecutionModelMissKHR:
    case SpvExecutionModelCallableKHR: return "ray tracing shaders";
    default: return fmt::format("the SPIR-V execution model {}", entry_point[1]);
  }
}

[[noreturn]] void refuse_name(std::span<const Instruction> entry_points, std::string_view name) {
  if (entry_points.empty()) throw ir::Error::invalid("the module has no entry point");
  constexpr size_t most_listed = 8;
  std::string names;
  for (const Instruction entry_point :
       entry_points.first(std::min(entry_points.size(), most_listed)))
    names += fmt::format("{}'{}'", names.empty() ? "" : ", ", name_of_entry_point(entry_point));
  throw ir::Error::invalid(fmt::format("the module has no entry point '{}'; it has {}{}", name,
                                       names,
                                       entry_points.size() > most_listed ? " and more" : ""));
}

}  // namespace

std::vector<Instruction> entry_points_of(std::span<const uint32_t> words) {
  std::vector<Instruction> entry_points;
  for_each_instruction(words, [&](Instruction inst, size_t) {
    if (inst.op() == SpvOpEntryPoint) entry_points.push_back(inst);
  });
  return entry_points;
}

std::optional<ir::Stage> stage_of_entry_point(Instruction entry_point) {
  switch (entry_point[1]) {
    case SpvExecutionModelVertex: return ir::Stage::vertex;
    case SpvExecutionModelTessellationControl: return ir::Stage::tess_control;
    case SpvExecutionModelTessellationEvaluation: return ir::Stage::tess_evaluation;
    case SpvExecutionModelGeometry: return ir::Stage::geometry;
    case SpvExecutionModelFragment: return ir::Stage::fragment;
    case SpvExecutionModelGLCompute: return ir::Stage::compute;
    default: return std::nullopt;
  }
}

Instruction choose_entry_point(std::span<const Instruction> entry_points, std::string_view name,
                               std::optional<ir::Stage> preferred) {
  Instruction chosen;
  for (const Instruction entry_point : entry_points) {
    if (!name.empty() && name_of_entry_point(entry_point) != name) continue;
    if (preferred && stage_of_entry_point(entry_point) == preferred) return entry_point;
    if (!chosen) chosen = entry_point;
  }
  if (!chosen) refuse_name(entry_points, name);
  if (!stage_of_entry_point(chosen)) throw ir::Error::unsupported(describe_other_stage(chosen));
  return chosen;
}

std::set<Id> reachable_functions(std::span<const uint32_t> words, Id function) {
  std::map<Id, std::vector<Id>> callees;
  Id current = no_id;
  for_each_instruction(words, [&](Instruction inst, size_t) {
    if (inst.op() == SpvOpFunction) current = inst.result();
    if (inst.op() == SpvOpFunctionCall) callees[current].push_back(inst[3]);
  });
  std::set<Id> reached;
  for (std::vector<Id> pending = {function}; !pending.empty();) {
    const Id next = pending.back();
    pending.pop_back();
    if (reached.insert(next).second)
      pending.insert(pending.end(), callees[next].begin(), callees[next].end());
  }
  return reached;
}

}  // namespace genslc::frontend
