// Finds a shader's resources in the tables of its layout.

#include <fmt/core.h>

#include "backend/gen/select/selection.h"
#include "backend/gen/support/requirements.h"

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

// Only what the driver binds has a number. A resource that a pass has added does not.
std::optional<unsigned> numbered_entry(const Selection& s, uint32_t index, uint32_t element) {
  const ir::Resource& resource = s.plan.shader.interface.resources[index];
  if (!is_descriptor(resource.kind) || element >= resource.array_size) return std::nullopt;
  return resource.binding + element;
}

std::optional<unsigned> find(const Selection& s, TableRun<Surface> run) {
  if (!s.plan.layout.has_numbered_tables) return s.plan.layout.find(run.first, run.count);
  switch (run.first.kind) {
    case Surface::Kind::render_target:
    case Surface::Kind::null_target: return run.first.index;
    case Surface::Kind::workgroup_count: return std::nullopt;
    default: return numbered_entry(s, run.first.index, run.first.element);
  }
}

std::optional<unsigned> find(const Selection& s, TableRun<SamplerSlot> run) {
  return s.plan.layout.has_numbered_tables
             ? numbered_entry(s, run.first.resource, run.first.element)
             : s.plan.layout.find(run.first, run.count);
}

}  // namespace

uint32_t binding_table_index(const Selection& s, TableRun<Surface> run, ir::Location location) {
  if (const std::optional<unsigned> index = find(s, run)) return *index;
  throw ir::Error::invalid("the layout has no binding table entry for " + describe(s, run.first),
                           location);
}

uint32_t sampler_index(const Selection& s, TableRun<SamplerSlot> run, ir::Location location) {
  if (const std::optional<unsigned> index = find(s, run)) return *index;
  throw ir::Error::invalid(fmt::format("the layout has no sampler for '{}'",
                                       s.plan.shader.interface.resources[run.first.resource].name),
                           location);
}

SurfaceIndex surface_of(Selection& s, Inst access) {
  if (s.plan.shader.resource(access).kind == ir::ResourceKind::shared) return {};
  if (is_by_handle(s.plan.shader.resource(access))) {
    require(s.target(), isa::Feature::bindless_surfaces, "bindless surfaces", access.location());
    return {gen::bindless_surface, s.values.read(access.operand(0), plain)};
  }
  const uint32_t first =
      binding_table_index(s, surfaces_for(s.plan.shader, access), access.location());
  const Inst element = access.operand(0);
  return {first, element.is_literal() ? Operand() : s.values.read(element, plain)};
}

}  // namespace genslc::backend
