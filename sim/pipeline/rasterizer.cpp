#include "sim/pipeline/rasterizer.h"

#include <cmath>

namespace genslc::sim {
namespace {

constexpr int64_t subpixels = 256;

int64_t snap(double coordinate) {
  return std::llrint(std::clamp(coordinate, -4e6, 4e6) * subpixels);
}

int64_t divide_rounding_up(int64_t numerator, int64_t denominator) {
  return numerator / denominator + (numerator % denominator > 0);
}

// Runs from its upper end to its lower one.
struct Edge {
  int64_t x0, y0, x1, y1;

  bool crosses(int64_t y) const { return y0 <= y && y < y1; }
  // The first pixel whose sample, at `x` within it, is on the edge or to its right.
  int64_t first_pixel(int64_t x, int64_t y) const {
    return divide_rounding_up((x0 - x) * (y1 - y0) + (x1 - x0) * (y - y0), (y1 - y0) * subpixels);
  }
};

struct Span {
  int64_t begin = 0, end = 0;

  bool empty() const { return begin >= end; }
  unsigned pair_at(int64_t x) const {
    return (x >= begin && x < end) | (x + 1 >= begin && x + 1 < end) << 1;
  }
};

Span span_of_row(std::span<const Edge> edges, const Rectangle& bounds, int row,
                 SamplePosition sample) {
  if (row < bounds.top || row >= bounds.bottom) return {};
  const int64_t y = row * subpixels + sample.y * subpixels / 16;
  Span span{INT64_MAX, INT64_MIN};
  for (const Edge& edge : edges) {
    if (!edge.crosses(y)) continue;
    const int64_t x = edge.first_pixel(sample.x * subpixels / 16, y);
    span = {std::min(span.begin, x), std::max(span.end, x)};
  }
  span = {std::max<int64_t>({span.begin, bounds.left, 0}),
          std::min<int64_t>(span.end, bounds.right)};
  return span.empty() ? Span{} : span;
}

}  // namespace

WindowPoint snapped(WindowPoint point) {
  return {std::rint(point.x * subpixels) / subpixels, std::rint(point.y * subpixels) / subpixels};
}

double signed_area(std::span<const WindowPoint> polygon) {
  double sum = 0;
  for (size_t i = 2; i < polygon.size(); ++i) {
    const WindowPoint a = polygon[0], b = polygon[i - 1], c = polygon[i];
    sum += (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
  }
  return sum;
}

void rasterize(std::span<const WindowPoint> polygon, const Rectangle& bounds, unsigned samples,
               const QuadSink& sink) {
  std::vector<Edge> edges;
  int64_t top = bounds.bottom, bottom = 0;
  for (size_t i = 0; i < polygon.size(); ++i) {
    WindowPoint a = polygon[i], b = polygon[(i + 1) % polygon.size()];
    if (!std::isfinite(a.x + a.y + b.x + b.y)) return;
    if (a.y > b.y) std::swap(a, b);
    edges.push_back({snap(a.x), snap(a.y), snap(b.x), snap(b.y)});
    top = std::min(top, edges.back().y0 / subpixels);
    bottom = std::max(bottom, edges.back().y1 / subpixels + 1);
  }
  bottom = std::min<int64_t>(bottom, bounds.bottom);
  for (int y = std::max<int64_t>({top, bounds.top, 0}) & ~1; y < bottom; y += 2) {
    std::array<Span, 2 * max_samples> spans;  // Each sample's upper row, then its lower.
    Span all{INT64_MAX, 0};
    for (unsigned i = 0; i < 2 * samples; ++i) {
      spans[i] = span_of_row(edges, bounds, y + i % 2, sample_position(samples, i / 2));
      if (!spans[i].empty())
        all = {std::min(all.begin, spans[i].begin), std::max(all.end, spans[i].end)};
    }
    for (int64_t x = all.begin & ~1; x < all.end; x += 2) {
      Coverage coverage = 0;
      for (unsigned i = 0; i < 2 * samples; ++i) coverage |= Coverage{spans[i].pair_at(x)} << 2 * i;
      if (coverage) sink({static_cast<uint16_t>(x), static_cast<uint16_t>(y)}, coverage);
    }
  }
}

}  // namespace genslc::sim
