#include "frontend/spirv/varyings.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/spirv/import_limits.h"
#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

using ir::Builtin;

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
    case SpvBuiltInTessLevelOuter: return Builtin::tess_level_outer;
    case SpvBuiltInTessLevelInner: return Builtin::tess_level_inner;
    default: return Builtin::none;
  }
}

Decorations inherit(Decorations member, const Decorations& outer) {
  member.flat |= outer.flat;
  member.noperspective |= outer.noperspective;
  member.centroid |= outer.centroid;
  member.sample |= outer.sample;
  member.invariant |= outer.invariant;
  member.per_patch |= outer.per_patch;
  if (!member.capture_buffer) member.capture_buffer = outer.capture_buffer;
  if (!member.capture_stride) member.capture_stride = outer.capture_stride;
  if (!member.stream) member.stream = outer.stream;
  return member;
}

bool is_per_patch(const Decorations& decorations) {
  return decorations.per_patch || decorations.builtin == SpvBuiltInTessLevelOuter ||
         decorations.builtin == SpvBuiltInTessLevelInner;
}

// Transform feedback aligns whatever holds a double to eight bytes.
uint32_t capture_alignment(const Type& type) {
  uint32_t alignment = type.without_arrays().ir.bits == 64 ? 8 : 4;
  for (const StructMember& member : type.without_arrays().members)
    alignment = std::max(alignment, capture_alignment(*member.type));
  return alignment;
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
  return c_.shader.stage() ==
         (storage == SpvStorageClassInput ? ir::Stage::vertex : ir::Stage::fragment);
}

bool Varyings::is_gl_attribute(SpvStorageClass storage) const {
  return c_.options.opengl && storage == SpvStorageClassInput && needs_locations(storage);
}

uint32_t Varyings::locations_of(const Type& type, SpvStorageClass storage) const {
  if (type.is(Type::Kind::array)) return type.length * locations_of(*type.element, storage);
  const bool takes_two = type.ir.bits * type.ir.rows > 128 && !is_gl_attribute(storage);
  uint32_t count = type.is_aggregate() ? 0 : type.ir.columns * (takes_two ? 2 : 1);
  for (const StructMember& member : type.members) count += locations_of(*member.type, storage);
  return count;
}

// Whether the variable's outermost array has an element for each vertex.
bool Varyings::has_vertices(const Type& type, SpvStorageClass storage,
                            const Decorations& decorations) const {
  const ir::Stage stage = c_.shader.stage();
  const bool is_arrayed = storage == SpvStorageClassInput ? has_arrayed_inputs(stage)
                                                          : stage == ir::Stage::tess_control;
  if (!is_arrayed || !type.is(Type::Kind::array) || is_per_patch(decorations)) return false;
  const std::vector<StructMember>& members = type.without_arrays().members;
  return members.empty() || !members[0].decorations.per_patch;
}

void Varyings::reserve(const Type& type, SpvStorageClass storage, const Decorations& decorations) {
  require_small(has_vertices(type, storage, decorations) ? *type.element : type);
  if (!needs_locations(storage) || !decorations.location) return;
  const uint64_t end = uint64_t{*decorations.location} + locations_of(type, storage);
  if (end > location_count) throw ir::Error::over_limit("a location is too high");
  for (size_t i = *decorations.location; i < end; ++i) taken_locations_.set(i);
}

Varyings::Leaf Varyings::root_of(const Pointer& pointer, SpvStorageClass storage,
                                 Decorations decorations) {
  const Type& element = pointer.type->without_arrays();
  if (element.is_block) decorations.name = element.name;
  if (decorations.name == "gl_FragData") decorations.location = 0;
  if (needs_locations(storage) && !decorations.location && !decorations.builtin) {
    const uint32_t count = locations_of(*pointer.type, storage);
    uint32_t end = 0;
    for (uint32_t free = 0; free < count; ++end) {
      if (end == location_count) throw ir::Error::over_limit("too many inputs or outputs");
      free = taken_locations_[end] ? 0 : free + 1;
    }
    decorations.location = end - count;
    reserve(*pointer.type, storage, decorations);
  }
  return {pointer, storage, decorations};
}

template <class Visit>
void Varyings::for_each_leaf(const Leaf& root, Visit&& visit) {
  name_ = root.decorations.name;
  location_ = static_cast<int32_t>(root.decorations.location.value_or(ir::unassigned));
  capture_offset_ = root.decorations.offset;
  walk(root, visit);
}

template <class Visit>
void Varyings::walk(const Leaf& at, Visit& visit) {
  const Type& type = *at.pointer.type;
  const auto align_capture = [&] {
    if (capture_offset_) capture_offset_ = align_up(*capture_offset_, capture_alignment(type));
  };
  align_capture();
  if (type.is(Type::Kind::structure)) {
    const std::string prefix = name_;
    for (uint32_t i = 0; i < type.members.size(); ++i) {
      const Decorations& own = type.members[i].decorations;
      name_.clear();
      if (!type.is_block || !own.name.starts_with("gl_")) name_.append(prefix).append(".");
      name_ += own.name;
      if (own.location) location_ = static_cast<int32_t>(*own.location);
      if (type.is_block) capture_offset_ = own.offset;
      walk({c_.memory.stepped(at.pointer, i), at.storage, inherit(own, at.decorations)}, visit);
    }
  } else if (type.is(Type::Kind::array) || type.ir.is_matrix()) {
    const std::string prefix = name_;
    for (uint32_t i = 0; i < type.length; ++i) {
      name_.assign(prefix).append("[").append(std::to_string(i)).append("]");
      Leaf element{c_.memory.stepped(at.pointer, i), at.storage, at.decorations, i};
      // Each block of an array goes to a buffer of its own.
      if (type.element->is_block && at.decorations.capture_buffer)
        *element.decorations.capture_buffer += i;
      walk(element, visit);
    }
  } else {
    visit(at);
    if (location_ >= 0)
      location_ = static_cast<int32_t>(location_ + locations_of(type, at.storage));
    if (capture_offset_) *capture_offset_ += type.ir.rows * type.ir.element_bytes();
  }
  align_capture();
}

Builtin Varyings::builtin_of(const Leaf& leaf) const {
  const SpvStorageClass storage = leaf.storage;
  const std::optional<SpvBuiltIn> given = leaf.decorations.builtin;
  if (!given) return name_ == "gl_FragColor" ? Builtin::frag_color : Builtin::none;
  if (storage == SpvStorageClassOutput)
    return given == SpvBuiltInSampleMask ? Builtin::sample_mask : varying_builtin(*given);
  const bool is_system = given == SpvBuiltInPrimitiveId && c_.shader.stage() != ir::Stage::fragment;
  return is_system ? Builtin::none : varying_builtin(*given);
}

void Varyings::capture(const Leaf& leaf, ir::Varying& varying) {
  const Decorations& d = leaf.decorations;
  if (!d.capture_buffer) return;
  if (*d.capture_buffer >= ir::capture_buffers)
    throw ir::Error::over_limit("there are only four transform feedback buffers");
  if (d.capture_stride)
    c_.shader.interface.modes.capture_strides[*d.capture_buffer] = *d.capture_stride;
  if (!capture_offset_) return;
  if (varying.type.bits < 32)
    throw ir::Error::unsupported("transform feedback of fewer than 32 bits");
  require(d.stream.value_or(0) < 4, "no such stream");
  varying.capture_buffer = static_cast<int32_t>(*d.capture_buffer);
  varying.capture_offset = *capture_offset_;
  varying.stream = d.stream.value_or(0);
}

VaryingLeaf Varyings::describe(const Leaf& leaf) {
  const SpvStorageClass storage = leaf.storage;
  const Decorations& d = leaf.decorations;
  const Builtin builtin = builtin_of(leaf);
  ir::Varying varying{.name = name_,
                      .type = leaf.pointer.type->ir,
                      .builtin = builtin,
                      .location = d.builtin ? ir::unassigned : location_,
                      .component = d.component,
                      .blend_index = d.blend_index,
                      .invariant = d.invariant,
                      .per_patch = is_per_patch(d)};
  require(d.component < ir::max_rows && varying.location >= ir::unassigned, "a bad location");
  if (varying.is_distance() || is_tess_level(builtin)) {
    varying.location = static_cast<int32_t>(leaf.array_index);
  }
  const bool is_fragment = c_.shader.stage() == ir::Stage::fragment;
  const bool interpolates = varying.type.is_float() && varying.type.bits <= 32;
  if (d.flat || (is_fragment && storage == SpvStorageClassInput && !interpolates)) {
    varying.interpolation = ir::Interpolation::flat;
  } else if (d.noperspective) {
    varying.interpolation = ir::Interpolation::noperspective;
  } else if (is_fragment && (name_ == "gl_Color" || name_ == "gl_SecondaryColor") &&
             std::ranges::count(c_.options.smooth_colors, name_) == 0) {
    varying.interpolation = ir::Interpolation::shade_model;
  }
  if (c_.captures_outputs && storage == SpvStorageClassOutput) capture(leaf, varying);
  if (d.centroid) varying.sampling = ir::Sampling::centroid;
  if (d.sample) varying.sampling = ir::Sampling::sample;
  ir::Interface& interface = c_.shader.interface;
  return {std::move(varying), leaf.pointer.type->number,
          storage == SpvStorageClassInput ? interface.inputs : interface.outputs,
          is_gl_attribute(storage)};
}

Pointer Varyings::add_direct(const Type& type, SpvStorageClass storage,
                             const Decorations& decorations) {
  const bool is_arrayed = has_vertices(type, storage, decorations);
  Pointer pointer = c_.direct_varyings.create_variable(is_arrayed ? *type.element : type,
                                                       storage == SpvStorageClassOutput);
  for_each_leaf(root_of(pointer, storage, decorations), [&](const Leaf& leaf) {
    if (leaf.decorations.builtin && builtin_of(leaf) == Builtin::none)
      refuse_builtin(*leaf.decorations.builtin, name_);
    c_.direct_varyings.add_leaf(leaf.pointer, describe(leaf));
  });
  if (is_arrayed) {
    pointer.type = &type;
    pointer.space = Pointer::Space::vertices;
  }
  return pointer;
}

Pointer Varyings::add_input(const Type& type, const Decorations& decorations,
                            bool is_interpolated) {
  constexpr SpvStorageClass storage = SpvStorageClassInput;
  if (decorations.builtin == SpvBuiltInHelperInvocation) {
    require(type.ir == ir::Type::boolean, "a built-in has the wrong type");
    return {.type = &type, .space = Pointer::Space::helper_flag};
  }
  // DXC marks TessCoord as Patch.
  const bool is_system =
      decorations.builtin && !is_tess_level(varying_builtin(*decorations.builtin));
  const bool is_of_patch = c_.shader.stage() == ir::Stage::tess_evaluation && !is_system;
  if (is_interpolated || is_of_patch || has_vertices(type, storage, decorations))
    return add_direct(type, storage, decorations);

  const bool is_value = type.is(Type::Kind::numeric) && !type.ir.is_matrix();
  Pointer pointer = is_value ? Pointer{.type = &type, .space = Pointer::Space::value}
                             : c_.locals.create_variable(type);
  for_each_leaf(root_of(pointer, storage, decorations), [&](const Leaf& leaf) {
    const Value value = load_input(leaf);
    require(c_.b.type_of(value) == leaf.pointer.type->ir, "a built-in has the wrong type");
    if (is_value) {
      pointer.value = value;
    } else {
      c_.memory.store(leaf.pointer, value);
    }
  });
  return pointer;
}

Value Varyings::load_input(const Leaf& leaf) {
  const std::optional<SpvBuiltIn> given = leaf.decorations.builtin;
  if (given && builtin_of(leaf) == Builtin::none)
    return load_builtin(c_, *given, name_, convention_);
  require(needs_locations(SpvStorageClassInput) || c_.shader.stage() == ir::Stage::fragment,
          "an input has no element for each vertex");
  VaryingLeaf input = describe(leaf);
  return make_vector(c_.b, leaf.pointer.type->ir.rows,
                     [&](unsigned i) { return input.read(c_.b, Op::load_input, {}, i); });
}

Pointer Varyings::add_output(const Type& type, const Decorations& decorations,
                             ir::Location location) {
  constexpr SpvStorageClass storage = SpvStorageClassOutput;
  if (c_.shader.stage() == ir::Stage::tess_control) return add_direct(type, storage, decorations);
  const Pointer pointer = c_.locals.create_variable(type);
  for_each_leaf(root_of(pointer, storage, decorations), [&](const Leaf& leaf) {
    outputs_.push_back({leaf.pointer, describe(leaf), location});
    const std::optional<SpvBuiltIn> given = leaf.decorations.builtin;
    if (given && builtin_of(leaf) == Builtin::none) outputs_.back().refused = given;
  });
  return pointer;
}

bool Varyings::may_be_written(const Output& output) const {
  const size_t number = &output - outputs_.data();
  return c_.locals.may_be_written(output.local.first_field, output.local.element.fixed) ||
         (number < escapes_.written_outputs.size() && escapes_.written_outputs[number]);
}

void Varyings::store_outputs() {
  if (!c_.b.reachable()) return;
  const ir::Location location = c_.b.location();
  Value position = Value::none;
  Value clip_vertex = Value::none;
  bool has_clip_distances = false;
  for (Output& output : outputs_) {
    if (!may_be_written(output)) {
      output.was_skipped = true;
      continue;
    }
    c_.b.set_location(output.location);
    const ir::Varying& declared = output.leaf.declared();
    if (output.refused) refuse_builtin(*output.refused, declared.name);
    const Value value = c_.memory.load(output.local);
    store_output(output.leaf, value);
    if (declared.builtin == Builtin::position) position = value;
    if (declared.name == "gl_ClipVertex") clip_vertex = value;
    has_clip_distances |= declared.builtin == Builtin::clip_distance;
  }
  if (!has_clip_distances)
    store_user_clip_distances(clip_vertex != Value::none ? clip_vertex : position);
  c_.b.set_location(location);
}

void Varyings::finish() {
  if (c_.shader.stage() != ir::Stage::geometry) return store_outputs();
  std::vector<bool> written;
  for (const Output& output : outputs_) {
    written.push_back(may_be_written(output));
    escapes_.found_more |= written.back() && output.was_skipped;
  }
  escapes_.written_outputs = std::move(written);
}

void Varyings::store_output(VaryingLeaf& leaf, Value value) {
  for (unsigned i = 0; i < leaf.declared().type.rows; ++i)
    leaf.write(c_.b, Op::store_output, {}, i, c_.b.extract(value, i));
}

void Varyings::store_user_clip_distances(Value vertex) {
  if (vertex == Value::none) return;
  size_t used = 0;
  for (int32_t i = 0; c_.options.clip_planes >> i != 0; ++i) {
    if ((c_.options.clip_planes >> i & 1) == 0) continue;
    if (used == user_clip_distances_.size()) {
      user_clip_distances_.emplace_back(ir::Varying{.name = fmt::format("gl_ClipDistance[{}]", i),
                                                    .builtin = Builtin::clip_distance,
                                                    .location = i},
                                        ir::NumberKind::floating, c_.shader.interface.outputs);
    }
    const Value plane = c_.resources.load_state_uniform(fmt::format("{}{}", clip_plane_uniform, i),
                                                        c_.b.type_of(vertex));
    store_output(user_clip_distances_[used++], c_.b.alu(Op::fdot, {vertex, plane}));
  }
}

}  // namespace genslc::frontend
