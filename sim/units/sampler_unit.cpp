// Turns sampler messages into calls to sampler.h. An undefined parameter makes its lane's results
// undefined.
#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "sim/units/request.h"

namespace genslc::sim {
namespace {

using gen::SamplerOp;
using gen::SamplerParameter;

bool uses_quad_gradients(SamplerOp op) {
  using enum SamplerOp;
  return op == sample || op == sample_b || op == sample_c || op == sample_b_c || op == lod;
}

// One lane's parameters. Integer parameters are kept as the bits of floats.
struct Parameters {
  SampleRequest request;
  unsigned sample = 0;
  uint64_t control = 0;
  uint8_t undefined_axes = 0;  // A bit for each coordinate, with its gradients.
  bool others_undefined = false;

  void take(SamplerParameter which, Dword dword) {
    using Is = SamplerParameter;
    const auto from = [&](Is first) {
      return static_cast<unsigned>(which) - static_cast<unsigned>(first);
    };
    const float value = std::bit_cast<float>(dword.value);
    if (which <= Is::ai) {
      request.coordinates[from(Is::u)] = value;
      undefined_axes |= (dword.undefined != 0) << from(Is::u);
      return;
    }
    if (which >= Is::dudx && which <= Is::drdy) {
      if (!request.gradients) request.gradients.emplace();
      const unsigned axis = from(Is::dudx) % 3;
      (which < Is::dudy ? request.gradients->dx : request.gradients->dy)[axis] = value;
      undefined_axes |= (dword.undefined != 0) << axis;
      return;
    }
    others_undefined |= dword.undefined && which != Is::unused && which != Is::mcs_high;
    switch (which) {
      case Is::reference: request.reference = value; break;
      case Is::bias:
      case Is::lod: request.lod = value; break;
      case Is::min_lod: request.min_lod = value; break;
      case Is::sample: sample = dword.value; break;
      case Is::mcs_low: control |= dword.value; break;
      case Is::mcs_high: control |= uint64_t{dword.value} << 32; break;
      case Is::offset_u:
      case Is::offset_v:
        request.offset[from(Is::offset_u)] += static_cast<int32_t>(dword.value << 26) >> 26;
        break;
      default: break;
    }
  }
};

class SamplerUnit {
 public:
  SamplerUnit(const Request& request, const gen::SamplerMessage& message)
      : request_(request),
        message_(message),
        surface_(request.surface(message.surface)),
        order_(sampler_form(request.thread.target, message).parameters) {
    if (order_.empty()) throw Trap("S4: this target's sampler lacks the message");
    if (message.header) header_ = gen::SamplerHeader::decode(request.header(header_.control_dword));
    if (surface_.swizzle != Surface{}.swizzle && !has(isa::Feature::texture_swizzle))
      throw Trap("L1: this target's surfaces have no swizzle");
    if (message.half_results) throw Trap("16-bit sampler results are not supported");
    if (request.lanes >> std::max<unsigned>(message.simd, 8))
      throw Trap("S4: the send has more lanes than its message");
    if (!has(isa::Feature::gather_variants)) header_.gather_channel = 0;
    if (header_.returns_residency && !has(isa::Feature::sparse_residency))
      throw Trap("S5: this target's sampler does not report residency");
    // In SIMD8 only the header tells the last register from one more channel.
    if (header_.returns_residency && !std::exchange(message_.residency, true) && message_.simd == 8)
      --message_.results;
    if (message_.residency != header_.returns_residency)
      throw Trap("S5: the response length disagrees with the header about residency");
    if (message.header &&
        message_.results != (keeps_gaps() ? 4 : 4 - std::popcount(header_.disabled_channels)))
      throw Trap("S5: the response length disagrees with the header's channel mask");
  }

  void run() {
    if (message_.simd == 4) return run_for_two_vertices();
    Dword resident{0, ~request_.lanes};
    for (unsigned quad = 0; quad < message_.simd; quad += 4) {
      const unsigned lanes = request_.lanes >> quad & 0xF;
      if (!lanes) continue;
      Parameters pixels[4];
      for (unsigned i = 0; i < 4; ++i) pixels[i] = parse(quad + i);
      if (uses_quad_gradients(message_.op)) add_gradients(pixels);
      if (message_.op == SamplerOp::resinfo) check_levels(pixels, lanes);
      for_each_bit(lanes, [&](unsigned i) { respond(quad + i, pixels[i]); });
      for_each_bit(message_.residency ? lanes : 0, [&](unsigned i) {
        resident.value |= uint32_t{is_resident(pixels[i])} << (quad + i);
        resident.undefined |= undefined_result(pixels[i]) & 1U << (quad + i);
      });
    }
    if (message_.residency) request_.respond(message_.results, 0, message_.simd, resident);
  }

 private:
  bool has(isa::Trait auto trait) const { return request_.thread.target.has(trait); }
  // Whether a disabled channel keeps its place in the response.
  bool keeps_gaps() const { return message_.simd < 16 && !has(isa::Feature::short_simd8_response); }

  void run_for_two_vertices() const {
    for (unsigned half = 0; half < 2; ++half) {
      if (!request_.half(half)) continue;
      const Parameters parsed = parse(half);
      const Texel texel = evaluate(parsed);
      for_each_bit(request_.half(half) & ~header_.disabled_channels, [&](unsigned channel) {
        request_.respond(0, half * 4 + channel, 8, {texel[channel], undefined_result(parsed)});
      });
    }
  }

  // In SIMD4x2, `lane` selects a vertex.
  Parameters parse(unsigned lane) const {
    Parameters parsed;
    std::copy_n(header_.offset, 3, parsed.request.offset.begin());
    for (unsigned index = 0; index < order_.size(); ++index) {
      if (surface_.type == SurfaceType::buffer && order_[index] != SamplerParameter::u) continue;
      // An omitted minimum LOD means no limit, rather than zero.
      if (order_[index] == SamplerParameter::min_lod && index >= message_.parameters) break;
      parsed.take(order_[index],
                  message_.simd == 4
                      ? request_.at(message_.header + index / 4, lane * 4 + index % 4)
                      : request_.parameter(index, lane, message_.simd));
    }
    return parsed;
  }

  unsigned dimensions() const {
    return surface_.type <= SurfaceType::d1 ? 1 : surface_.type == SurfaceType::d2 ? 2 : 3;
  }

  // The whole quad shares one level of detail, whichever of its lanes are enabled.
  void add_gradients(Parameters (&pixels)[4]) const {
    Gradients gradients;
    for (unsigned axis = 0; axis < 3; ++axis) {
      gradients.dx[axis] =
          pixels[1].request.coordinates[axis] - pixels[0].request.coordinates[axis];
      gradients.dy[axis] =
          pixels[2].request.coordinates[axis] - pixels[0].request.coordinates[axis];
    }
    const unsigned undefined =
        pixels[0].undefined_axes | pixels[1].undefined_axes | pixels[2].undefined_axes;
    const SamplerState& state = sampler();
    const bool matters = state.min_filter != state.mag_filter ||
                         (state.mip_filter != MipFilter::none && surface_.levels > 1) ||
                         message_.op == SamplerOp::lod;
    for (Parameters& pixel : pixels) {
      pixel.request.gradients = gradients;
      pixel.others_undefined |= matters && (undefined & low_bits(dimensions()));
    }
  }

  void check_levels(const Parameters (&pixels)[4], unsigned lanes) const {
    if (!has(isa::Erratum::size_at_mixed_levels)) return;
    const auto level = [&](unsigned i) { return std::bit_cast<int>(pixels[i].request.lod); };
    for_each_bit(lanes, [&](unsigned i) {
      if (level(i) != level(std::countr_zero(lanes)))
        throw Trap("S17: four neighbouring lanes ask for the sizes of different levels");
    });
  }

  unsigned gathered_channel() const {
    const FormatInfo& format = info_of(surface_.format);
    if (surface_.type == SurfaceType::null) return 0;
    if (format.is_integer() && has(isa::Erratum::gather_integers))
      throw Trap("S18: this target cannot gather from an integer format");
    const unsigned channel = header_.gather_channel;
    if (format.bytes != 8 || format.channels[0].bits != 32 || !has(isa::Erratum::gather_green))
      return channel;
    if (channel == 1) throw Trap("S18: green of two 32-bit channels must be gathered as blue");
    return channel == 2 ? 1 : channel;
  }

  const SamplerState& sampler() const {
    const Shader& shader = request_.thread.shader;
    const uint32_t table = shader.tables ? shader.tables->first_sampler() : token::sampler_states;
    const uint32_t offset = state_pointer(table) + message_.sampler * header_.sampler_state_bytes;
    if (shader.heap && shader.heap->holds(offset >> gen::heap::sampler_shift) &&
        message_.sampler == 0)
      return shader.heap->at(offset >> gen::heap::sampler_shift).sampler;
    const size_t index = (offset - table) / header_.sampler_state_bytes;
    if (index >= 16 && !has(isa::Feature::many_samplers))
      throw Trap("S5: this target has only 16 samplers");
    if (!shader.tables && index >= shader.samplers.size())
      throw Trap(fmt::format("sampler {} is not bound", index));
    const SamplerState& state =
        shader.tables ? shader.tables->sampler(offset) : shader.samplers[index];
    if (!state.normalized && !has(isa::Feature::unnormalised_coordinates))
      throw Trap("L1: this target's sampler takes only normalised coordinates");
    return state;
  }

  uint32_t state_pointer(uint32_t own_table) const {
    if (!message_.header) return own_table;
    const uint32_t pointer = request_.header(header_.state_pointer_dword);
    if ((pointer & ~header_.state_pointer_mask) && has(isa::Encoding::sampler_header_flags))
      throw Trap("S5: the low bits of the header's sampler state pointer are not cleared");
    return pointer & header_.state_pointer_mask;
  }

  void check_cube(const Parameters& parsed) const {
    if (message_.op == SamplerOp::sample_d || message_.op == SamplerOp::sample_d_c)
      throw Trap("S5: the sampler cannot take the gradients of a cube");
    const auto [x, y, z, layer] = parsed.request.coordinates;
    const float major = std::max({std::abs(x), std::abs(y), std::abs(z)});
    if (!parsed.undefined_axes && std::isnormal(major) && std::isfinite(x + y + z) &&
        std::abs(major - 1) > 1e-3f)
      throw Trap("S5: a cube's direction is not divided by its largest component");
  }

  // An MCS value says which slice holds each sample. In the simulator, every sample has its own
  // slice.
  unsigned control_bits() const {
    return surface_.samples == 2 ? 1 : surface_.samples == 4 ? 2 : 4;
  }

  Texel control_value() const {
    uint64_t value = 0;
    for (unsigned i = 0; surface_.has_control_surface && i < surface_.samples; ++i)
      value |= uint64_t{i} << i * control_bits();
    return {static_cast<uint32_t>(value), static_cast<uint32_t>(value >> 32)};
  }

  unsigned slice_of(const Parameters& parsed) const {
    if (!surface_.has_control_surface) return parsed.sample;
    return parsed.control >> parsed.sample % surface_.samples * control_bits() &
           low_bits(control_bits());
  }

  Texel size_at(int level) const {
    Surface seen = surface_;
    seen.is_array &= surface_.extent.depth > 1 || !has(isa::Erratum::single_layer_size);
    return query_size(seen, level);
  }

  Texel evaluate(const Parameters& parsed) const {
    const SampleRequest& sample_request = parsed.request;
    const int level = std::bit_cast<int>(sample_request.lod);
    const auto texel = [&](int axis) -> int {
      return std::bit_cast<uint32_t>(sample_request.coordinates[axis]) +
             sample_request.offset[axis];
    };
    switch (message_.op) {
      case SamplerOp::ld:
      case SamplerOp::ld_lz:
      case SamplerOp::ld2dms:
      case SamplerOp::ld2dms_w: {
        TexelPosition position = surface_.position_of(texel(0), texel(1), texel(2), level);
        position.sample = slice_of(parsed);
        return fetch(surface_, position);
      }
      case SamplerOp::ld_mcs: return control_value();
      case SamplerOp::resinfo: return size_at(level);
      case SamplerOp::sampleinfo:
        return {surface_.type == SurfaceType::null ? 0 : surface_.samples};
      default: break;
    }
    if (surface_.type == SurfaceType::cube) check_cube(parsed);
    if (is_gather(message_.op))
      return gather(surface_, sampler(), sample_request, gathered_channel());
    if (message_.op != SamplerOp::lod) return sample(surface_, sampler(), sample_request);
    const auto [clamped, unclamped] = query_lod(surface_, sampler(), sample_request);
    return to_texel({clamped, unclamped});
  }

  bool is_resident(const Parameters& parsed) const {
    using enum SamplerOp;
    const bool fetches = message_.op == ld || message_.op == ld_lz || message_.op == ld2dms ||
                         message_.op == ld2dms_w;
    const unsigned levels = fetches ? 1U << (std::bit_cast<uint32_t>(parsed.request.lod) & 31)
                            : is_gather(message_.op)
                                ? 1
                                : levels_read(surface_, sampler(), parsed.request);
    return (levels & surface_.absent_levels) == 0;
  }

  uint32_t undefined_result(const Parameters& parsed) const {
    // A layer is clamped, so it does not matter if there is only one.
    const bool has_layers = surface_.is_array && surface_.extent.depth > 1;
    const unsigned used = low_bits(dimensions() + has_layers);
    return parsed.others_undefined || (parsed.undefined_axes & used) ? ~0u : 0;
  }

  void respond(unsigned lane, const Parameters& parsed) const {
    const Texel texel = evaluate(parsed);
    const uint32_t undefined = undefined_result(parsed);
    for (unsigned channel = 0, result = 0; channel < 4 && result < message_.results; ++channel) {
      if (header_.disabled_channels >> channel & 1) {
        result += keeps_gaps();
      } else {
        request_.respond(result++, lane, message_.simd, {texel[channel], undefined});
      }
    }
  }

  const Request& request_;
  gen::SamplerMessage message_;
  const Surface& surface_;
  const std::span<const SamplerParameter> order_;
  gen::SamplerHeader header_;
};

}  // namespace

template <>
void serve(const Request& request, const gen::SamplerMessage& message) {
  SamplerUnit(request, message).run();
}

}  // namespace genslc::sim
