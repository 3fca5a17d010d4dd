// A uniform or buffer block must be declared in the same way in every stage of an OpenGL program.

#include <fmt/core.h>

#include <map>

#include "frontend/link/compare.h"
#include "frontend/link/stage_rules.h"

namespace genslc::frontend::link {
namespace {

struct Uniform {
  const Unit* unit;
  const Declaration* declaration;

  NameInUnit name_in_unit() const { return {*unit, declaration->name}; }
};

void check_same(const Uniform& here, const Uniform& there, Findings& findings) {
  using enum Kind;
  static const Matching plain{.required = {packing, row_major, format},
                              .optional = {location, binding, offset},
                              .sizes = Matching::Sizes::implicit_ones_grow};
  static const Matching with_precision{
      .required = {format, precision}, .optional = plain.optional, .sizes = plain.sizes};
  const Declaration &a = *here.declaration, &b = *there.declaration;
  // GLSL ES 1.00 requires the same precision only if both stages use the uniform.
  const Version version = here.unit->version;
  const bool needs_precision =
      version.is_es() && !a.is_block && (version.number > 100 || (a.is_used && b.is_used));
  if (const auto difference = compare(a, b, needs_precision ? with_precision : plain))
    findings.error(here.name_in_unit(), there.name_in_unit(), *difference);
}

// Checks that no locations overlap. A uniform that is never used still occupies its locations.
void check_locations(const std::multimap<uint32_t, Uniform>& uniforms, Findings& findings) {
  const Uniform* highest = nullptr;
  uint64_t end = 0;
  for (const auto& [first, one] : uniforms) {
    if (first < end && one.declaration->name != highest->declaration->name) {
      findings.error(
          one.name_in_unit(),
          fmt::format("'{}' has location {}, which '{}' at {} takes", one.declaration->name, first,
                      highest->declaration->name, findings.place(highest->name_in_unit())));
    }
    const uint64_t own_end = uint64_t{first} + one.declaration->uniform_locations;
    if (own_end <= end) continue;
    end = own_end;
    highest = &one;
  }
}

}  // namespace

void check_uniforms(std::span<const Unit* const> units, Findings& findings) {
  std::multimap<std::tuple<Storage, bool, std::string_view>, Uniform> seen;
  std::multimap<uint32_t, Uniform> located;
  for (const Unit* unit : units) {
    for (const Declaration& one : unit->declarations) {
      if (one.storage < Storage::uniform || one.is_builtin()) continue;
      const decltype(seen)::key_type key{one.storage, one.is_block, one.name};
      for (auto [other, end] = seen.equal_range(key); other != end; ++other)
        check_same({unit, &one}, other->second, findings);
      seen.emplace(key, Uniform{unit, &one});
      if (one.location) located.emplace(*one.location, Uniform{unit, &one});
    }
  }
  check_locations(located, findings);
}

}  // namespace genslc::frontend::link
