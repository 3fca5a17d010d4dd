// The commands that set up the fixed stages around the fragment shader.
#include "sim/batch/older_state.h"

namespace genslc::sim::batch {
namespace {

// Two dwords of 16-bit coordinates, both corners inclusive.
Rectangle rectangle_from(uint32_t least, uint32_t most) {
  return {int(least & 0xFFFF), int(least >> 16), int(most & 0xFFFF) + 1, int(most >> 16) + 1};
}

Viewport decode_viewport(const Context& context, unsigned index) {
  const auto entry = [&](Command pointer, unsigned low_bit, unsigned dwords) {
    return context.dynamic_state(context[pointer].in_place({1, 31, low_bit}) + index * dwords * 4,
                                 dwords);
  };
  const Words range = entry(Command::depth_range_pointer, 5, 2);
  Viewport viewport{.min_depth = range.real(0), .max_depth = range.real(1)};
  if (context[Command::raster].has(raster::scissor)) {
    const Words corners = entry(Command::scissor_pointer, 5, 2);
    viewport.scissor = rectangle_from(corners[0], corners[1]);
  }
  if (!context[Command::sf].has(sf::viewport_transform)) return viewport;
  const Words matrix = entry(Command::viewport_pointer, 6, 16);
  for (unsigned axis = 0; axis < 3; ++axis) {
    viewport.scale[axis] = matrix.real(axis);
    viewport.offset[axis] = matrix.real(3 + axis);
  }
  return viewport;
}

// Ice Lake has the state in the command, and Tiger Lake has only a pointer there.
std::array<uint8_t, 2> decode_pixel_size(const Context& context) {
  if (!context[Command::ps_extra].has(ps_extra::per_coarse_pixel)) return {1, 1};
  const Words& command = context[Command::coarse_shading];
  const bool is_pointer = command[{0, 7, 0}] == 0;
  const Words state =
      is_pointer ? context.dynamic_state(command.in_place({1, 31, 5}), 1) : Words{{command[1]}};
  if (!state.has(coarse_shading::mode)) return {1, 1};
  refuse(state[coarse_shading::mode] != coarse_shading::constant, "a radial shading rate");
  return {state.byte(coarse_shading::width), state.byte(coarse_shading::height)};
}

RasterState decode_raster(const Context& context) {
  const Words& state = context[Command::raster];
  const Words& clipper = context[Command::clip];
  const Words& setup = context[Command::sf];
  const unsigned cull = state[raster::cull], biased = state[raster::biased_fills];
  refuse(std::max(state[raster::front_fill], state[raster::back_fill]) > 2, "reserved fill modes");
  const Words& drawing = context[Command::drawing_rectangle];
  std::vector<Viewport> viewports;
  for (unsigned i = 0; i <= clipper[clip::last_viewport]; ++i)
    viewports.push_back(decode_viewport(context, i));
  return {.viewports = std::move(viewports),
          .bounds = rectangle_from(drawing[1], drawing[2]),
          .window_space = !setup.has(sf::viewport_transform),
          .discard = clipper[clip::mode] == clip::reject_all,
          .clip_near = state.has(raster::clip_near),
          .clip_far = state.has(context.dialect.clip_far),
          .depth_from_zero = clipper.has(clip::depth_from_zero),
          .layered = !clipper.has(clip::force_layer_zero),
          .samples = context.samples(),
          .multisample = state.has(raster::multisample),
          .sample_mask = static_cast<uint16_t>(context[Command::sample_mask][1]),
          .pixel_size = decode_pixel_size(context),
          .front = state.has(raster::counter_clockwise) ? Winding::counter_clockwise
                                                        : Winding::clockwise,
          .cull_front = cull == raster::both || cull == raster::front,
          .cull_back = cull == raster::both || cull == raster::back,
          .first_vertex_provokes = !clipper.has(clip::provoking_vertex),
          .point_size = setup.fixed_point(sf::point_size, 3),
          .line_width = setup.fixed_point(context.dialect.line_width, 7),
          .depth_bias = {state.real(2), state.real(3), state.real(4),
                         static_cast<uint8_t>(biased >> 2 | (biased & 2) | (biased & 1) << 2)},
          .point_origin_at_top = !context[Command::sbe].has(sbe::point_origin_at_bottom),
          .front_fill = Fill(state[raster::front_fill]),
          .back_fill = Fill(state[raster::back_fill])};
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
          .write_mask = static_cast<uint8_t>((bgra & 0b1010) | (bgra >> 2 & 1) | (bgra & 1) << 2),
          .logic_op = entry.has(blend::has_logic_op) ? std::optional(entry.byte(blend::logic_op))
                                                     : std::nullopt};
}

Words color_calc_state(const Context& context) {
  return context.dynamic_state(context[Command::color_calc_pointer].in_place({1, 31, 6}), 6);
}

void decode_blending(const Context& context, Draw& draw) {
  const uint32_t table = context[Command::blend_pointer].in_place({1, 31, 6});
  const bool is_restated = context.dialect.is_restated;
  const Words common = is_restated ? older::restate_common_blend(context.dynamic_state(table, 2))
                                   : context.dynamic_state(table, 1);
  if (common.has(blend::alpha_test)) {
    const Words state = color_calc_state(context);
    const bool is_float = state.has(blend::alpha_reference_is_float);
    draw.alpha_test = {compare_from(common[blend::alpha_compare]),
                       is_float ? state.real(1) : (state[1] & 0xFF) / 255.0f, is_float};
  }
  draw.alpha_to_one = common.has(blend::alpha_to_one);
  draw.raster.alpha_to_coverage = common.has(blend::alpha_to_coverage);
  // Render targets come first in the binding table, and the shader's list holds only them.
  const size_t targets = std::min(draw.blend.size(), draw.fragment.surfaces.size());
  for (size_t i = 0; i < targets; ++i) {
    if (context.memory.from(context.dynamic_base + table + i * 8).size() < (is_restated ? 8 : 12))
      break;
    const Words entry = is_restated ? older::restate_blend(context.dynamic_state(table + i * 8, 2))
                                    : context.dynamic_state(table + 4 + i * 8, 2);

    draw.blend[i] = decode_target_blend(entry, common.has(blend::independent_alpha));
  }
  if (std::ranges::none_of(draw.blend, &BlendState::enabled)) return;
  const Words constants = color_calc_state(context);
  for (unsigned i = 0; i < 4; ++i) draw.blend_constant[i] = constants.real(2 + i);
}

StencilFace decode_stencil_face(const Words& state, const stencil_state::Face& fields) {
  return {
      .compare = compare_from(state[fields.compare]),
      .stencil_fails = StencilOp(state[fields.stencil_fails]),
      .depth_fails = StencilOp(state[fields.depth_fails]),
      .passes = StencilOp(state[fields.passes]),
      .reference = state.byte(fields.reference),
      .test_mask = state.byte(fields.test_mask),
      .write_mask = state.has(stencil_state::write) ? state.byte(fields.write_mask) : uint8_t{0}};
}

DepthState decode_tests(const Context& context) {
  using namespace stencil_state;
  Words state = context[Command::depth_stencil];
  if (state.has(test) && context.dialect.stencil_reference_with_blend_constant)
    state.dwords.push_back(color_calc_state(context)[0] >> 16);
  DepthState tests{.test = state.has(depth_state::test),
                   .write = state.has(depth_state::write) &&
                            context[Command::depth_buffer].has(depth_state::writable),
                   .compare = compare_from(state[depth_state::compare]),
                   .front = decode_stencil_face(state, front),
                   .back = decode_stencil_face(state, state.has(two_sided) ? back : front)};
  if (const Words& bounds = context[Command::depth_bounds]; bounds.has(bit(1, 0)))
    tests.bounds = {{bounds.real(2), bounds.real(3)}};
  if (tests.test || tests.write || tests.bounds) tests.surface = decode_depth_buffer(context);
  if (state.has(test)) tests.stencil = decode_stencil_buffer(context);
  return tests;
}

}  // namespace

void decode_fixed_stages(const Context& context, Draw& draw) {
  const bool captures_from_first_vertex = draw.raster.first_vertex_provokes;
  draw.raster = decode_raster(context);
  refuse(captures_from_first_vertex != draw.raster.first_vertex_provokes,
         "capturing strips in another order than the provoking vertex's");
  draw.depth = decode_tests(context);
  if (!draw.fragment.kernels.empty()) decode_blending(context, draw);
}

}  // namespace genslc::sim::batch
