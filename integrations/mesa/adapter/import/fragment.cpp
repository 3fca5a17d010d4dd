// What only a fragment shader does: interpolation, samples, discards and colour outputs.
//
// ANV may learn only at the draw whether the target has several samples, and whether each is
// shaded. It then pushes flags that say so. It also changes which barycentric coordinates the
// payload holds: shading each sample puts the sample's in place of the last set, if they are not
// there already, and otherwise the sample's become the pixel's.

#include "ir/expansions.h"

// Last, for its macros.
#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

using ir::Builtin;
using ir::Sampling;
using ir::SystemValue;
using ir::Varying;

Value is_so(Importer& in, intel_sometimes state, intel_msaa_flags flag) {
  if (state != INTEL_SOMETIMES) return in.b.boolean(state == INTEL_ALWAYS);
  const Value flags = load_push_constant(in, in.contract.fragment.flags_offset);
  return in.b.ine(in.b.iand(flags, in.b.i32(flag)), in.b.i32(0));
}

Value is_multisampled(Importer& in) {
  return is_so(in, in.contract.fragment.multisampled, INTEL_MSAA_FLAG_MULTISAMPLE_FBO);
}

Value shades_samples(Importer& in) {
  return is_so(in, in.contract.fragment.per_sample, INTEL_MSAA_FLAG_PERSAMPLE_DISPATCH);
}

bool is_linear(const Intrinsic& barycentric) {
  return nir_intrinsic_interp_mode(&barycentric) == INTERP_MODE_NOPERSPECTIVE;
}

Sampling sampling_for(const Importer& in, const Intrinsic& barycentric) {
  const FragmentContract& state = in.contract.fragment;
  if (state.multisampled == INTEL_NEVER) return Sampling::center;
  // With only one set of coordinates, the payload is the same whichever the draw chooses.
  if (state.interpolates_at_samples ||
      (state.per_sample == INTEL_SOMETIMES && in.nir.info.fs.uses_sample_shading))
    return Sampling::sample;
  switch (barycentric.intrinsic) {
    case nir_intrinsic_load_barycentric_centroid: return Sampling::centroid;
    case nir_intrinsic_load_barycentric_sample:
      return state.per_sample == INTEL_NEVER ? Sampling::center : Sampling::sample;
    default: return Sampling::center;
  }
}

Value interpolate(Importer& in, const Varying& input, Op op, std::span<const Value> operands = {}) {
  return in.b.emit(op, input.type, operands, {Importer::declare(in.interface().inputs, input)});
}

// With one sample, every position in the pixel's list is its centre.
Value interpolate_at_sample(Importer& in, const Varying& input, Value sample) {
  const ir::RegionId region = in.b.begin_if(is_multisampled(in));
  in.b.exit(region, std::array{interpolate(in, input, Op::interpolate_at_sample, {&sample, 1})});
  in.b.begin_else();
  in.b.exit(region, std::array{interpolate(in, input, Op::load_input)});
  return in.b.end().front();
}

Value sample_id(Importer& in) {
  const Value has_samples = is_multisampled(in);
  return in.b.select(has_samples, in.system(SystemValue::sample_id), in.b.i32(0));
}

Value sample_position(Importer& in, unsigned axis) {
  const Value has_position = shades_samples(in);
  return in.b.select(has_position, in.system(SystemValue::sample_position, Type::f32, axis),
                     in.b.f32(0.5));
}

Value sample_mask(Importer& in) {
  const Value coverage = in.system(SystemValue::sample_mask_in);
  const Value own = in.b.iand(coverage, in.b.ishl(in.b.i32(1), sample_id(in)));
  return in.b.select(shades_samples(in), own, coverage);
}

// The driver adds the position within the pixel.
Value frag_coord(Importer& in, unsigned component) {
  if (component >= 2) return in.system(SystemValue::frag_coord, Type::f32, component);
  ir::Builder& b = in.b;
  const auto real = [&](SystemValue value) {
    return b.convert(Op::u2f, Type::f32, in.system(value, Type::i32, component));
  };
  const Value corner = real(SystemValue::pixel_coord);
  if (!in.contract.fragment.may_be_coarse) return corner;
  return b.fadd(corner, b.fmul(b.fadd(real(SystemValue::pixel_size), b.f32(-1)), b.f32(0.5)));
}

// Nothing if the output goes nowhere.
std::optional<Varying> output_for(const Importer& in, unsigned location, unsigned blend_index,
                                  unsigned component) {
  const FragmentContract& state = in.contract.fragment;
  if (location == FRAG_RESULT_DEPTH) return Varying{.builtin = Builtin::frag_depth};
  if (location == FRAG_RESULT_STENCIL) return Varying{.builtin = Builtin::frag_stencil};
  if (location == FRAG_RESULT_SAMPLE_MASK) {
    if (state.ignores_sample_mask) return std::nullopt;
    return Varying{.builtin = Builtin::sample_mask};
  }
  const bool is_for_all = location == FRAG_RESULT_COLOR && blend_index == 0;
  unsigned target = location == FRAG_RESULT_COLOR ? 0 : location - FRAG_RESULT_DATA0;
  if (state.blends_second_color && target == 1) std::tie(target, blend_index) = std::pair(0, 1);
  const bool is_first_alpha = target == 0 && blend_index == 0 && component == 3;
  if (target >= in.contract.layout.color_targets && !(is_first_alpha && state.uses_first_alpha))
    return std::nullopt;
  if (is_for_all) return Varying{.builtin = Builtin::frag_color, .component = component};
  return Varying{.location = int32_t(target), .component = component, .blend_index = blend_index};
}

}  // namespace

void find_centroids(Importer& in) {
  if (in.contract.fragment.per_sample != INTEL_SOMETIMES) return;
  for_each_intrinsic(in.nir, [&](const Intrinsic& intrinsic) {
    if (intrinsic.intrinsic == nir_intrinsic_load_barycentric_centroid)
      in.has_centroid.at(is_linear(intrinsic) ? 1 : 0) = true;
  });
}

Value load_fragment_input(Importer& in, Varying input, const Intrinsic* barycentric) {
  if (barycentric == nullptr) {
    input.interpolation = ir::Interpolation::flat;
    return interpolate(in, input, Op::load_input);
  }
  if (is_linear(*barycentric)) input.interpolation = ir::Interpolation::noperspective;
  input.sampling = sampling_for(in, *barycentric);
  if (barycentric->intrinsic == nir_intrinsic_load_barycentric_at_sample)
    return interpolate_at_sample(in, input, in.integer(barycentric->src[0]));
  if (barycentric->intrinsic == nir_intrinsic_load_barycentric_at_offset) {
    const nir_src& offset = barycentric->src[0];
    return interpolate(in, input, Op::interpolate_at_offset,
                       std::array{in.get(offset, Type::f32, 0), in.get(offset, Type::f32, 1)});
  }
  const Value value = interpolate(in, input, Op::load_input);
  if (input.sampling != Sampling::center || !in.has_centroid.at(is_linear(*barycentric) ? 1 : 0))
    return value;
  // If each sample is shaded, its coordinates are in the place of the centroid's.
  input.sampling = Sampling::centroid;
  const Value at_sample = interpolate(in, input, Op::load_input);
  return in.b.select(shades_samples(in), at_sample, value);
}

void load_fragment_output(Importer& in, const Intrinsic& intrinsic) {
  const unsigned location = nir_intrinsic_io_semantics(&intrinsic).location;
  if (location < FRAG_RESULT_DATA0 || !nir_src_is_const(intrinsic.src[0]) ||
      intrinsic.def.bit_size != 32)
    refuse("this form of framebuffer fetch");
  const uint32_t target = location - FRAG_RESULT_DATA0 + nir_src_as_uint(intrinsic.src[0]);
  const Type type = in.natural_type(intrinsic.def).vector(ir::max_rows);
  const Value color =
      !in.contract.fragment.reads_targets ? fetch_from_target(in, type, target, sample_id(in))
      : target < in.contract.layout.color_targets ? in.b.emit(Op::load_target, type, {}, {target})
                                                  : in.b.undef(type);
  in.define_each(intrinsic.def, [&](unsigned i) {
    return in.b.extract(color, nir_intrinsic_component(&intrinsic) + i);
  });
}

void send_fragment_outputs(Importer& in) {
  bool has_color = false;
  for (const auto& [key, local] : in.outputs) {
    const auto [location, blend_index, component] = key;
    std::optional<Varying> output = output_for(in, location, blend_index, component);
    if (!output) continue;
    output->type = in.result.shader.locals[local].type;
    Value value = in.b.emit(Op::load_local, output->type, {in.b.i32(0)}, {local});
    const bool is_color =
        output->builtin == Builtin::none || output->builtin == Builtin::frag_color;
    if (is_color && in.contract.fragment.clamps_colors && output->type.is_float())
      value = in.b.alu(Op::fsat, {value});
    has_color |= is_color || (output->builtin == Builtin::sample_mask);
    in.result.has_second_color |= output->blend_index != 0;
    in.b.emit(Op::store_output, Type::none, {value},
              {Importer::declare(in.interface().outputs, *output)});
  }
  // Coverage goes through the first target, for which the driver then binds at least a null
  // surface.
  has_color |= in.nir.info.outputs_read != 0;
  uint32_t& targets = in.result.shader.layout.value().color_targets;
  targets = has_color || in.contract.fragment.has_coverage_from_alpha ? std::max(targets, 1U) : 0;
}

bool import_fragment_operation(Importer& in, const Intrinsic& intrinsic) {
  ir::Builder& b = in.b;
  const auto each = [&](auto&& component) { in.define_each(intrinsic.def, component); };
  const auto derive = [&](Op op) {
    if (!in.contract.modes.has_derivatives()) refuse("derivatives in a stage without quads");
    const Type type = type_for(nir_type_float, intrinsic.def.bit_size);
    each([&](unsigned i) { return b.emit(op, type, {in.get(intrinsic.src[0], type, i)}); });
  };
  const auto condition = [&] { return in.get(intrinsic.src[0], Type::boolean); };
  switch (intrinsic.intrinsic) {
    // The loads of inputs look at these.
    case nir_intrinsic_load_barycentric_pixel:
    case nir_intrinsic_load_barycentric_centroid:
    case nir_intrinsic_load_barycentric_sample:
    case nir_intrinsic_load_barycentric_at_offset:
    case nir_intrinsic_load_barycentric_at_sample: break;
    case nir_intrinsic_ddx:
    case nir_intrinsic_ddx_coarse: derive(Op::ddx_coarse); break;
    case nir_intrinsic_ddy:
    case nir_intrinsic_ddy_coarse: derive(Op::ddy_coarse); break;
    case nir_intrinsic_ddx_fine: derive(Op::ddx_fine); break;
    case nir_intrinsic_ddy_fine: derive(Op::ddy_fine); break;
    case nir_intrinsic_demote: b.emit(Op::demote, Type::none, {b.boolean(true)}); break;
    case nir_intrinsic_demote_if: b.emit(Op::demote, Type::none, {condition()}); break;
    case nir_intrinsic_terminate: b.emit(Op::terminate, Type::none, {b.boolean(true)}); break;
    case nir_intrinsic_terminate_if: b.emit(Op::terminate, Type::none, {condition()}); break;
    case nir_intrinsic_is_helper_invocation:
    case nir_intrinsic_load_helper_invocation:
      in.define(intrinsic.def, b.emit(Op::is_helper, Type::boolean, {}));
      break;
    case nir_intrinsic_load_frag_coord: each([&](unsigned i) { return frag_coord(in, i); }); break;
    case nir_intrinsic_load_frag_shading_rate: in.define(intrinsic.def, shading_rate(b)); break;
    case nir_intrinsic_load_sample_id: in.define(intrinsic.def, sample_id(in)); break;
    case nir_intrinsic_load_sample_mask_in: in.define(intrinsic.def, sample_mask(in)); break;
    case nir_intrinsic_load_sample_pos:
    case nir_intrinsic_load_sample_pos_or_center:
      each([&](unsigned i) { return sample_position(in, i); });
      break;
    default: return false;
  }
  return true;
}

}  // namespace genslc::mesa
