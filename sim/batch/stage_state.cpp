// The commands that set up the 3D pipeline's shaders.
#include "sim/batch/context.h"
#include "sim/pipeline/assembly.h"

namespace genslc::sim::batch {
namespace {

bool is_vec4(const Context& context) {
  return context.target.has(isa::Feature::vec4_vertex_stages);
}

// Concatenates up to four buffers.
void load_push_constants(const Context& context, const Words& command, Shader& shader) {
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned registers = command[1 + i / 2] >> i % 2 * 16 & 0xFFFF;
    const bool is_offset = i == 0 && !context.registers.is_on(context.dialect.absolute_constants);
    const Words data =
        context.memory.read(command.address(3 + i * 2, 5) + (is_offset ? context.dynamic_base : 0),
                            registers * context.target.registers.bytes / 4);
    shader.push_constants.insert(shader.push_constants.end(), data.dwords.begin(),
                                 data.dwords.end());
    shader.state.push_registers += registers;
  }
}

// The commands for the five stages are numbered in pipeline order.
void finish_stage(const Context& context, const Words& state, const StageFields& fields,
                  Shader& shader) {
  const auto own = [&](Command first) -> const Words& {
    return context[Command(static_cast<unsigned>(first) +
                           static_cast<unsigned>(shader.state.stage))];
  };
  shader.state.scratch_bytes = scratch_bytes(state, fields.scratch);
  shader.state.alternate_float_mode = state.has(fields.alternate_floats);
  bind(context, shader,
       {own(Command::bindings_vs).in_place({1, 15, 5}),
        own(Command::samplers_vs).in_place({1, 31, 5}), state[fields.sampler_groups]});
}

// What the stages ahead of the rasteriser share.
void finish_urb_stage(const Context& context, const Words& state, const StageFields& fields,
                      Command constants, Shader& shader) {
  shader.state.outputs.clip_distance_mask = context[Command::clip][clip::distances];
  shader.state.outputs.writes_point_size = !context[Command::sf].has(sf::point_size_from_state);
  load_push_constants(context, context[constants], shader);
  load_kernel(context, shader, state.address(fields.kernel, 6), 8);
  finish_stage(context, state, fields, shader);
}

// A driver sets the size with one of two families of commands, and the other reads as zero.
uint16_t entry_size(const Context& context, Command urb) {
  const auto stage = static_cast<unsigned>(urb) - static_cast<unsigned>(Command::urb_vs);
  const Words& space = context[Command(static_cast<unsigned>(Command::urb_space_vs) + stage)];
  return (context[urb][urb_entry_size] | space[urb_space_entry_size]) + 1;
}

void decode_vertex_shader(const Context& context, Shader& shader) {
  const Words& state = context[Command::vs];
  if (!state.has(vs::enabled)) return;
  refuse(state.has(vs::simd8) == is_vec4(context) || state.has(vs::read_offset),
         "this target's vec4 vertex shaders, or read offsets");
  shader.state.vertex.read_length = state[vs::read_length];
  shader.state.vertex.entry_size = entry_size(context, Command::urb_vs);
  shader.state.outputs.cull_distance_mask = state[vs::cull_distances];
  shader.state.start_register[0] = state[vs::start_register];
  finish_urb_stage(context, state, usual_stage_fields, Command::constants_vs, shader);
}

void decode_control_shader(const Context& context, Draw& draw) {
  Shader& shader = draw.tess_control;
  const Words& state = context[Command::hs];
  if (!state.has(hs::enabled)) return;
  const bool has_eight = context.target.has(isa::Feature::eight_patch_dispatch);
  refuse(state[hs::dispatch_mode] != (has_eight ? hs::eight_patches : hs::single_patch) ||
             state.has(hs::read_length),
         "this dispatch of control threads on this target, or pushed inputs");
  shader.state.stage = gen::Stage::tess_control;
  shader.state.tess_control = {.instances = static_cast<uint8_t>(state[hs::last_instance] + 1),
                               .entry_size = entry_size(context, Command::urb_hs),
                               .most_input_vertices = static_cast<uint8_t>(draw.patch_vertices),
                               .includes_primitive_id = has_eight && state.has(hs::primitive_id)};
  shader.state.start_register[0] = state[hs::start_register] | state[hs::start_register_high] << 5;
  finish_urb_stage(context, state, hs::fields, Command::constants_hs, shader);
}

void decode_evaluation_shader(const Context& context, Shader& shader) {
  const Words& state = context[Command::ds];
  const Words& tessellator = context[Command::te];
  if (!state.has(ds::enabled) || !tessellator.has(te::enabled)) return;
  refuse(!is_vec4(context) && state[ds::dispatch_mode] != ds::simd8_single_patch,
         "evaluation threads other than SIMD8 for one patch");
  refuse(tessellator[te::domain] > 2 || tessellator[te::partitioning] > 2,
         "reserved tessellator modes");
  shader.state.stage = gen::Stage::tess_evaluation;
  shader.state.tess_evaluation = {
      .domain = gen::Domain(tessellator[te::domain]),
      .partitioning = gen::Partitioning(tessellator[te::partitioning]),
      .output = gen::TessellatorOutput(tessellator[te::output]),
      .computes_w = state.has(ds::computes_w),
      .read_offset = state.byte(ds::read_offset),
      .read_length = state.byte(ds::read_length),
      .entry_size = static_cast<uint8_t>(entry_size(context, Command::urb_ds))};
  shader.state.outputs.cull_distance_mask = state[ds::cull_distances];
  shader.state.start_register[0] = state[ds::start_register];
  finish_urb_stage(context, state, usual_stage_fields, Command::constants_ds, shader);
}

gen::GeometryOutput geometry_output_from(unsigned code) {
  switch (topology_from(code)) {
    case Topology::points: return gen::GeometryOutput::points;
    case Topology::line_strip: return gen::GeometryOutput::line_strips;
    case Topology::triangle_strip: return gen::GeometryOutput::triangle_strips;
    default: throw Trap("a geometry shader emits points, line strips or triangle strips");
  }
}

// Derives the number of input vertices, for the targets whose state omits it.
uint8_t geometry_input_vertices(const Draw& draw) {
  if (draw.topology != Topology::patches)
    return assemble_primitives(draw.topology, 12, false).at(0).with_neighbours().size();
  const gen::TessellatorOutput output = draw.tess_evaluation.state.tess_evaluation.output;
  return output == gen::TessellatorOutput::points  ? 1
         : output == gen::TessellatorOutput::lines ? 2
                                                   : 3;
}

void decode_geometry_shader(const Context& context, Draw& draw) {
  using enum gen::GeometryDispatch;
  Shader& shader = draw.geometry;
  const Words& state = context[Command::gs];
  if (!state.has(gs::enabled)) return;
  const gen::GeometryDispatch dispatch =
      std::array{single, dual_instance, dual_object, simd8}[state[gs::dispatch_mode]];
  refuse(dispatch != simd8 && !is_vec4(context), "this target's vec4 geometry shaders");
  shader.state.stage = gen::Stage::geometry;
  shader.state.geometry = {.input_vertices = is_vec4(context) ? geometry_input_vertices(draw)
                                                              : state.byte(gs::input_vertices),
                           .invocations = static_cast<uint8_t>(state[gs::last_invocation] + 1),
                           .includes_primitive_id = state.has(gs::primitive_id),
                           .includes_vertex_handles = state.has(gs::vertex_handles),
                           .read_offset = state.byte(gs::read_offset),
                           .read_length = state.byte(gs::read_length),
                           .output = geometry_output_from(state[gs::topology]),
                           .vertex_size = static_cast<uint8_t>(state[gs::last_vertex_slot] / 2 + 1),
                           .control_data = gen::ControlData(state[gs::control_data]),
                           .control_data_size = state.byte(gs::control_data_size),
                           .has_static_count = state.has(gs::has_static_count),
                           .static_count = static_cast<uint16_t>(state[gs::static_count]),
                           .entry_size = entry_size(context, Command::urb_gs),
                           .dispatch = dispatch};
  shader.state.outputs.cull_distance_mask = state[gs::cull_distances];
  shader.state.start_register[0] = state[gs::start_register] | state[gs::start_register_high] << 4;
  finish_urb_stage(context, state, usual_stage_fields, Command::constants_gs, shader);
}

void decode_attribute_sources(const Context& context, gen::FragmentState& fragment) {
  using Constant = gen::AttributeSource::Constant;
  const Words& state = context[Command::sbe];
  for (unsigned i = 0; state.has(sbe::swizzle) && i < fragment.sources.size(); ++i) {
    const Words detail{{context[Command::sbe_swizzle][1 + i / 2] >> i % 2 * 16}};
    fragment.sources[i] = {
        detail.byte(sbe::source), detail.has(sbe::by_facing),
        detail.has(sbe::overrides) ? Constant(detail[sbe::constant] + 1) : Constant::none,
        detail.byte(sbe::overrides)};
  }
  if (!state.has(sbe::primitive_id)) return;
  refuse(state[sbe::primitive_id_attribute] >= fragment.sources.size(),
         "a primitive id beyond attribute 15");
  fragment.sources[state[sbe::primitive_id_attribute]] = {.constant = Constant::primitive_id};
}

gen::FragmentState decode_fragment_state(const Context& context) {
  const Words& extra = context[Command::ps_extra];
  const Words& setup = context[Command::sbe];
  gen::FragmentState fragment{
      .barycentric_modes = context[Command::wm].byte(wm::barycentric_modes),
      .uses_depth = extra.has(ps_extra::depth),
      .uses_w = extra.has(ps_extra::w),
      .uses_sample_offsets = context[Command::ps].has(ps::sample_offsets),
      .uses_coverage = extra.has(ps_extra::coverage),
      .uses_pixel_interpolator =
          extra.has(ps_extra::pixel_interpolator) || !context.dialect.declares_pixel_interpolator,
      .attribute_count = setup.byte(sbe::attributes),
      .read_offset = setup.byte(sbe::read_offset),
      .read_length = setup.byte(sbe::read_length),
      .flat_mask = setup[sbe::flat],
      .point_coordinate_mask = setup[sbe::point_coordinates],
      .kills_pixels = extra.has(ps_extra::kills),
      .computed_depth = gen::ComputedDepth(extra[ps_extra::computed_depth]),
      .writes_stencil = extra.has(ps_extra::stencil),
      .writes_sample_mask = extra.has(ps_extra::sample_mask),
      .per_sample = extra.has(ps_extra::per_sample),
      .early_tests = context[Command::wm][wm::early_tests] == wm::before_shader,
      .vector_mask = context[Command::ps].has(ps::vector_mask),
      .post_depth_coverage = extra[ps_extra::coverage] == ps_extra::after_depth_test,
      .coarse = extra.has(ps_extra::per_coarse_pixel),
      .uses_depth_plane = extra.has(ps_extra::depth_plane)};
  decode_attribute_sources(context, fragment);
  return fragment;
}

void decode_fragment_shader(const Context& context, Shader& shader) {
  const Words& state = context[Command::ps];
  shader.state.stage = gen::Stage::fragment;
  if (!context[Command::ps_extra].has(ps_extra::valid)) return;
  shader.state.fragment = decode_fragment_state(context);
  shader.runs_despite_tests = context[Command::wm][wm::early_tests] == wm::always_shade;
  if (state.has(ps::push_constants))
    load_push_constants(context, context[Command::constants_ps], shader);
  const unsigned widths = state[ps::widths];
  for (unsigned width = 0; width < 3; ++width) {
    if (!(widths >> width & 1)) continue;
    // Pointer 0 is for SIMD8 or for the only width; otherwise 1 is for SIMD32 and 2 for SIMD16.
    const unsigned pointer = width == 0 || std::has_single_bit(widths) ? 0 : 3 - width;
    shader.state.start_register[width] = state[ps::start_registers[pointer]];
    load_kernel(context, shader, state.address(ps::kernels[pointer], 6), 8 << width);
  }
  finish_stage(context, state, usual_stage_fields, shader);
}

}  // namespace

void decode_shaders(const Context& context, Draw& draw) {
  decode_vertex_shader(context, draw.vertex);
  decode_control_shader(context, draw);
  decode_evaluation_shader(context, draw.tess_evaluation);
  decode_geometry_shader(context, draw);
  if (draw.stream_output.rendered_stream) decode_fragment_shader(context, draw.fragment);
}

}  // namespace genslc::sim::batch
