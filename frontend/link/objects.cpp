// The link rules for the shader objects of one stage, which share their global variables and layout
// qualifiers. glslang checks most of these too, but its errors name no line and often no variable.

#include <fmt/core.h>

#include <map>

#include "frontend/link/compare.h"
#include "frontend/link/rules.h"

namespace genslc::frontend::link {
namespace {

using Layout = StageQualifier::Kind;

// Indexed by Storage.
constexpr std::string_view storage_names[] = {
    "no storage qualifier", "'const'", "'shared'", "'in'", "'out'", "'uniform'", "'buffer'"};

void check_variable(const Unit& unit, const Declaration& here, const Unit& earlier,
                    const Declaration& there, Findings& findings) {
  using enum Kind;
  static const Matching matching{.required = {interpolation, centroid, sample, patch, invariant,
                                              precision, packing, row_major, format, component},
                                 .optional = {location, index, binding, offset, stream},
                                 .sizes = Matching::Sizes::implicit_ones_grow};
  const auto report = [&](const Difference& difference) {
    findings.error({unit, here.name}, {earlier, there.name}, difference);
  };
  if (here.storage != there.storage) {
    return report({std::string(storage_names[static_cast<size_t>(here.storage)]),
                   std::string(storage_names[static_cast<size_t>(there.storage)])});
  }
  if (const std::optional<Difference> difference = compare(here, there, matching))
    return report(*difference);
  if (here.has_instance_name != there.has_instance_name) {
    return report(here.has_instance_name ? Difference{"an instance name", "none"}
                                         : Difference{"no instance name", "one"});
  }
  using enum Declaration::Initialiser;
  if (here.initialiser != none && there.initialiser != none &&
      (here.initialiser == computed || there.initialiser == computed)) {
    findings.error({unit, here.name},
                   fmt::format("'{}' is also initialised at {}, so both values must be constant",
                               here.name, findings.place({earlier, there.name})));
  }
}

void check_variables(std::span<const Unit> objects, Findings& findings) {
  // Blocks have a name space for each kind of storage.
  using Key = std::pair<std::optional<Storage>, std::string_view>;
  std::map<Key, std::vector<std::pair<const Unit*, const Declaration*>>> seen;
  for (const Unit& unit : objects) {
    for (const Declaration& here : unit.declarations) {
      if (here.is_builtin()) continue;
      auto& others = seen[{here.is_block ? std::optional(here.storage) : std::nullopt, here.name}];
      for (const auto& [earlier, there] : others)
        check_variable(unit, here, *earlier, *there, findings);
      others.emplace_back(&unit, &here);
    }
  }
}

const Unit* first_with(std::span<const Unit> objects, Layout kind) {
  const auto found = std::ranges::find_if(objects, [&](const Unit& one) { return one.find(kind); });
  return found != objects.end() ? &*found : nullptr;
}

void check_layouts_agree(std::span<const Unit> objects, Findings& findings) {
  for (const Unit& unit : objects) {
    for (const StageQualifier& here : unit.layouts) {
      const Unit& first = *first_with(objects, here.kind);
      const StageQualifier& there = *first.find(here.kind);
      if (here.text == there.text) continue;
      findings.error({unit, here.word},
                     fmt::format("'{}' contradicts '{}' at {}", here.text, there.text,
                                 findings.place({first, there.word})));
    }
  }
}

void check_required_layouts(std::span<const Unit> objects, Findings& findings) {
  struct Need {
    ir::Stage stage;
    Layout kind;
    std::string_view example;
  };
  constexpr Need needs[] = {
      {ir::Stage::tess_control, Layout::vertices, "layout(vertices = 3) out"},
      {ir::Stage::tess_evaluation, Layout::input_primitive, "layout(triangles) in"},
      {ir::Stage::geometry, Layout::input_primitive, "layout(triangles) in"},
      {ir::Stage::geometry, Layout::output_primitive, "layout(triangle_strip) out"},
      {ir::Stage::geometry, Layout::vertices, "layout(max_vertices = 3) out"}};
  const auto has_entry_point = [](const Unit& one) {
    return one.sources.front().text.find("main") != std::string::npos;
  };
  for (const auto& [stage, kind, example] : needs) {
    if (stage != objects.front().stage || first_with(objects, kind) != nullptr) continue;
    const auto found = std::ranges::find_if(objects, has_entry_point);
    findings.error({found != objects.end() ? *found : objects.front(), "main"},
                   fmt::format("the stage needs a declaration such as '{}'", example));
  }
}

// If one object redeclares the built-in, so must all that use it.
void check_redeclaration(std::span<const Unit> objects, Layout kind, Storage storage,
                         std::string_view name, Findings& findings) {
  const Unit* first = first_with(objects, kind);
  for (const Unit& unit : objects) {
    if (first == nullptr || unit.find(kind) || !unit.find_used(storage, name)) continue;
    findings.error({unit, name}, fmt::format("'{}' must be redeclared here as it is at {}", name,
                                             findings.place({*first, name})));
  }
}

// The layout qualifier may be in a different shader object from the arrays whose size it sets.
void check_vertex_arrays(std::span<const Unit> objects, Layout kind, Storage storage,
                         Findings& findings) {
  const Unit* first = first_with(objects, kind);
  if (first == nullptr) return;
  const StageQualifier& layout = *first->find(kind);
  for (const Unit& unit : objects) {
    for (const Declaration& one : unit.declarations) {
      if (one.storage != storage || !one.is_per_vertex || one.sizes.empty()) continue;
      const uint32_t size = one.sizes[0];
      if (size == 0 || size == layout.vertex_count) continue;
      if (one.is_implicitly_sized && size < layout.vertex_count) continue;
      findings.error(
          {unit, one.name},
          fmt::format("'{}' has {} vertices, but '{}' at {} gives it {}", one.name, size,
                      layout.text, findings.place({*first, layout.word}), layout.vertex_count));
    }
  }
}

}  // namespace

bool check_objects(std::span<const Unit> objects, const GlslOptions& options,
                   Diagnostics& diagnostics) {
  Findings findings(options, diagnostics);
  check_layouts_agree(objects, findings);
  check_required_layouts(objects, findings);
  check_variables(objects, findings);
  check_redeclaration(objects, Layout::frag_coord, Storage::input, "gl_FragCoord", findings);
  check_redeclaration(objects, Layout::depth, Storage::output, "gl_FragDepth", findings);
  if (objects.front().stage == ir::Stage::geometry)
    check_vertex_arrays(objects, Layout::input_primitive, Storage::input, findings);
  if (objects.front().stage == ir::Stage::tess_control)
    check_vertex_arrays(objects, Layout::vertices, Storage::output, findings);
  for (size_t i = 1; i < objects.size(); ++i) {
    for (const Unit& earlier : objects.first(i)) {
      for (const Storage storage : {Storage::input, Storage::output})
        check_builtin_block(objects[i], storage, earlier, storage, findings);
    }
  }
  return !findings.has_errors();
}

}  // namespace genslc::frontend::link
