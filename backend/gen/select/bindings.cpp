// Finds a shader's resources in the tables of its layout.

#include <fmt/core.h>

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

std::string describe(const Selection& s, const Surface& surface) {
  switch (surface.kind) {
    case Surface::Kind::render_target: return fmt::format("colour target {}", surface.index);
    case Surface::Kind::null_target: return "a null render target";
    case Surface::Kind::workgroup_count: return "the number of workgroups";
    default: return fmt::format("'{}'", s.plan.shader.interface.resources[surface.index].name);
  }
}

}  // namespace

uint32_t binding_table_index(const Selection& s, TableRun<Surface> run, ir::Location location) {
  if (const std::optional<unsigned> index = s.plan.layout.find(run.first, run.count)) return *index;
  throw ir::Error::invalid("the layout has no binding table entry for " + describe(s, run.first),
                           location);
}

uint32_t sampler_index(const Selection& s, TableRun<SamplerSlot> run, ir::Location location) {
  if (const std::optional<unsigned> index = s.plan.layout.find(run.first, run.count)) return *index;
  throw ir::Error::invalid(fmt::format("the layout has no sampler for '{}'",
                                       s.plan.shader.interface.resources[run.first.resource].name),
                           location);
}

SurfaceIndex surface_of(Selection& s, Inst access) {
  if (s.plan.shader.resource(access).kind == ir::ResourceKind::shared) return {};
  const uint32_t first =
      binding_table_index(s, surfaces_for(s.plan.shader, access), access.location());
  const Inst element = access.operand(0);
  return {first, element.is_literal() ? Operand() : s.values.read(element, plain)};
}

}  // namespace genslc::backend
