#include "frontend/link/compare.h"

#include <fmt/core.h>

#include <span>

namespace genslc::frontend::link {
namespace {

using Sizes = Matching::Sizes;

// Indexed by Kind.
constexpr std::string_view kind_names[] = {
    "interpolation qualifier",
    "'centroid'",
    "'sample'",
    "'patch'",
    "'invariant'",
    "precision",
    "packing",
    "'row_major'",
    "format",
    "location",
    "component",
    "index",
    "binding",
    "offset",
    "stream",
};
static_assert(std::size(kind_names) == static_cast<size_t>(Kind::stream) + 1);

std::span<const uint32_t> compared_sizes(const Declaration& one, Sizes rule) {
  const bool skips_first = rule == Sizes::of_one_vertex && one.is_per_vertex && !one.sizes.empty();
  return std::span(one.sizes).subspan(skips_first ? 1 : 0);
}

std::string describe_type(const Declaration& one, Sizes rule) {
  std::string text = "type " + (one.is_block ? one.name : one.type);
  const std::span<const uint32_t> sizes = compared_sizes(one, rule);
  for (const uint32_t size : sizes) text += size == 0 ? "[]" : fmt::format("[{}]", size);
  if (sizes.size() != one.sizes.size()) return text + " for each vertex";
  return one.is_implicitly_sized ? text + " by its highest index" : text;
}

bool sizes_match(const Declaration& here, const Declaration& there, Sizes rule) {
  const std::span<const uint32_t> a = compared_sizes(here, rule), b = compared_sizes(there, rule);
  if (rule != Sizes::implicit_ones_grow || a.empty() || b.empty()) return std::ranges::equal(a, b);
  const auto fits = [](const Declaration& one, const Declaration& other) {
    return one.is_implicitly_sized &&
           (other.is_implicitly_sized || other.sizes[0] == 0 || one.sizes[0] <= other.sizes[0]);
  };
  return (a[0] == b[0] || fits(here, there) || fits(there, here)) &&
         std::ranges::equal(a.subspan(1), b.subspan(1));
}

std::optional<Difference> compare_qualifiers(const Declaration& here, const Declaration& there,
                                             const Matching& matching) {
  const auto difference = [&](Kind kind) {
    const auto describe = [&](const Declaration& one) {
      return one.has(kind) ? fmt::format("'{}'", one.qualifier(kind))
                           : fmt::format("no {}", kind_names[static_cast<size_t>(kind)]);
    };
    return Difference{describe(here), describe(there)};
  };
  for (const Kind kind : matching.required) {
    if (here.qualifier(kind) != there.qualifier(kind)) return difference(kind);
  }
  for (const Kind kind : matching.optional) {
    if (here.has(kind) && there.has(kind) && here.qualifier(kind) != there.qualifier(kind))
      return difference(kind);
  }
  return std::nullopt;
}

std::optional<Difference> compare_members(const Declaration& here, const Declaration& there,
                                          const Matching& matching) {
  for (size_t i = 0; i < std::max(here.members.size(), there.members.size()); ++i) {
    if (i >= here.members.size() || i >= there.members.size() ||
        here.members[i].name != there.members[i].name) {
      const auto describe = [&](const Declaration& one) {
        return i < one.members.size() ? fmt::format("'{}' as member {}", one.members[i].name, i + 1)
                                      : fmt::format("no member {}", i + 1);
      };
      return Difference{describe(here), describe(there)};
    }
    if (std::optional<Difference> found = compare(here.members[i], there.members[i], matching)) {
      found->member = here.members[i].name + (found->member.empty() ? "" : ".") + found->member;
      return found;
    }
  }
  return std::nullopt;
}

// Whether a gl_PerVertex block has all its default members. Only these are tested, because
// glslang's other members vary with the stage.
bool is_whole(const Declaration& block, Version version) {
  const auto has = [&](std::string_view name) {
    return std::ranges::count(block.members, name, &Declaration::name) != 0;
  };
  return has("gl_Position") && has("gl_PointSize") && (version.is_es() || has("gl_ClipDistance"));
}

std::string list_members(const Declaration& block, Version version) {
  if (is_whole(block, version)) return "all its members";
  std::string text;
  for (const Declaration& member : block.members)
    text += (text.empty() ? "only " : ", ") + member.name;
  return text;
}

}  // namespace

std::optional<Difference> compare(const Declaration& here, const Declaration& there,
                                  const Matching& matching) {
  // Between stages, structs match by their members and not by their names.
  const bool ignores_name =
      matching.sizes == Sizes::of_one_vertex && !here.members.empty() && !there.members.empty();
  if ((here.type != there.type && !ignores_name) || !sizes_match(here, there, matching.sizes))
    return Difference{describe_type(here, matching.sizes), describe_type(there, matching.sizes)};
  if (auto found = compare_qualifiers(here, there, matching)) return found;
  if (auto found = compare_members(here, there, matching)) return found;
  if (!here.value.empty() && !there.value.empty() && here.value != there.value)
    return Difference{"one initial value", "another"};
  return std::nullopt;
}

void check_builtin_block(const Unit& here, Storage storage_here, const Unit& there,
                         Storage storage_there, Findings& findings) {
  constexpr std::string_view name = "gl_PerVertex";
  const Declaration* own = here.find_used(storage_here, name);
  const Declaration* other = there.find_used(storage_there, name);
  if (own == nullptr || other == nullptr) return;
  const Difference lists{list_members(*own, here.version), list_members(*other, there.version)};
  if (lists.here != lists.there)
    findings.error({here, name, own->used_member()}, {there, name, other->used_member()}, lists);
}

}  // namespace genslc::frontend::link
