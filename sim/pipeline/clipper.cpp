#include "sim/pipeline/clipper.h"

#include <cmath>

namespace genslc::sim {
namespace {

constexpr double guard_band_pixels = 1 << 16;
constexpr double least_w = 1e-20;

ClipVertex between(const ClipVertex& a, const ClipVertex& b, double t) {
  ClipVertex result;
  std::ranges::transform(a.position, b.position, result.position.begin(),
                         [=](double from, double to) { return std::lerp(from, to, t); });
  std::ranges::transform(a.distances, b.distances, result.distances.begin(),
                         [=](double from, double to) { return std::lerp(from, to, t); });
  return result;
}

// One step of Sutherland and Hodgman's algorithm. A line has no closing edge.
void cut(std::vector<ClipVertex>& vertices, bool closed, auto distance) {
  if (std::ranges::all_of(vertices, [&](const ClipVertex& v) { return distance(v) >= 0; })) return;
  std::vector<ClipVertex> kept;
  for (size_t i = 0; i < vertices.size(); ++i) {
    const ClipVertex& a = vertices[i];
    const ClipVertex& b = vertices[(i + 1) % vertices.size()];
    const double from = distance(a), to = distance(b);
    if (from >= 0) kept.push_back(a);
    if (!closed && i + 1 == vertices.size()) break;
    // Interpolation always starts at the inner end, so that neighbours agree on a shared edge.
    if (from >= 0 && to < 0) kept.push_back(between(a, b, from / (from - to)));
    if (from < 0 && to >= 0) kept.push_back(between(b, a, to / (to - from)));
  }
  vertices = std::move(kept);
}

}  // namespace

std::vector<ClipVertex> clip(std::vector<ClipVertex> vertices, const RasterState& state,
                             const Viewport& viewport, unsigned distance_mask) {
  const bool closed = vertices.size() > 2;
  const auto cut_by_axis = [&](unsigned axis, double sign, double reach) {
    cut(vertices, closed,
        [=](const ClipVertex& v) { return reach * v.position[3] + sign * v.position[axis]; });
  };
  cut(vertices, closed, [](const ClipVertex& v) { return v.position[3] - least_w; });
  if (state.clip_near) cut_by_axis(2, 1, state.depth_from_zero ? 0 : 1);
  if (state.clip_far) cut_by_axis(2, -1, 1);
  for (unsigned axis = 0; axis < 2; ++axis) {
    const double reach = guard_band_pixels / std::max(std::abs(viewport.scale[axis]), 1.0f);
    cut_by_axis(axis, 1, reach);
    cut_by_axis(axis, -1, reach);
  }
  for (unsigned i = 0; i < 8; ++i)
    if (distance_mask >> i & 1)
      cut(vertices, closed, [=](const ClipVertex& v) { return v.distances[i]; });
  return vertices;
}

}  // namespace genslc::sim
