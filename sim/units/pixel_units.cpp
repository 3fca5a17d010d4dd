// The units that serve only fragment threads: render target messages and the pixel interpolator.
#include "sim/units/request.h"

namespace genslc::sim {
namespace {

using gen::RenderTargetWrite;

const Quads& quads_of(const Request& request) {
  if (!request.thread.environment.quads) throw Trap("only a fragment thread may send this message");
  return *request.thread.environment.quads;
}

void take_header_flags(const Request& request, RenderTargetWrite& message) {
  message.source0_alpha = request.header(0) & message.header_source0_alpha;
  if (message.stencil != bool(request.header(0) & message.header_stencil))
    throw Trap("S8: the header and the state disagree about the stencil reference");
}

// Completes the message with what the state and the header declare.
void add_optional_parts(const Request& request, RenderTargetWrite& message) {
  const gen::FragmentState& state = request.thread.shader.state.fragment;
  message.depth = state.computed_depth != gen::ComputedDepth::off;
  message.sample_mask = state.writes_sample_mask;
  message.stencil = state.writes_stencil;
  if (message.coarse != state.coarse)
    throw Trap("S8: the write and the state disagree on coarse pixels");
  if (request.thread.target.has(isa::Feature::setup_kernel)) {
    message.depth = request.thread.payload.returns_depth;
    message.destination_stencil = request.thread.payload.destination_stencil;
    message.destination_depth = request.thread.payload.destination_depth;
  }
  if (message.header && request.thread.target.has(isa::Feature::source0_alpha))
    take_header_flags(request, message);
  if (request.message.length() != message.layout(request.thread.target).length)
    throw Trap("S8: the render target payload disagrees with the state");

  if (request.instruction.exec_size != message.simd ||
      request.instruction.channel_offset != message.channel_offset)
    throw Trap("S8: the render target write is for other lanes than the send");
}

void require_position_in_header(const Request& request, const Quads& quads, unsigned channel) {
  const unsigned quad = channel / 4;
  if (request.header(8 + gen::quad_header::first_quad_dword + quad % 4) !=
      std::bit_cast<uint32_t>(quads.corners[quad]))
    throw Trap("S8: the header does not hold the positions of its pixels");
}

// If there is a header, the hardware takes the pixel mask and the pixels' positions from it.
uint32_t live_lanes(const Request& request, const RenderTargetWrite& message, const Quads& quads) {
  const uint32_t lit = quads.lit >> message.channel_offset & low_bits(message.simd);
  const isa::Target& target = request.thread.target;
  if (!message.header) {
    if (request.instruction.predicate != gen::Predicate::none &&
        !target.has(isa::Encoding::discard_without_header))
      throw Trap("F7: on this target only a header can discard pixels");
    return request.lanes & lit;
  }
  const Dword mask = request.at(
      0, target.has(isa::Encoding::early_target_write) ? 0 : message.header_pixel_mask_dword);
  const unsigned shift = message.channel_offset % 16;
  request.thread.require_defined(mask.undefined >> shift & request.lanes,
                                 "the header's pixel mask");
  const uint32_t live = request.lanes & mask.value >> shift;
  if (live & ~lit) throw Trap("F7: the header's pixel mask enables a helper pixel");
  for_each_bit(live, [&](unsigned lane) {
    require_position_in_header(request, quads, message.channel_offset + lane);
  });
  return live;
}

// The sample masks are 16 words, of which a SIMD8 write uses one half.
uint16_t read_sample_mask(const Request& request, unsigned reg, unsigned channel,
                          unsigned samples) {
  const Dword pair = request.at(reg, channel % 16 / 2);
  const unsigned shift = channel % 2 * 16;
  request.thread.require_defined(pair.undefined >> shift & low_bits(samples), "a sample mask");
  return pair.value >> shift & low_bits(samples);
}

uint8_t read_stencil(const Request& request, unsigned reg, unsigned lane) {
  const Dword four = request.at(reg, lane / 4);
  request.thread.require_defined(four.undefined >> lane % 4 * 8 & 0xFF, "a stencil reference");
  return four.value >> lane % 4 * 8;
}

// Returns a bit for each channel that is undefined.
unsigned read_color(const Request& request, const RenderTargetWrite& message, unsigned reg,
                    unsigned lane, Texel& color) {
  unsigned undefined = 0;
  const bool is_in_halves = request.thread.target.has(isa::Encoding::early_target_write);
  for (unsigned i = 0; i < 4; ++i) {
    const Dword dword = request.at(reg, message.replicated ? i
                                        : is_in_halves     ? lane / 8 * 32 + i * 8 + lane % 8
                                                           : i * message.simd + lane);
    color[i] = dword.value;
    undefined |= (dword.undefined != 0) << i;
  }
  return undefined;
}

}  // namespace

template <>
void serve(const Request& request, const RenderTargetWrite& decoded) {
  RenderTargetWrite message = decoded;
  const Quads& quads = quads_of(request);
  add_optional_parts(request, message);
  const RenderTargetWrite::Layout layout = message.layout(request.thread.target);
  uint8_t target =
      message.header ? request.header(message.header_target_dword) & 7 : message.target;
  // If all render targets share one blend state, a Draw repeats it for each target.
  if (!request.thread.target.has(isa::Feature::independent_blend)) target = message.surface & 7;

  std::array<PixelOutput, 16> outputs;
  size_t count = 0;
  for_each_bit(live_lanes(request, message, quads), [&](unsigned lane) {
    const unsigned channel = message.channel_offset + lane;
    const uint16_t samples =
        message.sample_mask ? read_sample_mask(request, layout.sample_mask, channel, quads.samples)
                            : 0xFFFF;
    if (samples == 0) return;
    PixelOutput& output = outputs[count++];
    output.sample_mask = samples;
    output.channel = channel;
    output.surface = message.surface;
    output.target = target;
    output.has_null_target = message.null_target;
    output.undefined = read_color(request, message, layout.color, lane, output.color);
    output.undefined |=
        message.dual_source
            ? read_color(request, message, layout.second_color, lane, output.second_color) << 4
            : 0xF0;
    const Dword alpha = message.source0_alpha ? request.at(layout.source0_alpha, lane)
                                              : Dword{output.color[3], output.undefined & 8u};
    if (!alpha.undefined) output.coverage_alpha = std::bit_cast<float>(alpha.value);
    if (message.depth)
      output.depth = std::bit_cast<float>(request.defined(layout.depth, lane, "a pixel's depth"));
    if ((message.destination_depth &&
         request.at(layout.destination_depth, lane).value != token::destination_depth + lane) ||
        (message.destination_stencil &&
         request.at(layout.destination_stencil, 0).value != token::destination_stencil))
      throw Trap("S8: the write does not pass on the payload's destination depth or stencil");
    if (message.stencil) output.stencil = read_stencil(request, layout.stencil, lane);
  });
  (*request.thread.environment.pixel_sink)({outputs.data(), count});
}

template <>
void serve(const Request& request, const gen::RenderTargetRead& message) {
  const Quads& quads = quads_of(request);
  const Shader& shader = request.thread.shader;
  if (message.surface >= shader.surfaces.size()) throw Trap("S8: the read names no render target");
  if (message.per_sample != shader.state.fragment.per_sample && quads.samples > 1)
    throw Trap("S8: the render target read and the state disagree about shading each sample");
  if (request.header(0) & message.header_write_flags)
    throw Trap("S8: the header of a render target read has the flags of a write");
  for_each_bit(request.lanes, [&](unsigned lane) {
    const unsigned channel = request.instruction.channel_offset + lane;
    require_position_in_header(request, quads, channel);
    const Texel texel = shader.surfaces[message.surface].load(
        {.x = int(quads.x_of(channel)),
         .y = int(quads.y_of(channel)),
         .z = int(request.thread.environment.primitive->layer),
         .sample = message.per_sample ? quads.sample_ids[channel / 4] : 0u});
    for (unsigned i = 0; i < 4; ++i) request.respond(i, lane, message.simd, {texel[i], 0});
  });
}

template <>
void serve(const Request& request, const gen::PixelInterpolation& message) {
  using Location = gen::PixelInterpolation::Location;
  const Quads& quads = quads_of(request);
  if (!request.thread.shader.state.fragment.uses_pixel_interpolator)
    throw Trap("L1: the state does not enable the pixel interpolator");
  for_each_bit(request.lanes, [&](unsigned lane) {
    const unsigned channel =
        (request.instruction.channel_offset + lane) % 16 + message.channel_offset;
    SamplePosition start;
    if (message.location == Location::centroid) start = quads.centroid_of(channel);
    if (message.location == Location::sample)
      start = sample_position(quads.samples, message.sample);
    int position[2] = {start.x, start.y};
    uint32_t undefined = 0;
    for (unsigned axis = 0; axis < 2; ++axis) {
      if (message.location == Location::shared_offset) position[axis] += message.offset[axis];
      if (message.location != Location::per_channel_offset) continue;
      const Dword sixteenths = request.parameter(axis, lane, message.simd);
      position[axis] += static_cast<int32_t>(sixteenths.value << 28) >> 28;
      undefined |= sixteenths.undefined ? ~0u : 0;
    }
    const Primitive::Sample sample =
        quads.interpolate(*request.thread.environment.primitive, channel, position[0], position[1]);
    for (unsigned i = 0; i < 2; ++i) {
      const float weight = (message.perspective ? sample.perspective : sample.linear)[i];
      request.respond(lane / 8 * 2 + i, lane % 8, 8, {std::bit_cast<uint32_t>(weight), undefined});
    }
  });
}

}  // namespace genslc::sim
