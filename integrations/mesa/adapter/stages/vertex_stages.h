// The four stages before the rasteriser. For each, `agree` reads the driver's key into the
// contract, and `fill` writes the launch state in the driver's terms. A stage's neighbour may come
// from Mesa's compiler, so every URB entry is laid out as that would.

#pragma once

#include <bit>

#include "integrations/mesa/adapter/stages/program.h"

namespace genslc::mesa {

inline ir::Primitive domain_of(tess_primitive_mode mode) {
  switch (mode) {
    case TESS_PRIMITIVE_TRIANGLES: return ir::Primitive::triangles;
    case TESS_PRIMITIVE_QUADS: return ir::Primitive::quads;
    case TESS_PRIMITIVE_ISOLINES: return ir::Primitive::lines;
    default: throw ir::Error::unsupported("tessellation without a domain");
  }
}

inline void agree_on_patch(const intel_vue_map& patch, ir::Modes& modes) {
  constexpr int header_slots = 2;
  modes.patch_slots = patch.num_per_patch_slots - header_slots;
  modes.vertex_slots = patch.num_per_vertex_slots;
}

struct VertexOutputStage {
  static std::vector<KernelPlace> kernels(const auto&) { return {{8, 0}}; }

  // Clip distances are ordinary varyings in the IR.
  static void fill_outputs(auto& vertex, const Outcome& outcome) {
    const unsigned clipping = outcome.nir.info.clip_distance_array_size;
    vertex.clip_distance_mask = (1U << clipping) - 1;
    vertex.cull_distance_mask = ((1U << outcome.nir.info.cull_distance_array_size) - 1) << clipping;
    vertex.dispatch_mode =
        outcome.is_vec4 ? INTEL_DISPATCH_MODE_4X2_DUAL_OBJECT : INTEL_DISPATCH_MODE_SIMD8;
  }
};

template <class Family>
struct VertexStage : VertexOutputStage {
  static void agree(const auto&, const auto& params, auto& data, nir_shader& nir,
                    Contract& contract) {
    data.inputs_read = nir.info.inputs_read;
    data.double_inputs_read = nir.info.vs.double_inputs;
    data.uses_firstvertex = reads(nir, SYSTEM_VALUE_FIRST_VERTEX);
    data.uses_baseinstance = reads(nir, SYSTEM_VALUE_BASE_INSTANCE);
    data.uses_vertexid = reads(nir, SYSTEM_VALUE_VERTEX_ID_ZERO_BASE);
    data.uses_instanceid = reads(nir, SYSTEM_VALUE_INSTANCE_ID);
    data.uses_drawid = reads(nir, SYSTEM_VALUE_DRAW_ID);
    data.uses_is_indexed_draw = reads(nir, SYSTEM_VALUE_IS_INDEXED_DRAW);

    int8_t elements = 0;
    for (uint64_t left = data.inputs_read; left != 0; left &= left - 1)
      contract.inputs.slots.at(std::countr_zero(left)) = elements++;
    if (data.uses_firstvertex || data.uses_baseinstance || data.uses_vertexid ||
        data.uses_instanceid)
      contract.parameters_element = elements++;
    if (data.uses_drawid || data.uses_is_indexed_draw) contract.draw_id_element = elements++;
    contract.inputs.count = data.nr_attribute_slots = elements;
    contract.outputs = SlotMap(data.base.vue_map);
    Family::apply_vertex_key(*params.key, nir, contract);
  }

  static void fill(auto& data, const Outcome& outcome) {
    fill_outputs(data.base, outcome);
    data.base.urb_read_length = outcome.stage.vertex->read_length;
    data.base.urb_entry_size = outcome.stage.vertex->entry_size;
  }
};

template <class Family>
struct TessControlStage : VertexOutputStage {
  static void agree(const auto& compiler, const auto& params, auto& data, nir_shader& nir,
                    Contract& contract) {
    const auto& key = *params.key;
    contract.inputs = SlotMap(
        Family::vertex_map(*compiler.devinfo, nir.info.inputs_read, nir.info.separate_shader));
    data.base.vue_map = Family::patch_map(key.outputs_written, key.patch_outputs_written);
    contract.outputs = SlotMap(data.base.vue_map);
    ir::Modes& modes = contract.modes;
    agree_on_patch(data.base.vue_map, modes);
    modes.input_vertices = key.input_vertices;
    modes.output_vertices = nir.info.tess.tcs_vertices_out;
    modes.primitive = domain_of(key._tes_primitive_mode);
    // All that the control stage needs to know is whether the spacing is equal.
    modes.spacing =
        Family::raises_inner_levels(key) ? ir::Spacing::equal : ir::Spacing::fractional_even;
    data.base.dispatch_mode = compiler.devinfo->ver >= 12 ? INTEL_DISPATCH_MODE_TCS_MULTI_PATCH
                                                          : INTEL_DISPATCH_MODE_TCS_SINGLE_PATCH;
  }

  static void fill(auto& data, const Outcome& outcome) {
    const genslc_tess_control_state& state = *outcome.stage.tess_control;
    data.instances = state.instances;
    data.include_primitive_id = state.includes_primitive_id;
    data.base.urb_entry_size = state.entry_size;
    data.base.urb_read_length = 0;
    if constexpr (requires { data.patch_count_threshold; })
      data.patch_count_threshold = patch_threshold(outcome.contract.modes.input_vertices);
  }

  // How many patches a thread waits for, so that it holds about 32 vertices. 0 means all eight.
  static int patch_threshold(unsigned vertices) {
    constexpr std::array<unsigned, 5> most_vertices = {4, 6, 8, 10, 14};
    const auto steps = std::ranges::lower_bound(most_vertices, vertices) - most_vertices.begin();
    return steps == 0 ? 0 : static_cast<int>(6 - steps);
  }
};

template <class Family>
struct TessEvaluationStage : VertexOutputStage {
  static void agree(const auto& compiler, const auto& params, auto& data, nir_shader& nir,
                    Contract& contract) {
    contract.inputs = SlotMap(*params.input_vue_map);
    data.base.vue_map =
        Family::vertex_map(*compiler.devinfo, nir.info.outputs_written, nir.info.separate_shader);
    contract.outputs = SlotMap(data.base.vue_map);
    ir::Modes& modes = contract.modes;
    agree_on_patch(*params.input_vue_map, modes);
    modes.primitive = domain_of(nir.info.tess._primitive_mode);
    static_assert(TESS_SPACING_EQUAL == int(ir::Spacing::equal) &&
                  TESS_SPACING_FRACTIONAL_EVEN == int(ir::Spacing::fractional_even));
    modes.spacing = static_cast<ir::Spacing>(nir.info.tess.spacing);
    // NIR has OpenGL's origin, which mirrors the winding.
    modes.winding = nir.info.tess.ccw ? ir::Winding::clockwise : ir::Winding::counter_clockwise;
    modes.point_mode = nir.info.tess.point_mode;
  }

  static void fill(auto& data, const Outcome& outcome) {
    const genslc_tess_evaluation_state& state = *outcome.stage.tess_evaluation;
    fill_outputs(data.base, outcome);
    data.domain = static_cast<intel_tess_domain>(state.domain);
    data.partitioning = static_cast<intel_tess_partitioning>(state.partitioning);
    data.output_topology = static_cast<intel_tess_output_topology>(state.output_topology);
    data.include_primitive_id = reads(outcome.nir, SYSTEM_VALUE_PRIMITIVE_ID);
    data.base.urb_read_length = state.read_length;
    data.base.urb_entry_size = state.entry_size;
  }
};

template <class Family>
struct GeometryStage : VertexOutputStage {
  static void agree(const auto& compiler, const auto&, auto& data, nir_shader& nir,
                    Contract& contract) {
    contract.inputs = SlotMap(
        Family::vertex_map(*compiler.devinfo, nir.info.inputs_read, nir.info.separate_shader));
    contract.outputs = SlotMap(data.base.vue_map);
    ir::Modes& modes = contract.modes;
    modes.input_vertices = nir.info.gs.vertices_in;
    modes.output_vertices = nir.info.gs.vertices_out;
    modes.invocations = std::max<unsigned>(nir.info.gs.invocations, 1);
    const mesa_prim output = nir.info.gs.output_primitive;
    modes.primitive = output == MESA_PRIM_POINTS       ? ir::Primitive::points
                      : output == MESA_PRIM_LINE_STRIP ? ir::Primitive::lines
                                                       : ir::Primitive::triangles;
  }

  static void fill(auto& data, const Outcome& outcome) {
    const genslc_geometry_state& state = *outcome.stage.geometry;
    fill_outputs(data.base, outcome);
    data.base.dispatch_mode = static_cast<intel_shader_dispatch_mode>(state.dispatch_mode);
    data.base.include_vue_handles = state.includes_vertex_handles;
    data.base.urb_read_length = state.read_length;
    data.base.urb_entry_size = state.entry_size;
    data.vertices_in = state.input_vertices;
    data.invocations = state.invocations;
    data.include_primitive_id = state.includes_primitive_id;
    data.output_topology = state.output_topology;
    data.output_vertex_size_hwords = state.vertex_size;
    data.control_data_format = state.control_data_format;
    data.control_data_header_size_hwords = state.control_data_size;
    data.static_vertex_count = state.has_static_count ? state.static_count : -1;
  }
};

}  // namespace genslc::mesa
