// What GLSL source declares, as far as the rules for linking ask. SPIR-V cannot serve them: it
// has no precision, no default interpolation, and no trace of the shader objects behind a stage.

#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "frontend/glsl/options.h"

namespace genslc::frontend::link {

enum class Storage : uint8_t { global, constant, shared, input, output, uniform, buffer };

// A declaration has at most one qualifier of each kind.
enum class Kind : uint8_t {
  interpolation,  // Never `smooth`, which glslang also gives to whatever says nothing.
  centroid,
  sample,
  patch,
  invariant,
  precision,
  packing,
  row_major,
  format,
  location,
  component,
  index,
  binding,
  offset,
  stream,
};

struct Qualifier {
  Kind kind;
  std::string text;  // As in the source: "flat", "binding = 2".
};

// A global variable, a block, or a member.
struct Declaration {
  enum class Initialiser : uint8_t { none, constant, computed };

  std::string name;  // Of a block, the block's own and not the instance's.
  std::string type;  // Of an element: "vec4", the name of a struct, or "block".
  Storage storage = Storage::global;
  std::vector<uint32_t> sizes;  // Outermost first. 0 is known only at run time.
  std::vector<Declaration> members;
  std::vector<Qualifier> qualifiers;
  std::optional<uint32_t> location;
  uint32_t uniform_locations = 0;  // How many it takes, if it is a uniform with a location.
  Initialiser initialiser = Initialiser::none;
  std::vector<uint64_t> value;  // The bits of a constant initialiser.

  bool is_block = false;
  bool has_instance_name = false;
  bool is_per_vertex = false;        // Its outermost array has an element for each vertex.
  bool is_implicitly_sized = false;  // Its outermost size comes from its highest index.
  bool has_no_index = false;         // It is implicitly sized, and nothing says how large.
  bool is_declared = false;          // Not so a built-in that the source only uses.
  bool is_used = false;

  bool is_builtin() const { return name.starts_with("gl_"); }
  std::string_view qualifier(Kind kind) const {
    const auto found = std::ranges::find(qualifiers, kind, &Qualifier::kind);
    return found != qualifiers.end() ? found->text : std::string_view();
  }
  // Known only of a built-in block.
  std::string_view used_member() const {
    const auto found = std::ranges::find_if(members, &Declaration::is_used);
    return found != members.end() ? found->name : name;
  }
  bool has(Kind kind) const { return !qualifier(kind).empty(); }
};

// What `layout(...) in;` and its like say of a whole stage.
struct StageLayout {
  enum class Kind : uint8_t {
    input_primitive,
    output_primitive,
    vertices,
    invocations,
    spacing,
    winding,
    local_size,
    depth,
    frag_coord,
  };

  Kind kind;
  std::string text;
  std::string word;           // One that stands in the source, by which its line is found.
  uint32_t vertex_count = 0;  // The size that it gives to per-vertex arrays.
};

// One shader object, or all those of a stage once they are linked.
struct Unit {
  ir::Stage stage = ir::Stage::vertex;
  Version version;
  bool is_opengl = false;
  bool is_all_invariant = false;  // By `#pragma STDGL invariant(all)`.
  std::vector<Source> sources;
  std::vector<Declaration> declarations;
  std::vector<StageLayout> layouts;

  const Declaration* find(Storage storage, std::string_view name) const {
    const auto found = std::ranges::find_if(declarations, [&](const Declaration& one) {
      return one.storage == storage && one.name == name;
    });
    return found != declarations.end() ? &*found : nullptr;
  }
  const Declaration* find_used(Storage storage, std::string_view name) const {
    const Declaration* found = find(storage, name);
    return found != nullptr && found->is_used ? found : nullptr;
  }
  const StageLayout* find(StageLayout::Kind kind) const {
    const auto found = std::ranges::find(layouts, kind, &StageLayout::kind);
    return found != layouts.end() ? &*found : nullptr;
  }
};

}  // namespace genslc::frontend::link
