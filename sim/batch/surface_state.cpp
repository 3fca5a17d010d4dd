// Surface and sampler state structures, and the layout of mip levels in memory.
#include "sim/batch/context.h"

namespace genslc::sim::batch {
namespace {

constexpr unsigned null_surface = 7;
constexpr unsigned one_dimensional_alignment = 64;

// The part of a whole image that a surface shows.
struct View {
  Surface::Point alignment, offset;
  unsigned first_level, first_layer;
};

uint32_t align(uint32_t value, uint32_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

// Level 1 lies below level 0, and the rest go down a column to its right. The levels of a linear 1D
// surface lie side by side.
void place_levels(const Dialect& dialect, Surface& surface, const View& view) {
  if (view.first_level + surface.levels > max_levels)
    throw Trap("a surface has more than 15 levels");
  if (surface.type == SurfaceType::d3 && !dialect.has_uniform_layouts) {
    refuse(view.first_level + surface.levels > 1, "this target's mipmapped 3D surfaces");
    surface.z_step.y = align(surface.extent.height, view.alignment.y);
  }
  const bool in_a_row = dialect.has_uniform_layouts && surface.type == SurfaceType::d1 &&
                        surface.tiling == Tiling::linear;
  if (in_a_row) std::swap(surface.z_step.x, surface.z_step.y);
  const unsigned first_slice = view.first_layer * (surface.interleaved ? 1 : surface.samples);
  Surface::Point next = {view.offset.x + first_slice * surface.z_step.x,
                         view.offset.y + first_slice * surface.z_step.y};
  for (unsigned level = 0; level < view.first_level + surface.levels; ++level) {
    if (level >= view.first_level) surface.level_origins[level - view.first_level] = next;
    const Extent extent = surface.extent_at(level);
    if (in_a_row || level == 1) {
      next.x += align(extent.width, in_a_row ? one_dimensional_alignment : view.alignment.x);
    } else {
      next.y += align(extent.height, view.alignment.y);
    }
  }
  surface.extent = surface.extent_at(view.first_level);
}

// A buffer's length is spread over the three size fields.
void size_buffer(Surface& surface, const Words& state) {
  using namespace surface_state;
  const uint32_t last = (state[width] & 0x7F) | state[height] << 7 | state[depth] << 21;
  surface.extent = {last + 1};
  const size_t bytes = size_t{last} * surface.row_pitch + info_of(surface.format).bytes;
  surface.memory = surface.memory.first(std::min(bytes, surface.memory.size()));
}

// The stencil buffer takes its size and its view from the depth buffer's command.
Surface as_depth_view(const Context& context, Surface surface, Surface::Point alignment) {
  const auto [format, level, width, height, first_layer, layers] = context.dialect.depth;
  const Words& state = context[Command::depth_buffer];
  surface.type = SurfaceType::d2;
  surface.extent = {state[width] + 1, state[height] + 1, state[layers] + 1};
  surface.samples = context.samples();
  surface.interleaved = true;
  place_levels(
      context.dialect, surface,
      {.alignment = alignment, .first_level = state[level], .first_layer = state[first_layer]});
  return surface;
}

}  // namespace

Surface decode_surface(const Context& context, const Words& state, bool is_render_target) {
  using namespace surface_state;
  using enum SurfaceType;
  if (state[type] == null_surface) return {};
  refuse(state[type] > 4, "structured buffers");
  refuse(state.has(auxiliary) && !state.has(samples),
         "compressed surfaces (set INTEL_DEBUG=noccs,nofc,nohiz)");

  Surface surface{
      .type = std::array{d1, d2, d3, cube, buffer}[state[type]],
      .format = Format(state[format]),
      .is_array = state.has(is_array),
      .extent = {state[width] + 1, state[height] + 1, state[depth] + 1},
      .levels = is_render_target ? 1 : state[last_level] + 1,
      .samples = 1u << state[samples],
      .interleaved = state.has(interleaved),
      .has_control_surface = state.has(auxiliary),
      .memory = context.memory.from(state.address(address)),
      .starts_on_oword = state.address(address) % 16 == 0,
      .tiling = std::array{Tiling::linear, Tiling::w, Tiling::x, Tiling::y}[state[tiling]],
      .row_pitch = state[pitch] + 1,
      .z_step = {0, state[layer_pitch] * context.dialect.layer_pitch_rows}};
  for (unsigned i = 0; i < 4; ++i) surface.swizzle[i] = Swizzle(state[swizzle[i]]);
  if (surface.type == buffer) {
    size_buffer(surface, state);
    return surface;
  }
  if (surface.type == cube) surface.extent.depth *= 6;
  place_levels(context.dialect, surface,
               {.alignment = {2u << state[align_x], 2u << state[align_y]},
                .offset = {state[x_offset] * 4, state[y_offset] * 4},
                .first_level = state[is_render_target ? last_level : first_level],
                .first_layer = state[first_layer]});
  return surface;
}

Surface decode_depth_buffer(const Context& context) {
  using namespace depth_state;
  const Words& state = context[Command::depth_buffer];
  if (state.address(address) == 0 || state[type] == null_surface) return {};
  refuse(state.has(hiz), "hierarchical depth (set INTEL_DEBUG=noccs,nofc,nohiz)");
  const Field format = context.dialect.depth.format;
  const bool is_16_bit = state[format] == 5;
  const Surface surface{.format = is_16_bit            ? Format::r16_unorm
                                  : state[format] == 3 ? Format::r24_unorm_x8
                                                       : Format::r32_float,
                        .memory = context.memory.from(state.address(address)),
                        .tiling = Tiling::y,
                        .row_pitch = state[pitch] + 1,
                        .z_step = {0, state[layer_pitch] * context.dialect.layer_pitch_rows}};
  return as_depth_view(context, surface, {is_16_bit ? 8u : 4u, 4});
}

Surface decode_stencil_buffer(const Context& context) {
  using namespace stencil_state;
  const Words& state = context[Command::stencil_buffer];
  if (context.dialect.stencil_has_type ? state[depth_state::type] == null_surface
                                       : !state.has(bit(1, 31)))
    return {};
  const Surface surface{
      .format = Format::r8_uint,
      .memory = context.memory.from(state.address(address)),
      .tiling = Tiling::w,
      .row_pitch = state[pitch] + 1,
      .z_step = {0, state[context.dialect.stencil_layer_pitch] * context.dialect.layer_pitch_rows}};
  return as_depth_view(context, surface, {8, 8});
}

SamplerState decode_sampler(const Context& context, const Words& state) {
  using namespace sampler_state;
  using enum Wrap;
  if (state.has(disabled)) throw Trap("L1: a message names a sampler that is disabled");
  refuse(state.has(has_reduction) && state.has(takes_extreme), "minimum and maximum filters");
  constexpr unsigned cube_wrap = 3;
  constexpr Wrap wraps[8] = {repeat, mirror, clamp, clamp, Wrap::border, mirror_once, half_border};
  const auto filter = [&](Field field) {
    return state.has(field) ? Filter::linear : Filter::nearest;
  };
  const float bias = state.fixed_point(lod_bias, 8);
  SamplerState sampler{
      .min_filter = filter(min_filter),
      .mag_filter = filter(mag_filter),
      .mip_filter = MipFilter(std::min(state[mip_filter], 2u)),
      .wrap = {wraps[state[wrap[0]]], wraps[state[wrap[1]]], wraps[state[wrap[2]]]},
      .normalized = !state.has(unnormalized),
      .seamless_cube = state.has(seamless) || state[wrap[0]] == cube_wrap,
      // The hardware's function has its operands the other way round, and says when the result is
      // 0.
      .compare = std::array{Compare::never, Compare::always, Compare::less_equal,
                            Compare::not_equal, Compare::less, Compare::greater_equal,
                            Compare::equal, Compare::greater}[state[compare]],
      .lod_bias = bias >= 16 ? bias - 32 : bias,
      .min_lod = state.fixed_point(min_lod, 8),
      .max_lod = state.fixed_point(max_lod, 8)};
  const std::span<uint8_t> color =
      context.memory.from(context.dynamic_base + state.in_place(sampler_state::border));
  if (color.size() >= sizeof(Texel)) std::memcpy(&sampler.border, color.data(), sizeof(Texel));
  return sampler;
}

}  // namespace genslc::sim::batch
