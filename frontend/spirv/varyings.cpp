#include "frontend/spirv/varyings.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/spirv/import_limits.h"
#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

using ir::Builtin;

uint32_t locations_of(ir::Type vector) { return vector.bits * vector.rows > 128 ? 2 : 1; }

uint32_t locations_of(const Type& type) {
  if (type.is(Type::Kind::array)) return type.length * locations_of(*type.element);
  uint32_t count = type.is_aggregate() ? 0 : type.ir.columns * locations_of(type.ir);
  for (const StructMember& member : type.members) count += locations_of(*member.type);
  return count;
}

Builtin varying_builtin(SpvBuiltIn builtin) {
  switch (builtin) {
    case SpvBuiltInPosition: return Builtin::position;
    case SpvBuiltInPointSize: return Builtin::point_size;
    case SpvBuiltInClipDistance: return Builtin::clip_distance;
    case SpvBuiltInCullDistance: return Builtin::cull_distance;
    case SpvBuiltInLayer: return Builtin::layer;
    case SpvBuiltInViewportIndex: return Builtin::viewport;
    case SpvBuiltInPrimitiveId: return Builtin::primitive_id;
    case SpvBuiltInPointCoord: return Builtin::point_coord;
    case SpvBuiltInFragDepth: return Builtin::frag_depth;
    case SpvBuiltInFragStencilRefEXT: return Builtin::frag_stencil;
    default: return Builtin::none;
  }
}

Decorations inherit(Decorations member, const Decorations& outer) {
  member.flat |= outer.flat;
  member.noperspective |= outer.noperspective;
  member.centroid |= outer.centroid;
  member.sample |= outer.sample;
  member.invariant |= outer.invariant;
  return member;
}

void require_small(const Type& type) {
  type.require_flattenable();
  if (type.part_count > limits::varying_parts) {
    throw ir::Error::over_limit(
        fmt::format("an input or output has more than {} elements", limits::varying_parts));
  }
}

}  // namespace

// Varyings between stages may go without locations: the linker matches them by name.
bool Varyings::needs_locations(SpvStorageClass storage) const {
  const bool is_vertex = c_.shader.stage() == ir::Stage::vertex;
  return storage == (is_vertex ? SpvStorageClassInput : SpvStorageClassOutput);
}

void Varyings::reserve(const Type& type, SpvStorageClass storage, const Decorations& decorations) {
  require_small(type);
  if (!needs_locations(storage) || !decorations.location) return;
  const uint64_t end = uint64_t{*decorations.location} + locations_of(type);
  if (end > location_count) throw ir::Error::over_limit("a location is too high");
  for (size_t i = *decorations.location; i < end; ++i) taken_locations_.set(i);
}

Varyings::Leaf Varyings::root_of(const Pointer& pointer, SpvStorageClass storage,
                                 Decorations decorations) {
  if (decorations.per_vertex) throw ir::Error::unsupported("per-vertex fragment inputs");
  const Type& element = pointer.type->without_arrays();
  if (element.is_block) decorations.name = element.name;
  if (decorations.name == "gl_FragData") decorations.location = 0;
  if (needs_locations(storage) && !decorations.location && !decorations.builtin) {
    const uint32_t count = locations_of(*pointer.type);
    uint32_t end = 0;
    for (uint32_t free = 0; free < count; ++end) {
      if (end == location_count) throw ir::Error::over_limit("too many inputs or outputs");
      free = taken_locations_[end] ? 0 : free + 1;
    }
    decorations.location = end - count;
    reserve(*pointer.type, storage, decorations);
  }
  return {pointer, decorations};
}

template <class Visit>
void Varyings::for_each_leaf(const Leaf& root, Visit&& visit) {
  name_ = root.decorations.name;
  location_ = static_cast<int32_t>(root.decorations.location.value_or(ir::unassigned));
  walk(root, visit);
}

template <class Visit>
void Varyings::walk(const Leaf& at, Visit& visit) {
  const Type& type = *at.pointer.type;
  if (type.is(Type::Kind::structure)) {
    const std::string prefix = name_;
    for (uint32_t i = 0; i < type.members.size(); ++i) {
      const Decorations& own = type.members[i].decorations;
      name_.clear();
      if (!type.is_block || !own.name.starts_with("gl_")) name_.append(prefix).append(".");
      name_ += own.name;
      if (own.location) location_ = static_cast<int32_t>(*own.location);
      walk({c_.memory.stepped(at.pointer, i), inherit(own, at.decorations)}, visit);
    }
  } else if (type.is(Type::Kind::array) || type.ir.is_matrix()) {
    const std::string prefix = name_;
    for (uint32_t i = 0; i < type.length; ++i) {
      name_.assign(prefix).append("[").append(std::to_string(i)).append("]");
      walk({c_.memory.stepped(at.pointer, i), at.decorations, i}, visit);
    }
  } else {
    visit(at);
    if (location_ >= 0) location_ = static_cast<int32_t>(location_ + locations_of(type.ir));
  }
}

ir::Varying Varyings::describe(const Leaf& leaf, Builtin builtin) const {
  const Decorations& d = leaf.decorations;
  ir::Varying varying{.name = name_,
                      .type = leaf.pointer.type->ir,
                      .builtin = builtin,
                      .location = d.builtin ? ir::unassigned : location_,
                      .component = d.component,
                      .blend_index = d.blend_index,
                      .invariant = d.invariant};
  require(d.component < ir::max_rows && varying.location >= ir::unassigned, "a bad location");
  if (builtin == Builtin::clip_distance || builtin == Builtin::cull_distance) {
    varying.location = static_cast<int32_t>(leaf.array_index);
  }
  const bool is_fragment = c_.shader.stage() == ir::Stage::fragment;
  if (d.flat) {
    varying.interpolation = ir::Interpolation::flat;
  } else if (d.noperspective) {
    varying.interpolation = ir::Interpolation::noperspective;
  } else if (is_fragment && (name_ == "gl_Color" || name_ == "gl_SecondaryColor") &&
             std::ranges::count(c_.options.smooth_colors, name_) == 0) {
    varying.interpolation = ir::Interpolation::shade_model;
  }
  if (d.centroid) varying.sampling = ir::Sampling::centroid;
  if (d.sample) varying.sampling = ir::Sampling::sample;
  return varying;
}

Pointer Varyings::add_input(const Type& type, const Decorations& decorations) {
  const bool is_held = type.is(Type::Kind::numeric) && !type.ir.is_matrix();
  Pointer pointer = is_held ? Pointer{.type = &type, .space = Pointer::Space::held}
                            : c_.locals.create_variable(type);
  for_each_leaf(root_of(pointer, SpvStorageClassInput, decorations), [&](const Leaf& leaf) {
    const Value value = load_input(leaf);
    require(c_.b.type_of(value) == leaf.pointer.type->ir, "a built-in has the wrong type");
    if (is_held) {
      pointer.held = value;
    } else {
      c_.memory.store(leaf.pointer, value);
    }
  });
  return pointer;
}

Value Varyings::load_input(const Leaf& leaf) {
  const std::optional<SpvBuiltIn> given = leaf.decorations.builtin;
  const Builtin builtin = given ? varying_builtin(*given) : Builtin::none;
  if (given && builtin == Builtin::none) return load_builtin(c_, *given, name_, convention_);

  std::vector<ir::Varying>& inputs = c_.shader.interface.inputs;
  const auto index = static_cast<uint32_t>(inputs.size());
  ir::Varying& input = inputs.emplace_back(describe(leaf, builtin));
  if (!input.type.is_float() && c_.shader.stage() == ir::Stage::fragment) {
    input.interpolation = ir::Interpolation::flat;
  }
  return make_vector(c_.b, input.type.rows, [&](unsigned i) {
    return c_.b.emit(Op::load_input, input.type.scalar(), {}, {index, i});
  });
}

Pointer Varyings::add_output(const Type& type, const Decorations& decorations,
                             ir::Location location) {
  const Pointer pointer = c_.locals.create_variable(type);
  outputs_.push_back({root_of(pointer, SpvStorageClassOutput, decorations), location});
  return pointer;
}

void Varyings::store_outputs() {
  if (!c_.b.reachable()) return;
  for (const Output& output : outputs_) {
    c_.b.set_location(output.location);
    for_each_leaf(output.root, [&](const Leaf& leaf) { store_output(leaf); });
  }
  store_user_clip_distances();
}

void Varyings::store_output(const Leaf& leaf) {
  if (!c_.locals.may_be_written(leaf.pointer.first_field, leaf.pointer.element.fixed)) return;
  const Value value = c_.memory.load(leaf.pointer);
  if (name_ == "gl_ClipVertex") {
    clip_vertex_ = value;
    return;
  }
  Builtin builtin = name_ == "gl_FragColor" ? Builtin::frag_color : Builtin::none;
  if (const std::optional<SpvBuiltIn> given = leaf.decorations.builtin) {
    builtin = *given == SpvBuiltInSampleMask ? Builtin::sample_mask : varying_builtin(*given);
    if (builtin == Builtin::none) refuse_builtin(*given, name_);
  }
  if (builtin == Builtin::position) position_ = value;
  emit_output(describe(leaf, builtin), value);
}

void Varyings::emit_output(ir::Varying varying, Value value) {
  std::vector<ir::Varying>& outputs = c_.shader.interface.outputs;
  const auto index = static_cast<uint32_t>(outputs.size());
  for (unsigned i = 0; i < varying.type.rows; ++i) {
    c_.b.emit(Op::store_output, ir::Type::none, {c_.b.extract(value, i)}, {index, i});
  }
  outputs.push_back(std::move(varying));
}

void Varyings::store_user_clip_distances() {
  const Value vertex = clip_vertex_ != Value::none ? clip_vertex_ : position_;
  if (c_.options.clip_planes == 0 || vertex == Value::none) return;
  const std::vector<ir::Varying>& outputs = c_.shader.interface.outputs;
  if (std::ranges::count(outputs, Builtin::clip_distance, &ir::Varying::builtin) != 0) return;
  for (int32_t i = 0; c_.options.clip_planes >> i != 0; ++i) {
    if ((c_.options.clip_planes >> i & 1) == 0) continue;
    const Value plane = c_.resources.load_state_uniform(fmt::format("{}{}", clip_plane_uniform, i),
                                                        c_.b.type_of(vertex));
    emit_output({.name = fmt::format("gl_ClipDistance[{}]", i),
                 .builtin = Builtin::clip_distance,
                 .location = i},
                c_.b.alu(Op::fdot, {vertex, plane}));
  }
}

}  // namespace genslc::frontend
