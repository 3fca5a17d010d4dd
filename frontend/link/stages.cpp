// Chooses the link rules for each pair of stages, and checks the rules for a program as a whole.

#include <fmt/core.h>

#include "frontend/link/rules.h"
#include "frontend/link/stage_rules.h"
#include "ir/fields.h"

namespace genslc::frontend::link {
namespace {

bool is_linked_opengl(const Stage& stage) {
  return stage.unit != nullptr && stage.unit->is_opengl && stage.linkage != Linkage::separate;
}

void check_neighbours(const Stage& producer, const Stage& consumer, Findings& findings) {
  if (producer.unit == nullptr || consumer.unit == nullptr) return;
  const Unit &from = *producer.unit, &to = *consumer.unit;
  if (!from.is_opengl && !to.is_opengl) check_vulkan_varyings(from, to, findings);
  if (!is_linked_opengl(producer) || !is_linked_opengl(consumer)) return;
  check_opengl_varyings(from, to, findings);
  check_builtin_varyings(from, to, findings);
  if (consumer.linkage == Linkage::separable_program && to.stage != ir::Stage::fragment)
    check_separable_builtins(from, to, findings);
}

// Before GLSL 1.40, a vertex shader must write gl_Position. Later versions and ES leave it
// undefined instead.
void require_position(const Unit& unit, Findings& findings) {
  if (unit.stage != ir::Stage::vertex || unit.version.is_es() || unit.version.number >= 140) return;
  if (unit.find_used(Storage::output, "gl_Position")) return;
  findings.error({unit, "main"}, "'gl_Position' is never written, which needs GLSL 1.40");
}

// Only the last member may take its length from the buffer, because the offsets of later members
// depend on the length.
void require_member_sizes(const Unit& unit, Findings& findings) {
  for (const Declaration& block : unit.declarations) {
    if (block.storage != Storage::buffer || block.members.empty()) continue;
    for (const Declaration& member : std::span(block.members).first(block.members.size() - 1)) {
      if (!member.has_no_index) continue;
      findings.error(
          {unit, block.name, member.name},
          fmt::format("'{}.{}' has no size, and is not the last member", block.name, member.name));
    }
  }
}

void check_whole_program(const Stage& first, Findings& findings) {
  const Unit& unit = *first.unit;
  if (unit.stage == ir::Stage::compute && !unit.find(StageQualifier::Kind::local_size))
    findings.error({unit, "main"}, "the stage declares no 'local_size_x', '_y' or '_z'");
  if (first.linkage == Linkage::program && is_pre_rasterization(unit.stage) &&
      unit.stage != ir::Stage::vertex) {
    findings.error({unit, "main"}, fmt::format("a program with a {} shader needs a vertex shader",
                                               ir::name_of(unit.stage)));
  }
}

}  // namespace

bool check_stages(std::span<const Stage> stages, const GlslOptions& options,
                  Diagnostics& diagnostics) {
  Findings findings(options, diagnostics);
  for (size_t i = 1; i < stages.size(); ++i) check_neighbours(stages[i - 1], stages[i], findings);

  std::vector<const Unit*> program;
  for (const Stage& stage : stages) {
    // A stage that is compiled alone may yet be linked with other objects.
    if (is_linked_opengl(stage) && (stages.size() > 1 || stage.linkage != Linkage::neighbours))
      program.push_back(stage.unit);
  }
  check_uniforms(program, findings);
  for (const Unit* unit : program) {
    require_position(*unit, findings);
    require_member_sizes(*unit, findings);
  }
  if (!stages.empty() && is_linked_opengl(stages[0]) && stages[0].linkage != Linkage::neighbours)
    check_whole_program(stages[0], findings);
  return !findings.has_errors();
}

}  // namespace genslc::frontend::link
