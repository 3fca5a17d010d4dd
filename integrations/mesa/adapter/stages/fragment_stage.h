// The fragment stage: see vertex_stages.h for `agree` and `fill`.
//
// The driver routes up to 16 inputs to whichever attributes the compiler names. More must be in the
// order of the previous stage's slots.

#pragma once

#include <bit>

#include "integrations/mesa/adapter/stages/program.h"

namespace genslc::mesa {

inline constexpr int most_routed_inputs = 16;
// These share the first slot of a vertex.
inline constexpr uint64_t header_varyings =
    VARYING_BIT_PSIZ | VARYING_BIT_LAYER | VARYING_BIT_VIEWPORT;

inline uint64_t fragment_inputs(const nir_shader& nir) {
  return nir.info.inputs_read & ~(VARYING_BIT_POS | VARYING_BIT_FACE);
}

inline ir::DepthLayout depth_layout_of(const nir_shader& nir) {
  switch (nir.info.fs.depth_layout) {
    case FRAG_DEPTH_LAYOUT_GREATER: return ir::DepthLayout::greater;
    case FRAG_DEPTH_LAYOUT_LESS: return ir::DepthLayout::less;
    case FRAG_DEPTH_LAYOUT_UNCHANGED: return ir::DepthLayout::unchanged;
    default: return ir::DepthLayout::any;
  }
}

template <class Family>
struct FragmentStage {
  static intel_sometimes how_often(auto given) { return static_cast<intel_sometimes>(given); }

  static SlotMap input_slots(const intel_device_info& chip, const auto& key,
                             const nir_shader& nir) {
    uint64_t inputs = fragment_inputs(nir);
    if ((inputs & header_varyings) != 0) inputs = (inputs & ~header_varyings) | VARYING_BIT_PSIZ;
    if (std::popcount(inputs) > most_routed_inputs) {
      if ((inputs & ~key.input_slots_valid & (VARYING_BIT_PNTC | VARYING_BIT_PRIMITIVE_ID)) != 0)
        throw ir::Error::unsupported("gl_PointCoord or gl_PrimitiveID beside 16 other inputs");
      return SlotMap(Family::vertex_map(chip, key.input_slots_valid, nir.info.separate_shader));
    }
    SlotMap map;
    for (; inputs != 0; inputs &= inputs - 1)
      map.slots.at(std::countr_zero(inputs)) = static_cast<int8_t>(map.count++);
    return map;
  }

  static void agree(const auto& compiler, const auto& params, auto& data, nir_shader& nir,
                    Contract& contract) {
    const auto& key = *params.key;
    if (params.use_rep_send) throw ir::Error::unsupported("a replicated clear, which has no NIR");
    Family::apply_fragment_key(key, contract.fragment);
    contract.inputs = input_slots(*compiler.devinfo, key, nir);

    FragmentContract& fragment = contract.fragment;
    data.sample_shading = nir.info.fs.uses_sample_shading || nir.info.outputs_read != 0;
    fragment.reads_targets = key.coherent_fb_fetch;
    data.alpha_to_coverage = key.alpha_to_coverage;
    fragment.multisampled = how_often(key.multisample_fbo);
    fragment.per_sample =
        std::min(data.sample_shading ? INTEL_ALWAYS : how_often(key.persample_interp),
                 fragment.multisampled);
    data.persample_dispatch = static_cast<decltype(data.persample_dispatch)>(fragment.per_sample);
    fragment.interpolates_at_samples = how_often(key.persample_interp) == INTEL_ALWAYS;
    fragment.flags_offset = 4 * data.msaa_flags_param;
    fragment.flat_shade = key.flat_shade;
    fragment.clamps_colors = key.clamp_fragment_color;
    fragment.blends_second_color = key.force_dual_color_blend;
    fragment.ignores_sample_mask = key.ignore_sample_mask_out;
    fragment.has_coverage_from_alpha = how_often(key.alpha_to_coverage) != INTEL_NEVER;
    // From Ice Lake on, the driver binds a target only where it needs one.
    fragment.uses_first_alpha = fragment.has_coverage_from_alpha || compiler.devinfo->ver < 11;

    contract.modes.per_sample = fragment.per_sample == INTEL_ALWAYS;
    contract.modes.early_fragment_tests = nir.info.fs.early_fragment_tests;
    contract.modes.depth_layout = depth_layout_of(nir);
    contract.layout.color_targets = key.nr_color_regions;

    // The hardware ignores alpha if there is a sample mask, so the shader then applies it.
    const bool writes_mask =
        !key.ignore_sample_mask_out &&
        (nir.info.outputs_written & BITFIELD64_BIT(FRAG_RESULT_SAMPLE_MASK)) != 0;
    if (writes_mask && fragment.has_coverage_from_alpha) Family::mask_by_alpha(nir, key, data);
    contract.layout.shares_first_alpha =
        key.nr_color_regions > 1 &&
        (key.alpha_test_replicate_alpha || (fragment.has_coverage_from_alpha && !writes_mask));
  }

  // The attribute that the kernel reads each slot from, or -1.
  static int attribute_of(const genslc_fragment_state& state, int slot) {
    slot -= 2 * state.read_offset;
    if (state.attribute_count > most_routed_inputs)
      return slot >= 0 && slot < state.attribute_count ? slot : -1;
    for (int attribute = 0; attribute < state.attribute_count; ++attribute) {
      const genslc_attribute_source& source = state.sources[attribute];
      if (!source.is_constant && source.slot == slot) return attribute;
    }
    return -1;
  }

  static void route_inputs(auto& data, const Outcome& outcome) {
    const genslc_fragment_state& state = *outcome.stage.fragment;
    std::ranges::fill(data.urb_setup, -1);
    data.inputs = 0;
    for (uint64_t left = fragment_inputs(outcome.nir); left != 0; left &= left - 1) {
      const int varying = std::countr_zero(left);
      const bool is_in_header = (header_varyings >> varying & 1) != 0;
      const int slot = outcome.contract.inputs.slots.at(is_in_header ? VARYING_SLOT_PSIZ : varying);
      if (slot >= 0) data.urb_setup[varying] = attribute_of(state, slot);
      if (data.urb_setup[varying] >= 0) data.inputs |= uint64_t{1} << varying;
    }
    // An erratum may need an attribute that nothing reads. Every vertex has a layer.
    if (state.attribute_count != 0 && data.inputs == 0) data.urb_setup[VARYING_SLOT_LAYER] = 0;
    data.urb_setup_attribs_count = 0;
    for (uint8_t varying = 0; varying < VARYING_SLOT_MAX; ++varying) {
      if (data.urb_setup[varying] >= 0)
        data.urb_setup_attribs[data.urb_setup_attribs_count++] = varying;
    }
    data.num_varying_inputs = state.attribute_count;
    data.flat_inputs = state.flat_mask;
  }

  static void fill_widths(auto& data, const Outcome& outcome) {
    for (size_t i = 0; i < outcome.stage.kernel_count; ++i) {
      const genslc_kernel& kernel = outcome.stage.kernels[i];
      const uint32_t offset = outcome.program.offsets.at(i);
      if (kernel.simd == 8) data.dispatch_8 = true;
      if (kernel.simd == 16)
        std::tie(data.dispatch_16, data.prog_offset_16, data.dispatch_grf_start_reg_16) =
            std::tuple(true, offset, kernel.start_register);
      if (kernel.simd == 32)
        std::tie(data.dispatch_32, data.prog_offset_32, data.dispatch_grf_start_reg_32) =
            std::tuple(true, offset, kernel.start_register);
    }
  }

  static void fill(auto& data, const Outcome& outcome) {
    const genslc_fragment_state& state = *outcome.stage.fragment;
    route_inputs(data, outcome);
    fill_widths(data, outcome);
    data.barycentric_interp_modes = state.barycentric_modes;
    data.uses_nonperspective_interp_modes =
        (state.barycentric_modes & INTEL_BARYCENTRIC_NONPERSPECTIVE_BITS) != 0;
    data.pulls_bary = state.uses_pixel_interpolator;
    data.uses_src_depth = state.uses_depth;
    data.uses_src_w = state.uses_w;
    data.uses_pos_offset = state.uses_sample_offsets;
    data.uses_sample_mask = state.uses_coverage;
    data.uses_vmask = state.vector_mask;
    data.uses_kill = state.kills_pixels;
    data.uses_omask = state.writes_sample_mask;
    data.computed_depth_mode = state.computed_depth;
    data.computed_stencil = state.writes_stencil;
    data.early_fragment_tests = state.early_tests;
    data.has_side_effects = outcome.stage.writes_memory;
    data.dual_src_blend = outcome.imported.has_second_color;
    data.post_depth_coverage = outcome.nir.info.fs.post_depth_coverage;
    data.inner_coverage = outcome.nir.info.fs.inner_coverage;
    if constexpr (requires { data.max_polygons; }) data.max_polygons = 1;
    if constexpr (requires { data.coarse_pixel_dispatch; }) {
      data.coarse_pixel_dispatch = static_cast<decltype(data.coarse_pixel_dispatch)>(
          state.coarse ? INTEL_ALWAYS : INTEL_NEVER);
      data.uses_depth_w_coefficients = state.uses_depth_plane;
    }
  }

  static std::vector<KernelPlace> kernels(const auto& data) {
    std::vector<KernelPlace> places;
    if (data.dispatch_8) places.push_back({8, 0});
    if (data.dispatch_16) places.push_back({16, data.prog_offset_16});
    if (data.dispatch_32) places.push_back({32, data.prog_offset_32});
    return places;
  }
};

}  // namespace genslc::mesa
