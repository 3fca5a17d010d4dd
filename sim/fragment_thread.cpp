#include "sim/fragment_thread.h"

#include "sim/eu/thread.h"
#include "sim/setup_thread.h"

namespace genslc::sim {
namespace {

constexpr unsigned sample_pair_shift = 6;  // In r0.0.

uint32_t with_helpers(uint32_t lit) {
  const uint32_t any = (lit | lit >> 1 | lit >> 2 | lit >> 3) & 0x11111111;
  return any * 0xF;
}

void load_quads(Thread& thread, const Quads& quads, unsigned group) {
  std::array<uint32_t, 8> header = {};
  std::memcpy(&header[gen::quad_header::first_quad_dword], &quads.corners[group * 4], 16);
  for (unsigned quad = 0; quad < 4 && thread.target.has(isa::Feature::sample_ids); ++quad)
    header[gen::quad_header::sample_ids_dword] |= quads.sample_ids[group * 4 + quad] << quad * 4;
  if (thread.shader.state.fragment.coarse)
    header[0] = quads.pixel_size[0] | quads.pixel_size[1] << 8;
  header[gen::quad_header::pixel_mask_dword] = (quads.lit >> group * 16 & 0xFFFF) * 0x10001;
  thread.registers.write(thread.offset_of(thread.payload.pixels[group].quads), header.data(),
                         sizeof header);
}

void load_pixel(Thread& thread, const Primitive& primitive, const Quads& quads, unsigned channel) {
  const gen::FragmentState& state = thread.shader.state.fragment;
  const gen::Payload::PixelGroup& group = thread.payload.pixels[channel / 16];
  const unsigned lane = channel % 16;
  RegisterFile& registers = thread.registers;
  const SamplePosition own = state.per_sample
                                 ? sample_position(quads.samples, quads.sample_ids[channel / 4])
                                 : SamplePosition{};
  const Primitive::Sample sample = quads.interpolate(primitive, channel, own.x, own.y);
  for_each_bit(state.barycentric_modes & low_bits(gen::barycentric_mode_count), [&](unsigned mode) {
    // Each kind of interpolation has a mode for the pixel, the centroid and the sample.
    const auto [x, y] = mode % 3 == 1 ? quads.centroid_of(channel) : SamplePosition{};
    if (mode % 3 == 1 && !(quads.lit >> channel & 1) &&
        thread.target.has(isa::Erratum::unlit_centroid))
      return;
    const Primitive::Sample at =
        quads.samples == 1 || mode % 3 == 2 ? sample : quads.interpolate(primitive, channel, x, y);
    const bool linear = gen::Barycentric(mode) >= gen::Barycentric::linear_pixel;
    for (unsigned i = 0; i < 2; ++i) {
      registers.set_float(thread.offset_of(group.barycentrics[mode] + lane / 8 * 2 + i, lane % 8),
                          (linear ? at.linear : at.perspective)[i]);
    }
  });
  if (group.depth) registers.set_float(thread.offset_of(group.depth, lane), sample.depth);
  if (group.w) registers.set_float(thread.offset_of(group.w, lane), sample.w);
  if (group.coverage) {
    registers.set(thread.offset_of(group.coverage, lane),
                  quads.lit >> channel & 1 ? quads.coverage_of(channel) : 0);
  }
  if (group.sample_offsets)
    registers.write(thread.offset_of(group.sample_offsets) + lane * 2, &own, 2);
}

void load_planes(Thread& thread, const Primitive& primitive) {
  const size_t count =
      std::min<size_t>(primitive.attributes.size(), thread.shader.state.fragment.attribute_count);
  for (unsigned attribute = 0; attribute < count; ++attribute) {
    for (unsigned i = 0; i < 4; ++i) {
      const Primitive::Component& component = primitive.attributes[attribute][i];
      if (component.undefined) continue;
      const unsigned at = thread.payload.plane_byte_offset(attribute, i);
      thread.registers.set_float(at, component.delta1);
      thread.registers.set_float(at + 4, component.delta2);
      thread.registers.set(at + 12, component.a0);
    }
  }
}

// The origin is the hardware's choice.
void load_depth_plane(Thread& thread, const Primitive& primitive, const Quads& quads) {
  namespace plane = gen::depth_plane;
  const auto set = [&](unsigned dword, double value) {
    thread.registers.set_float(thread.offset_of(thread.payload.depth_plane, dword), value);
  };
  const double x = quads.corners[0].x - 1.25, y = quads.corners[0].y + 2.5;
  const double depth = primitive.at(x, y).depth;
  set(plane::origin_dwords[0], x);
  set(plane::origin_dwords[1], y);
  set(plane::depth_dword, depth);
  set(plane::gradient_dwords[0], primitive.at(x + 1, y).depth - depth);
  set(plane::gradient_dwords[1], primitive.at(x, y + 1).depth - depth);
}

uint32_t layer_and_viewport(const Primitive& primitive) {
  return primitive.layer << gen::thread_header::layer_shift |
         primitive.viewport << gen::thread_header::viewport_shift;
}

void load_payload_after_setup(Thread& thread, const Primitive& primitive, const Quads& quads) {
  RegisterFile& registers = thread.registers;
  const gen::Payload& payload = thread.payload;
  const gen::FragmentState& state = thread.shader.state.fragment;
  const bool has_planes = !primitive.planes.empty();
  const std::array<double, 2> origin =
      has_planes ? primitive.plane_origin
                 : std::array<double, 2>{quads.corners[0].x - 1.25, quads.corners[0].y - 2.5};
  const Vertex own = has_planes ? Vertex() : planes_of(primitive, state, origin);
  for (unsigned slot = 0; slot < state.attribute_count * 4u; ++slot)
    thread.load_slot(payload.plane_byte_offset(0, slot), sizeof(float),
                     has_planes ? primitive.planes : own, slot);

  registers.set(thread.offset_of(0), quads.lit * 0x10001);
  for (unsigned axis = 0; axis < 2; ++axis)
    registers.set_float(thread.offset_of(1, gen::quad_header::plane_origin_dword + axis),
                        origin[axis] - 0.5);
  registers.set(thread.offset_of(1, 7), layer_and_viewport(primitive));
  for (unsigned lane = 0; payload.destination_depth && lane < 16; ++lane)
    registers.set(thread.offset_of(payload.destination_depth, lane),
                  token::destination_depth + lane);
  if (payload.destination_stencil)
    registers.set(thread.offset_of(payload.destination_stencil), token::destination_stencil);
}

}  // namespace

Primitive::Sample Primitive::at(double x, double y) const {
  const double b1 = weights[0].at(x, y), b2 = weights[1].at(x, y);
  const auto interpolate = [&](const std::array<double, 3>& values) {
    return values[0] + b1 * (values[1] - values[0]) + b2 * (values[2] - values[0]);
  };
  const double w = 1 / interpolate(inverse_w);
  return {.perspective = {float(b1 * inverse_w[1] * w), float(b2 * inverse_w[2] * w)},
          .linear = {float(b1), float(b2)},
          .depth = float(interpolate(depth)),
          .w = float(w)};
}

SamplePosition Quads::centroid_of(unsigned channel) const {
  const uint32_t covered = coverage_of(channel);
  if (covered == 0 || covered == low_bits(samples)) return {};
  return sample_position(samples, std::countr_zero(covered));
}

void run_fragment_thread(const Shader& shader, Kernel& kernel, const Primitive& primitive,
                         const Quads& quads, const PixelSink& sink, const Options& options) {
  if (shader.state.stage != gen::Stage::fragment)
    throw Trap("a fragment thread needs a fragment shader");
  if (quads.lit & ~low_bits(kernel.simd()))
    throw Trap("there are more quads than the kernel has lanes");
  const uint32_t present = with_helpers(quads.lit);
  Thread thread(shader, kernel, options, shader.state.fragment.vector_mask ? present : quads.lit,
                {.primitive = &primitive, .quads = &quads, .pixel_sink = &sink});
  for (unsigned group = 0; group * 16 < kernel.simd(); ++group) load_quads(thread, quads, group);
  const isa::HeaderFields& fields = thread.target.header;
  const bool follows_setup = thread.target.has(isa::Feature::setup_kernel);
  const uint32_t first_sample = thread.target.has(isa::Feature::sample_ids)
                                    ? 0
                                    : quads.sample_ids[0] / 2 << sample_pair_shift;
  thread.registers.set(thread.offset_of(0, fields.facing_dword),
                       triangle_list | first_sample |
                           uint32_t{primitive.back_facing} << fields.facing_bit |
                           (follows_setup ? 0 : layer_and_viewport(primitive)));
  follows_setup ? load_payload_after_setup(thread, primitive, quads)
                : load_planes(thread, primitive);

  if (thread.payload.depth_plane != 0) load_depth_plane(thread, primitive, quads);
  const Trace& trace = options.trace;
  const bool tracing = trace.on_step && trace.stage == gen::Stage::fragment;
  for_each_bit(present, [&](unsigned channel) {
    load_pixel(thread, primitive, quads, channel);
    if (tracing && (quads.lit >> channel & 1) && quads.x_of(channel) == trace.position[0] &&
        quads.y_of(channel) == trace.position[1])
      thread.trace(channel);
  });
  thread.run();
}

}  // namespace genslc::sim
