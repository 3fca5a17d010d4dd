// The declarations of GLSL source, in as much detail as the link rules need. The rules cannot work
// on SPIR-V, which has no precision, no default interpolation, and no trace of the shader objects
// that make up a stage.

#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontend/glsl/options.h"

namespace genslc::frontend::link {

enum class Storage : uint8_t { global, constant, shared, input, output, uniform, buffer };

// A declaration has at most one qualifier of each kind.
enum class Kind : uint8_t {
  interpolation,  // Never `smooth`, because glslang also marks unqualified variables as smooth.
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

  std::string name;  // For a block, this is the block's name and not the instance's.
  std::string type;  // Without array sizes: "vec4", the name of a struct, or "block".
  Storage storage = Storage::global;
  std::vector<uint32_t> sizes;  // Outermost first. 0 means that the size is known only at run time.
  std::vector<Declaration> members;
  std::vector<Qualifier> qualifiers;
  std::optional<uint32_t> location;
  // How many locations it takes, if it is a uniform with a location.
  uint32_t uniform_locations = 0;
  Initialiser initialiser = Initialiser::none;
  std::vector<uint64_t> value;  // The bits of a constant initialiser.

  bool is_block = false;
  bool has_instance_name = false;
  bool is_per_vertex = false;        // Its outermost array has an element for each vertex.
  bool is_implicitly_sized = false;  // Its outermost size comes from its highest index.
  bool has_no_index = false;         // It is implicitly sized, but is never indexed.
  bool is_declared = false;          // False for a built-in that the source only uses.
  bool is_used = false;

  bool is_builtin() const { return name.starts_with("gl_"); }
  std::string_view qualifier(Kind kind) const {
    const auto found = std::ranges::find(qualifiers, kind, &Qualifier::kind);
    return found != qualifiers.end() ? found->text : std::string_view();
  }
  // Returns a member that is used, or else the name. Use is tracked only in built-in blocks.
  std::string_view used_member() const {
    const auto found = std::ranges::find_if(members, &Declaration::is_used);
    return found != members.end() ? found->name : name;
  }
  bool has(Kind kind) const { return !qualifier(kind).empty(); }
};

// A layout qualifier that applies to a whole stage, as in `layout(...) in;`.
struct StageQualifier {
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
  std::string word;  // A word of the qualifier that occurs in the source, for finding its line.
  uint32_t vertex_count = 0;  // The size that it gives to per-vertex arrays.
};

// One shader object, or all the objects of a stage after they are linked.
struct Unit {
  ir::Stage stage = ir::Stage::vertex;
  Version version;
  bool is_opengl = false;
  bool is_all_invariant = false;          // By `#pragma STDGL invariant(all)`.
  std::set<std::string> smooth_builtins;  // Those that are redeclared with the word `smooth`.
  std::set<Storage> redeclared_per_vertex;
  std::vector<Source> sources;
  std::vector<Declaration> declarations;
  std::vector<StageQualifier> layouts;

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
  const StageQualifier* find(StageQualifier::Kind kind) const {
    const auto found = std::ranges::find(layouts, kind, &StageQualifier::kind);
    return found != layouts.end() ? &*found : nullptr;
  }
};

}  // namespace genslc::frontend::link
