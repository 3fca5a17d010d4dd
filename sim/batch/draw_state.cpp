// The 3D pipeline's commands, gathered into one Draw.
#include "sim/batch/context.h"

namespace genslc::sim::batch {
namespace {

Topology topology_from(unsigned code) {
  using enum Topology;
  constexpr std::pair<unsigned, Topology> topologies[] = {
      {1, points},         {2, lines},        {3, line_strip}, {4, triangles},
      {5, triangle_strip}, {6, triangle_fan}, {7, quads},      {8, quad_strip},
      {14, polygon},       {15, rectangles},  {16, line_loop}};
  for (const auto& [number, topology] : topologies)
    if (number == code) return topology;
  throw Trap(fmt::format("the simulator does not support primitive topology {}", code));
}

void refuse_missing_features(const Context& context, const Words& primitive) {
  refuse(primitive.has(launch::predicated) || primitive.has(launch::indirect),
         "predicated or indirect draws");
  refuse(context[Command::gs].has(bit(7, 0)), "geometry shaders");
  refuse(context[Command::te].has(bit(1, 0)), "tessellation");
  refuse(context[Command::stream_out].has(bit(1, 31)), "transform feedback");
  refuse(context[Command::multisample].has({1, 3, 1}), "multisampling");
  refuse(context[Command::vf].has(vf::restart), "primitive restart");
  refuse(context[Command::wm].has(wm::stipple), "stippling");
  refuse(context[Command::raster].has(raster::fill_modes), "polygon modes");
  refuse(context[Command::raster].has(raster::depth_offset), "depth offsets");
  refuse(context[Command::depth_stencil].has(depth_state::stencil), "stencil");
  refuse(context[Command::ps].has(ps::resolve_or_fast_clear),
         "fast clears (set INTEL_DEBUG=noccs,nofc,nohiz)");
}

VertexElement decode_element(const Context& context, const Words& state, unsigned index) {
  const Words& buffer = context.vertex_buffers[state[vf::buffer]];
  VertexElement element{.stride = buffer[vf::stride],
                        .format = Format(state[vf::format]),
                        .instance_step = context.instance_steps.at(index)};
  bool fetches = false;
  for (unsigned i = 0; i < 4; ++i) {
    refuse(state[vf::components[i]] > 4, "primitive ids as vertex elements");
    element.components[i] = VertexElement::Component(state[vf::components[i]]);
    fetches |= element.components[i] == VertexElement::Component::fetched;
  }
  if (fetches && !buffer.has(vf::null_buffer) && buffer[3] > state[vf::offset])
    element.data = context.memory.at(buffer.address(1), buffer[3]).subspan(state[vf::offset]);
  return element;
}

void decode_vertex_fetch(const Context& context, const Words& primitive, Draw& draw) {
  draw.topology = topology_from(context[Command::vf_topology][1] & 63);
  draw.vertex_count = primitive[2];
  draw.first_vertex = primitive[3];
  draw.instance_count = primitive[4];
  draw.first_instance = primitive[5];
  draw.base_vertex = primitive[6];
  if (primitive.has(launch::indexed)) {
    const Words& indices = context[Command::index_buffer];
    draw.index_bytes = 1 << std::min(indices[vf::index_size], 2u);
    draw.indices = context.memory.at(indices.address(2), indices[4]);
  }
  const Words& elements = context[Command::vertex_elements];
  for (unsigned i = 1; i + 1 < elements.dwords.size(); i += 2)
    draw.elements.push_back(decode_element(context, {{elements[i], elements[i + 1]}}, i / 2));

  const auto generated = [](uint16_t half) {
    const Words fields{{half}};
    return gen::GeneratedInput{fields.has(bit(0, 15)), fields.byte({0, 5, 0}),
                               fields.byte({0, 14, 13})};
  };
  draw.vertex.state.vertex.vertex_id = generated(context[Command::vf_generated][1]);
  draw.vertex.state.vertex.instance_id = generated(context[Command::vf_generated][1] >> 16);
}

// Up to four buffers, one after another.
void load_push_constants(const Context& context, const Words& command, Shader& shader) {
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned registers = command[1 + i / 2] >> i % 2 * 16 & 0xFFFF;
    const Words data = context.memory.read(command.address(3 + i * 2, 5), registers * 8);
    shader.push_constants.insert(shader.push_constants.end(), data.dwords.begin(),
                                 data.dwords.end());
    shader.state.push_registers += registers;
  }
}

void finish_stage(const Context& context, const Words& state, Command bindings, Command samplers,
                  Shader& shader) {
  shader.state.scratch_bytes = scratch_bytes(state, stage::scratch);
  shader.state.alternate_float_mode = state.has(stage::alternate_floats);
  bind(context, shader,
       {context[bindings].in_place({1, 15, 5}), state[stage::surfaces],
        context[samplers].in_place({1, 31, 5}), state[stage::sampler_groups]});
}

void decode_vertex_shader(const Context& context, Shader& shader) {
  const Words& state = context[Command::vs];
  if (!state.has(vs::enabled)) return;
  refuse(!state.has(vs::simd8) || state.has(vs::read_offset),
         "vec4 vertex shaders or read offsets");
  gen::VertexState& vertex = shader.state.vertex;
  vertex.read_length = state[vs::read_length];
  vertex.entry_size = context[Command::urb_vs][vs::entry_size] + 1;
  shader.state.outputs.clip_distance_mask = context[Command::clip][clip::distances];
  shader.state.outputs.cull_distance_mask = state[vs::cull_distances];
  shader.state.outputs.writes_point_size = !context[Command::sf].has(sf::point_size_from_state);
  shader.state.start_register[0] = state[vs::start_register];
  load_push_constants(context, context[Command::constants_vs], shader);
  load_kernel(context, shader, state.address(stage::kernel, 6), 8);
  finish_stage(context, state, Command::bindings_vs, Command::samplers_vs, shader);
}

void decode_attribute_sources(const Context& context, gen::FragmentState& fragment) {
  using Constant = gen::AttributeSource::Constant;
  const Words& state = context[Command::sbe];
  for (unsigned i = 0; state.has(sbe::swizzle) && i < fragment.sources.size(); ++i) {
    const Words detail{{context[Command::sbe_swizzle][1 + i / 2] >> i % 2 * 16}};
    refuse(detail.has(sbe::overrides) && detail[sbe::overrides] != 0xF,
           "overriding part of an attribute");
    fragment.sources[i] = {
        detail.byte(sbe::source), detail.has(sbe::by_facing),
        detail.has(sbe::overrides) ? Constant(detail[sbe::constant] + 1) : Constant::none};
  }
  if (!state.has(sbe::primitive_id)) return;
  refuse(state[sbe::primitive_id_attribute] >= fragment.sources.size(),
         "a primitive id beyond attribute 15");
  fragment.sources[state[sbe::primitive_id_attribute]].constant = Constant::primitive_id;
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
      .uses_pixel_interpolator = extra.has(ps_extra::pixel_interpolator),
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
      .vector_mask = context[Command::ps].has(ps::vector_mask)};
  decode_attribute_sources(context, fragment);
  return fragment;
}

void decode_fragment_shader(const Context& context, Shader& shader) {
  const Words& state = context[Command::ps];
  shader.state.stage = gen::Stage::fragment;
  if (!context[Command::ps_extra].has(ps_extra::valid)) return;
  shader.state.fragment = decode_fragment_state(context);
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
  finish_stage(context, state, Command::bindings_ps, Command::samplers_ps, shader);
}

// Two dwords of 16-bit coordinates, both corners inclusive.
Rectangle rectangle_from(uint32_t least, uint32_t most) {
  return {int(least & 0xFFFF), int(least >> 16), int(most & 0xFFFF) + 1, int(most >> 16) + 1};
}

Rectangle decode_bounds(const Context& context) {
  const Words& drawing = context[Command::drawing_rectangle];
  const Rectangle bounds = rectangle_from(drawing[1], drawing[2]);
  if (!context[Command::raster].has(raster::scissor)) return bounds;
  const Words corners =
      context.dynamic_state(context[Command::scissor_pointer].in_place({1, 31, 5}), 2);
  const Rectangle scissor = rectangle_from(corners[0], corners[1]);
  return {std::max(bounds.left, scissor.left), std::max(bounds.top, scissor.top),
          std::min(bounds.right, scissor.right), std::min(bounds.bottom, scissor.bottom)};
}

Viewport decode_viewport(const Context& context, bool transforms) {
  const Words range =
      context.dynamic_state(context[Command::depth_range_pointer].in_place({1, 31, 5}), 2);
  Viewport viewport{.min_depth = range.real(0), .max_depth = range.real(1)};
  if (!transforms) return viewport;
  const Words matrix =
      context.dynamic_state(context[Command::viewport_pointer].in_place({1, 31, 6}), 6);
  for (unsigned axis = 0; axis < 3; ++axis) {
    viewport.scale[axis] = matrix.real(axis);
    viewport.offset[axis] = matrix.real(3 + axis);
  }
  return viewport;
}

RasterState decode_raster(const Context& context) {
  const Words& state = context[Command::raster];
  const Words& clipper = context[Command::clip];
  const Words& setup = context[Command::sf];
  const unsigned cull = state[raster::cull];
  return {.viewport = decode_viewport(context, setup.has(sf::viewport_transform)),
          .bounds = decode_bounds(context),
          .window_space = !setup.has(sf::viewport_transform),
          .discard = clipper[clip::mode] == clip::reject_all,
          .clip_near = state.has(raster::clip_near),
          .clip_far = state.has(raster::clip_far),
          .depth_from_zero = clipper.has(clip::depth_from_zero),
          .layered = !clipper.has(clip::force_layer_zero),
          .front = state.has(raster::counter_clockwise) ? Winding::counter_clockwise
                                                        : Winding::clockwise,
          .cull_front = cull == raster::both || cull == raster::front,
          .cull_back = cull == raster::both || cull == raster::back,
          .first_vertex_provokes = !clipper.has(clip::provoking_vertex),
          .point_size = setup.fixed_point(sf::point_size, 3),
          .line_width = setup.fixed_point(sf::line_width, 7),
          .point_origin_at_top = !context[Command::sbe].has(sbe::point_origin_at_bottom)};
}

BlendState decode_target_blend(const Words& entry, bool independent_alpha) {
  const auto equation = [&](const Field(&fields)[3]) {
    return BlendState::Equation{BlendFactor(entry[fields[0]]), BlendFactor(entry[fields[1]]),
                                BlendOp(entry[fields[2]])};
  };
  const unsigned bgra = ~entry[blend::disabled_channels];
  return {.enabled = entry.has(blend::enabled),
          .color = equation(blend::color),
          .alpha = equation(independent_alpha ? blend::alpha : blend::color),
          .write_mask = static_cast<uint8_t>((bgra & 0b1010) | (bgra >> 2 & 1) | (bgra & 1) << 2)};
}

void decode_blending(const Context& context, Draw& draw) {
  const uint32_t table = context[Command::blend_pointer].in_place({1, 31, 6});
  const Words common = context.dynamic_state(table, 1);
  refuse(common.has(blend::alpha_test), "the fixed alpha test");
  // Render targets come first in the binding table, so there are no more than it has entries.
  const size_t targets = std::min(draw.blend.size(), draw.fragment.surfaces.size());
  for (size_t i = 0; i < targets; ++i) {
    const Words entry = context.dynamic_state(table + 4 + i * 8, 2);
    refuse(i == 0 && entry.has(blend::logic_op), "logic operations");
    draw.blend[i] = decode_target_blend(entry, common.has(blend::independent_alpha));
  }
  if (!draw.blend[0].enabled) return;
  const Words constants =
      context.dynamic_state(context[Command::color_calc_pointer].in_place({1, 31, 6}), 6);
  for (unsigned i = 0; i < 4; ++i) draw.blend_constant[i] = constants.real(2 + i);
}

}  // namespace

Draw decode_draw(const Context& context, const Words& primitive) {
  refuse_missing_features(context, primitive);
  Draw draw;
  decode_vertex_fetch(context, primitive, draw);
  decode_vertex_shader(context, draw.vertex);
  decode_fragment_shader(context, draw.fragment);
  draw.raster = decode_raster(context);
  const Words& tests = context[Command::depth_stencil];
  draw.depth = {.test = tests.has(depth_state::test),
                .write = tests.has(depth_state::write) &&
                         context[Command::depth_buffer].has(depth_state::writable),
                .compare = compare_from(tests[depth_state::compare])};
  if (draw.depth.test || draw.depth.write) draw.depth.surface = decode_depth_buffer(context);
  if (!draw.fragment.kernels.empty()) decode_blending(context, draw);
  return draw;
}

}  // namespace genslc::sim::batch
