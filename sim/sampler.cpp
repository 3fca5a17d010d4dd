// Filtering is exact, as the API specifications define it. Hardware rounds positions and weights to
// about eight bits, and may filter anisotropically.
#include "sim/sampler.h"

#include <cmath>

namespace genslc::sim {
namespace {

using Vector = std::array<float, 3>;

constexpr int outside = -1;

// Each face's axis, and the signed axes (1 is x) along which s and t grow.
struct Face {
  int major, s, t;
};
constexpr Face faces[6] = {{1, -3, -2}, {-1, 3, -2}, {2, 1, 3},
                           {-2, 1, -3}, {3, 1, -2},  {-3, -1, -2}};

float along(const Vector& direction, int axis) {
  return axis > 0 ? direction[axis - 1] : -direction[-axis - 1];
}

int face_of(const Vector& direction) {
  const auto size = [&](int i) { return std::abs(direction[i]); };
  const int axis = size(2) >= std::max(size(0), size(1)) ? 2 : size(1) >= size(0) ? 1 : 0;
  return axis * 2 + (direction[axis] < 0);
}

Vector project(const Vector& direction, int face) {
  const float major = along(direction, faces[face].major);
  return {along(direction, faces[face].s) / major * 0.5f + 0.5f,
          along(direction, faces[face].t) / major * 0.5f + 0.5f, 0};
}

// The texel of a neighbouring face that lies just beyond the edge of this one.
TexelPosition across_edge(TexelPosition position, int size) {
  const Face& face = faces[position.z % 6];
  Vector direction;
  const auto set = [&](int axis, float value) {
    direction[std::abs(axis) - 1] = axis > 0 ? value : -value;
  };
  const auto centre = [&](int texel) {
    return std::clamp((2.0f * texel + 1) / size - 1, -1.00001f, 1.00001f);
  };
  set(face.major, 1);
  set(face.s, centre(position.x));
  set(face.t, centre(position.y));
  const int next = face_of(direction);
  const Vector on_face = project(direction, next);
  const auto texel = [&](float at) { return std::clamp<int>(at * size, 0, size - 1); };
  return {texel(on_face[0]), texel(on_face[1]), position.z / 6 * 6 + next, position.level};
}

int wrap_texel(Wrap wrap, int texel, int size) {
  const auto modulo = [](int value, int divisor) { return (value % divisor + divisor) % divisor; };
  if (texel >= 0 && texel < size) return texel;
  switch (wrap) {
    case Wrap::repeat: return modulo(texel, size);
    case Wrap::mirror: return std::min(modulo(texel, 2 * size), modulo(-1 - texel, 2 * size));
    case Wrap::clamp: return std::clamp(texel, 0, size - 1);
    case Wrap::mirror_once: return std::min(texel < 0 ? -1 - texel : texel, size - 1);
    default: return outside;
  }
}

// Clamps any input, NaN included, to the range of an int.
float bounded(float value) { return std::isnan(value) ? 0 : std::clamp(value, -1e9f, 1e9f); }

Texel apply_swizzle(const Surface& surface, const Texel& texel) {
  Texel result;
  for (unsigned i = 0; i < 4; ++i) {
    const Swizzle source = surface.swizzle[i];
    result[i] = source == Swizzle::zero  ? 0
                : source == Swizzle::one ? info_of(surface.format).one()
                                         : texel[static_cast<unsigned>(source) & 3];
  }
  return result;
}

class Lookup {
 public:
  Lookup(const Surface& surface, const SamplerState& sampler, const SampleRequest& request)
      : surface_(surface), sampler_(sampler), request_(request), format_(info_of(surface.format)) {
    axes_ = surface.type == SurfaceType::d3 ? 3 : surface.type <= SurfaceType::d1 ? 1 : 2;
    std::copy_n(request.coordinates.begin(), 3, position_.begin());
    if (surface.is_array && surface.type != SurfaceType::d3) {
      const int layers = surface.extent.depth / (is_cube() ? 6 : 1);
      const float layer = bounded(request.coordinates[is_cube() ? 3 : axes_]);
      z_ = std::clamp<int>(std::nearbyint(layer), 0, std::max(layers - 1, 0));
    }
    if (is_cube()) {
      z_ = z_ * 6 + face_of(position_);
      position_ = project(position_, z_ % 6);
    }
  }

  float unclamped_lod() const {
    const float lod = request_.lod + sampler_.lod_bias;
    if (!request_.gradients) return lod;
    const float longest =
        std::max(squared_length(request_.gradients->dx), squared_length(request_.gradients->dy));
    return lod + 0.5f * std::log2(longest);
  }

  float lod() const {
    const float least = std::max(sampler_.min_lod, request_.min_lod);
    return std::min(std::max(bounded(unclamped_lod()), least), sampler_.max_lod);
  }

  Texel sample() const {
    if (sampler_.mip_filter == MipFilter::none && sampler_.min_filter == sampler_.mag_filter)
      return filter(0, sampler_.mag_filter);
    const float detail = lod();
    if (detail <= 0) return filter(0, sampler_.mag_filter);
    if (sampler_.mip_filter == MipFilter::none) return filter(0, sampler_.min_filter);
    const float level = std::min<float>(detail, surface_.levels - 1);
    if (sampler_.mip_filter == MipFilter::nearest || format_.is_integer())
      return filter(std::ceil(level - 0.5f), sampler_.min_filter);
    const int finer = level;
    if (finer == level) return filter(finer, sampler_.min_filter);
    return mix(filter(finer, sampler_.min_filter), filter(finer + 1, sampler_.min_filter),
               level - finer);
  }

  mutable unsigned levels_read = 0;

  Texel gather(unsigned channel) const {
    const Neighbourhood near = neighbourhood(0, Filter::linear);
    const auto corner = [&](int x, int y) {
      const Texel texel = read({near.first[0] + x, near.first[1] + y, 0}, 0, Filter::linear);
      return request_.reference ? texel[0] : apply_swizzle(surface_, texel)[channel];
    };
    return {corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)};
  }

 private:
  using Integers = std::array<int, 3>;

  // The first texel that a filter reads on each axis, and the weight of the one after it.
  struct Neighbourhood {
    Integers first = {};
    Vector weight = {};
  };

  bool is_cube() const { return surface_.type == SurfaceType::cube; }

  Integers size_at(int level) const {
    const Extent extent = surface_.extent_at(level);
    return {int(extent.width), int(extent.height), int(extent.depth)};
  }

  // In texels of level 0.
  float squared_length(Vector step) const {
    if (is_cube()) {
      for (int i = 0; i < 3; ++i) step[i] += request_.coordinates[i];
      step = project(step, z_ % 6);
      for (int i = 0; i < 2; ++i) step[i] -= position_[i];
    }
    const Integers size = size_at(0);
    float sum = 0;
    for (int i = 0; i < axes_; ++i) {
      const float texels = sampler_.normalized ? step[i] * size[i] : step[i];
      sum += texels * texels;
    }
    return sum;
  }

  Neighbourhood neighbourhood(int level, Filter how) const {
    const Integers size = size_at(level);
    Neighbourhood near;
    for (int i = 0; i < axes_; ++i) {
      float texels = bounded(sampler_.normalized ? position_[i] * size[i] : position_[i]);
      if (sampler_.wrap[i] == Wrap::half_border) texels = std::clamp<float>(texels, 0, size[i]);
      if (how == Filter::linear) texels -= 0.5f;
      near.first[i] = static_cast<int>(std::floor(texels)) + request_.offset[i];
      near.weight[i] = texels - std::floor(texels);
    }
    return near;
  }

  Texel filter(int level, Filter how) const {
    levels_read |= 1U << level;
    if (format_.is_integer()) how = Filter::nearest;
    const Neighbourhood near = neighbourhood(level, how);
    return how == Filter::nearest ? read(near.first, level, how)
                                  : blend(near.first, near.weight, axes_, level);
  }

  // A linear filter along the first `axes` axes.
  Texel blend(Integers texel, const Vector& weight, int axes, int level) const {
    if (axes-- == 0) return read(texel, level, Filter::linear);
    const Texel first = blend(texel, weight, axes, level);
    if (weight[axes] == 0) return first;
    ++texel[axes];
    return mix(first, blend(texel, weight, axes, level), weight[axes]);
  }

  static Texel mix(const Texel& from, const Texel& to, float weight) {
    Color result = to_color(from);
    for (unsigned i = 0; i < 4; ++i)
      if (from[i] != to[i]) result[i] = result[i] * (1 - weight) + to_color(to)[i] * weight;
    return to_texel(result);
  }

  Wrap wrap_mode(int axis, Filter how) const {
    const Wrap wrap = sampler_.wrap[axis];
    return is_cube() || (wrap == Wrap::half_border && how == Filter::nearest) ? Wrap::clamp : wrap;
  }

  Texel read(Integers texel, int level, Filter how) const {
    const Integers size = size_at(level);
    if (is_cube() && sampler_.seamless_cube && how == Filter::linear) {
      const TexelPosition position{texel[0], texel[1], z_, level};
      return compared(
          surface_.load(surface_.contains(position) ? position : across_edge(position, size[0])));
    }
    for (int i = 0; i < axes_; ++i) {
      texel[i] = wrap_texel(wrap_mode(i, how), texel[i], size[i]);
      if (texel[i] == outside) return compared(sampler_.border);
    }
    return compared(surface_.load({texel[0], texel[1], axes_ == 3 ? texel[2] : z_, level}));
  }

  Texel compared(const Texel& texel) const {
    if (!request_.reference) return texel;
    float reference = *request_.reference;
    if (format_.numeric == Numeric::unorm) reference = std::clamp(reference, 0.0f, 1.0f);
    const float lit = passes(sampler_.compare, reference, to_color(texel)[0]);
    return to_texel({lit, lit, lit, lit});
  }

  const Surface& surface_;
  const SamplerState& sampler_;
  const SampleRequest& request_;
  const FormatInfo& format_;
  int axes_;
  int z_ = 0;
  Vector position_;
};

}  // namespace

bool passes(Compare compare, float incoming, float stored) {
  // The enumeration's bits are: less, equal, greater.
  const unsigned outcome = incoming < stored ? 1 : incoming == stored ? 2 : 4;
  return static_cast<unsigned>(compare) & outcome;
}

Texel sample(const Surface& surface, const SamplerState& sampler, const SampleRequest& request) {
  if (surface.type == SurfaceType::null) return {};
  return apply_swizzle(surface, Lookup(surface, sampler, request).sample());
}

Texel gather(const Surface& surface, const SamplerState& sampler, const SampleRequest& request,
             unsigned channel) {
  if (surface.type == SurfaceType::null) return {};
  return Lookup(surface, sampler, request).gather(channel);
}

unsigned levels_read(const Surface& surface, const SamplerState& sampler,
                     const SampleRequest& request) {
  if (surface.type == SurfaceType::null) return 0;
  const Lookup lookup(surface, sampler, request);
  lookup.sample();
  return lookup.levels_read;
}

Texel fetch(const Surface& surface, TexelPosition position) {
  return apply_swizzle(surface, surface.load(position));
}

std::array<float, 2> query_lod(const Surface& surface, const SamplerState& sampler,
                               const SampleRequest& request) {
  const Lookup lookup(surface, sampler, request);
  float level = sampler.mip_filter == MipFilter::none
                    ? 0
                    : std::clamp<float>(lookup.lod(), 0, surface.levels - 1);
  if (sampler.mip_filter == MipFilter::nearest) level = std::ceil(level + 0.5f) - 1;
  return {level, bounded(lookup.unclamped_lod())};
}

Texel query_size(const Surface& surface, unsigned level) {
  if (surface.type == SurfaceType::null) return {};
  if (surface.type == SurfaceType::buffer) return {surface.extent.width, 0, 0, 1};
  if (level >= surface.levels) return {0, 0, 0, surface.levels};
  const auto [width, height, depth] = surface.extent_at(level);
  const uint32_t layers = surface.is_array ? depth : 0;
  switch (surface.type) {
    case SurfaceType::d1: return {width, layers, 0, surface.levels};
    case SurfaceType::d2: return {width, height, layers, surface.levels};
    case SurfaceType::cube: return {width, height, layers / 6, surface.levels};
    default: return {width, height, depth, surface.levels};
  }
}

}  // namespace genslc::sim
