// Inputs and outputs. Each component of a slot is a varying of its own. An output is kept in a
// local until the shader ends or emits a vertex, except in tessellation control.

#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

using ir::Builtin;
using ir::Stage;
using ir::Varying;

constexpr int patch_header_slots = 2;

// A vertex's first slot holds these three.
std::optional<unsigned> header_component(unsigned location) {
  if (location == VARYING_SLOT_LAYER) return 1;
  if (location == VARYING_SLOT_VIEWPORT) return 2;
  if (location == VARYING_SLOT_PSIZ) return 3;
  return std::nullopt;
}

std::optional<Varying> in_vertex(const SlotMap& map, unsigned location, unsigned component) {
  const std::optional<unsigned> in_header = header_component(location);
  const int slot = map.slots.at(in_header ? unsigned{VARYING_SLOT_PSIZ} : location);
  if (slot < 0) return std::nullopt;
  return Varying{.location = slot, .component = in_header.value_or(component)};
}

std::optional<Varying> in_patch(const SlotMap& map, unsigned location, unsigned component) {
  if (location == VARYING_SLOT_TESS_LEVEL_OUTER || location == VARYING_SLOT_TESS_LEVEL_INNER) {
    return Varying{.builtin = location == VARYING_SLOT_TESS_LEVEL_OUTER ? Builtin::tess_level_outer
                                                                        : Builtin::tess_level_inner,
                   .location = static_cast<int32_t>(component),
                   .per_patch = true};
  }
  const int slot = map.slots.at(location);
  const int first_vertex_slot = static_cast<int>(map.patch_slots);
  if (slot < 0) return std::nullopt;
  const bool per_patch = slot < first_vertex_slot;
  return Varying{.location = slot - (per_patch ? patch_header_slots : first_vertex_slot),
                 .component = component,
                 .per_patch = per_patch};
}

std::optional<Varying> place_in(const SlotMap& map, unsigned location, unsigned component) {
  return (map.patch_slots != 0 ? in_patch : in_vertex)(map, location, component);
}

bool is_vertex_color(unsigned location) {
  return location == VARYING_SLOT_COL0 || location == VARYING_SLOT_COL1 ||
         location == VARYING_SLOT_BFC0 || location == VARYING_SLOT_BFC1;
}

// With one position for each view, those after the first get locations of their own.
constexpr unsigned first_view_location = VARYING_SLOT_TESS_MAX;

class VaryingAccess {
 public:
  VaryingAccess(Importer& importer, const Intrinsic& intrinsic)
      : in_(importer),
        b_(importer.b),
        intrinsic_(intrinsic),
        semantics_(nir_intrinsic_io_semantics(&intrinsic)) {}

  void load_input() {
    load([&](unsigned location, unsigned component) {
      const Stage stage = stage_of(in_.nir);
      if (stage == Stage::fragment &&
          (location == VARYING_SLOT_POS || location == VARYING_SLOT_FACE))
        refuse("gl_FragCoord or gl_FrontFacing as a varying");
      std::optional<Varying> input = stage == Stage::vertex
                                         ? attribute(location, component)
                                         : place_in(in_.contract.inputs, location, component);
      if (!input) return b_.constant(type(), 0);
      if (!is_tess_level(input->builtin)) input->type = type();
      if (stage == Stage::fragment) {
        const bool is_flat = intrinsic_.intrinsic == nir_intrinsic_load_input;
        return load_fragment_input(
            in_, *input, is_flat ? nullptr : nir_src_as_intrinsic(origin_of(intrinsic_.src[0])));
      }
      const uint32_t index = Importer::declare(in_.interface().inputs, *input);
      return stage == Stage::vertex
                 ? b_.emit(Op::load_input, input->type, {}, {index})
                 : b_.emit(Op::load_vertex_input, input->type, {vertex()}, {index});
    });
  }

  void load_output() {
    if (stage_of(in_.nir) == Stage::fragment) return load_fragment_output(in_, intrinsic_);
    load([&](unsigned location, unsigned component) {
      if (stage_of(in_.nir) != Stage::tess_control) {
        const auto local = in_.outputs.find({location, 0, component});
        return local == in_.outputs.end() ? b_.undef(type()) : load_local(local->second);
      }
      const std::optional<uint32_t> index = patch_output(location, component);
      return index ? b_.emit(Op::load_patch_output, Type::f32, {vertex()}, {*index})
                   : b_.undef(type());
    });
  }

  // The locals must all exist before the first vertex is emitted.
  void declare_locals() {
    const nir_src& offset = *nir_get_io_offset_src(const_cast<Intrinsic*>(&intrinsic_));
    const Type type = type_for(nir_intrinsic_src_type(&intrinsic_), 32);
    const bool is_known = nir_src_is_const(offset);
    const unsigned first = first_location() + (is_known ? nir_src_as_uint(offset) : 0);
    for (unsigned location = first; location < first + (is_known ? 1 : slots()); ++location) {
      for_each_written([&](unsigned, unsigned component) {
        const auto [entry, is_new] = in_.outputs.try_emplace(
            {location, unsigned{semantics_.dual_source_blend_index}, component});
        if (is_new) entry->second = in_.add_local(type);
      });
    }
  }

  void store_output() {
    for_each_slot([&](unsigned location, Value is_chosen) {
      if (stage_of(in_.nir) == Stage::tess_control) return store_in_patch(location, is_chosen);
      for_each_written([&](unsigned i, unsigned component) {
        const auto found =
            in_.outputs.find({location, unsigned{semantics_.dual_source_blend_index}, component});
        if (found == in_.outputs.end()) return;  // A constant index past the end of the array.
        const uint32_t local = found->second;
        Value value = stored(i, in_.result.shader.locals[local].type);
        if (is_chosen != Value::none) value = b_.select(is_chosen, value, load_local(local));
        b_.emit(Op::store_local, Type::none, {b_.i32(0), value}, {local});
      });
    });
  }

 private:
  Type type() const {
    const bool is_interpolated = intrinsic_.intrinsic == nir_intrinsic_load_interpolated_input;
    if (is_interpolated) return Type::f32;
    return intrinsic_.def.bit_size == 32 ? in_.natural_type(intrinsic_.def)
                                         : type_for(nir_intrinsic_dest_type(&intrinsic_), 32);
  }

  // A smaller number is widened to fill its component.
  Value stored(unsigned component, Type type) {
    const nir_src& source = intrinsic_.src[0];
    if (source.ssa->bit_size == 32) return in_.get(source, type, component);
    const nir_alu_type kind = nir_alu_type_get_base_type(nir_intrinsic_src_type(&intrinsic_));
    const Op widen = kind == nir_type_float ? Op::f2f : kind == nir_type_int ? Op::i2i : Op::u2u;
    return in_.cast(b_.convert(widen, type_for(kind, 32),
                               in_.get(source, type_for(kind, source.ssa->bit_size), component)),
                    type);
  }
  unsigned slots() const { return std::max<unsigned>(semantics_.num_slots, 1); }

  unsigned first_location() const {
    if (intrinsic_.intrinsic != nir_intrinsic_store_per_view_output) return semantics_.location;
    if (semantics_.location != VARYING_SLOT_POS || !nir_src_is_const(intrinsic_.src[1]))
      refuse("an output for each view, other than the position");
    const unsigned view = nir_src_as_uint(intrinsic_.src[1]);
    return view == 0 ? unsigned{VARYING_SLOT_POS} : first_view_location + view;
  }

  Value vertex() {
    const nir_src* source = nir_get_io_arrayed_index_src(const_cast<Intrinsic*>(&intrinsic_));
    return source != nullptr ? in_.integer(*source) : b_.i32(0);
  }

  std::optional<Varying> attribute(unsigned location, unsigned component) const {
    const int element = in_.contract.inputs.slots.at(location);
    if (element < 0) return std::nullopt;
    return Varying{.location = element, .component = component};
  }

  // The bits of any type are kept in a float, so that loads and stores agree on the varying.
  std::optional<uint32_t> patch_output(unsigned location, unsigned component) {
    const std::optional<Varying> output = place_in(in_.contract.outputs, location, component);
    return output ? std::optional(Importer::declare(in_.interface().outputs, *output))
                  : std::nullopt;
  }

  Value load_local(uint32_t local) {
    return b_.emit(Op::load_local, in_.result.shader.locals[local].type, {b_.i32(0)}, {local});
  }

  // A variable index may pick any slot of the array. With a constant one, there is no condition.
  void for_each_slot(auto&& visit) {
    const Value offset = in_.integer(*nir_get_io_offset_src(const_cast<Intrinsic*>(&intrinsic_)));
    if (b_[offset].is_literal()) {
      if (b_[offset].bits() < std::max(slots(), 2U))
        visit(first_location() + b_[offset].bits(), Value::none);
      return;
    }
    for (unsigned slot = 0; slot < slots(); ++slot)
      visit(first_location() + slot, b_.ieq(offset, b_.i32(slot)));
  }

  void for_each_written(auto&& visit) const {
    for (unsigned i = 0; i < intrinsic_.num_components; ++i) {
      if ((nir_intrinsic_write_mask(&intrinsic_) >> i & 1) != 0)
        visit(i, nir_intrinsic_component(&intrinsic_) + i);
    }
  }

  void load(auto&& load_component) {
    in_.define_each(intrinsic_.def, [&](unsigned i) {
      Value chosen = Value::none;
      for_each_slot([&](unsigned location, Value is_chosen) {
        const Value own =
            in_.cast(load_component(location, nir_intrinsic_component(&intrinsic_) + i), type());
        chosen = chosen == Value::none ? own : b_.select(is_chosen, own, chosen);
      });
      const Type own{type().base, intrinsic_.def.bit_size};
      if (chosen == Value::none) return b_.constant(own, 0);
      return b_.convert(own.is_float() ? Op::f2f : Op::u2u, own, chosen);
    });
  }

  void store_in_patch(unsigned location, Value is_chosen) {
    if (is_chosen != Value::none) b_.begin_if(is_chosen);
    for_each_written([&](unsigned i, unsigned component) {
      if (const std::optional<uint32_t> index = patch_output(location, component))
        b_.emit(Op::store_patch_output, Type::none, {vertex(), stored(i, Type::f32)}, {*index});
    });
    if (is_chosen != Value::none) b_.end();
  }

  Importer& in_;
  ir::Builder& b_;
  const Intrinsic& intrinsic_;
  nir_io_semantics semantics_;
};

bool stores_output(const Intrinsic& intrinsic) {
  return intrinsic.intrinsic == nir_intrinsic_store_output ||
         intrinsic.intrinsic == nir_intrinsic_store_per_vertex_output ||
         intrinsic.intrinsic == nir_intrinsic_store_per_view_output;
}

}  // namespace

// A varying in the last element or slot gives the payload or the vertex the driver's size.
void declare_varyings(Importer& in) {
  const Stage stage = stage_of(in.nir);
  const auto last_of = [](const SlotMap& map) {
    return Varying{.location = static_cast<int32_t>(map.count - 1)};
  };
  if (stage == Stage::compute || stage == Stage::tess_control) return;
  if (stage == Stage::vertex && in.contract.inputs.count != 0)
    in.interface().inputs.push_back(last_of(in.contract.inputs));
  if (stage == Stage::fragment)
    find_centroids(in);
  else
    in.interface().outputs.push_back(last_of(in.contract.outputs));
  for_each_intrinsic(in.nir, [&](const Intrinsic& intrinsic) {
    if (stores_output(intrinsic)) VaryingAccess(in, intrinsic).declare_locals();
  });
}

void send_outputs(Importer& in) {
  for (const auto& [key, local] : in.outputs) {
    const auto [location, blend_index, component] = key;
    if (location == VARYING_SLOT_PRIMITIVE_SHADING_RATE) refuse("a shading rate");
    const bool is_of_view = location >= first_view_location;
    std::optional<Varying> output = in_vertex(
        in.contract.outputs, is_of_view ? unsigned{VARYING_SLOT_POS} : location, component);
    if (!output) continue;
    if (is_of_view) output->location += static_cast<int32_t>(location - first_view_location);
    output->type = in.result.shader.locals[local].type;
    Value value = in.b.emit(Op::load_local, output->type, {in.b.i32(0)}, {local});
    if (in.contract.clamps_vertex_colors && is_vertex_color(location) && output->type.is_float())
      value = in.b.alu(Op::fsat, {value});
    in.b.emit(Op::store_output, Type::none, {value},
              {Importer::declare(in.interface().outputs, *output)});
  }
}

bool import_varying(Importer& in, const Intrinsic& intrinsic) {
  if (stores_output(intrinsic)) {
    VaryingAccess(in, intrinsic).store_output();
    return true;
  }
  switch (intrinsic.intrinsic) {
    case nir_intrinsic_load_input:
    case nir_intrinsic_load_per_vertex_input:
    case nir_intrinsic_load_interpolated_input: VaryingAccess(in, intrinsic).load_input(); break;
    case nir_intrinsic_load_output:
    case nir_intrinsic_load_per_vertex_output: VaryingAccess(in, intrinsic).load_output(); break;
    // The back end counts vertices for itself.
    case nir_intrinsic_emit_vertex:
    case nir_intrinsic_emit_vertex_with_counter:
      send_outputs(in);
      in.b.emit(Op::emit_vertex, Type::none, {}, {nir_intrinsic_stream_id(&intrinsic)});
      break;
    case nir_intrinsic_end_primitive:
    case nir_intrinsic_end_primitive_with_counter:
      in.b.emit(Op::end_primitive, Type::none, {}, {nir_intrinsic_stream_id(&intrinsic)});
      break;
    case nir_intrinsic_set_vertex_and_primitive_count: break;
    default: return false;
  }
  return true;
}

}  // namespace genslc::mesa
