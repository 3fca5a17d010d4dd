#include "backend/gen/layout/table_demand.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "backend/gen/layout/stage_layout.h"
#include "backend/gen/support/requirements.h"

namespace genslc::backend {
namespace {

using namespace ir;

// For render targets, the number of workgroups, and the compiler's own tables and values.
constexpr size_t spare_entries = 12;
constexpr size_t unbounded = size_t{1} << 32;

// The most entries that a resource can take.
struct Demand {
  uint32_t resource = 0;
  TableSizes entries;
  bool is_indexed = false;  // With a variable index, it certainly takes them all.
  bool is_fixed = false;    // By the driver.
  Location location;
};

// An image may be read in one format, written in another, and queried as a texture.
TableSizes entries_for(const Resource& resource, size_t elements) {
  using enum ResourceKind;
  const size_t views = resource.kind == sampler ? 0
                       : resource.kind != image ? 1
                       : resource.multisampled  ? 3
                                                : 2;
  const bool samples = resource.kind == sampler || resource.kind == combined_sampler;
  return {views * elements, samples ? elements : 0};
}

size_t length_of(const Resource& resource) {
  return resource.array_size != 0 ? resource.array_size : unbounded;
}

std::vector<Demand> demands_of(const Shader& shader, const PipelineKey& key) {
  const std::vector<Resource>& resources = shader.interface.resources;
  std::vector<Demand> demands(resources.size());
  std::vector<std::set<uint64_t>> elements(resources.size());
  const auto note = [&](uint32_t resource, Inst access, unsigned operand) {
    if (!is_descriptor(resources[resource].kind)) return;
    const Inst element = access.operand(operand);
    if (!demands[resource].is_indexed) demands[resource].location = access.location();
    demands[resource].is_indexed |= !element.is_literal();
    if (element.is_literal()) elements[resource].insert(element.bits());
  };
  for (const Inst inst : shader.code) {
    if (names_resource(inst.op())) note(inst.index(), inst, 0);
    if (takes_sampler(inst.op()))
      note(TextureDetail::unpack(inst.detail()).sampler, inst, sampler_element);
  }
  for (uint32_t i = 0; Demand & demand : demands) {
    const DriverBinding* given = key.binding_of(resources[i]);
    demand.is_fixed = given != nullptr && std::max(given->first_surface, given->first_sampler) >= 0;
    demand.entries =
        entries_for(resources[i], demand.is_indexed ? length_of(resources[i]) : elements[i].size());
    demand.resource = i++;
  }
  return demands;
}

// The entries up to the last that the driver has fixed, and the spare ones.
TableSizes reserved_entries(const PipelineKey& key) {
  TableSizes sizes;
  for (const DriverBinding& given : key.bindings) {
    if (given.first_surface >= 0)
      sizes.surfaces = std::max(sizes.surfaces, size_t{given.count} + given.first_surface);
    if (given.first_sampler >= 0)
      sizes.samplers = std::max(sizes.samplers, size_t{given.count} + given.first_sampler);
  }
  sizes.surfaces += spare_entries;
  return sizes;
}

void add(TableSizes& total, TableSizes more) {
  total.surfaces += more.surfaces;
  total.samplers += more.samplers;
}

bool fits(TableSizes sizes, const isa::Target& target) {
  return sizes.surfaces <= target.limits.binding_table_entries &&
         sizes.samplers <= sampler_table_size(target);
}

}  // namespace

TableFit table_fit(const Shader& shader, const PipelineKey& key, const isa::Target& target) {
  const std::vector<Resource>& resources = shader.interface.resources;
  TableSizes declared = reserved_entries(key);
  for (const Resource& resource : resources)
    add(declared, entries_for(resource, length_of(resource)));
  if (shader.layout || fits(declared, target)) return TableFit::fits;
  const auto is_too_long = [&](const Demand& demand) {
    return demand.is_indexed && !demand.is_fixed &&
           length_of(resources[demand.resource]) > target.limits.binding_table_entries;
  };
  return std::ranges::any_of(demands_of(shader, key), is_too_long) ? TableFit::overflows
                                                                   : TableFit::may_fit;
}

void move_to_heap(Shader& shader, const PipelineKey& key, const isa::Target& target) {
  std::vector<Demand> demands = demands_of(shader, key);
  std::ranges::sort(demands, {}, [](const Demand& demand) {
    return std::pair(std::max(demand.entries.surfaces, demand.entries.samplers), demand.resource);
  });
  TableSizes total = reserved_entries(key);
  for (const Demand& demand : demands) {
    TableSizes with_it = total;
    add(with_it, demand.entries);
    if (demand.is_fixed || demand.entries.surfaces + demand.entries.samplers == 0) continue;
    if (fits(with_it, target)) {
      total = with_it;
      continue;
    }
    Resource& resource = shader.interface.resources[demand.resource];
    require(target, isa::Feature::bindless_surfaces,
            fmt::format("bindless access, which '{}' needs because {},", resource.name,
                        resource.array_size == 0 ? "its length is unknown" : "the tables are full"),
            demand.location);
    resource.in_heap = true;
  }
}

}  // namespace genslc::backend
