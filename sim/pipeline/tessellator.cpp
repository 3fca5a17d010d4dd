#include "sim/pipeline/tessellator.h"

#include <cmath>
#include <map>
#include <numeric>

namespace genslc::sim {
namespace {

using gen::Domain;
using gen::Partitioning;
using gen::TessellatorOutput;

// Coordinates are fixed point, so that an edge is divided identically from either end.
constexpr int one = 1 << 16;

// Returns the ends of the segments, from 0 to `one`. Fractional spacing has two short segments,
// beside the middle.
std::vector<int> divide(float level, Partitioning partitioning) {
  const bool is_odd = partitioning == Partitioning::fractional_odd;
  const float least = partitioning == Partitioning::fractional_even ? 2 : 1;
  level = level > least ? std::min(level, is_odd ? 63.0f : 64.0f) : least;
  int segments = std::ceil(level);
  if (partitioning == Partitioning::equal) {
    level = segments;
  } else if (segments % 2 != is_odd) {
    ++segments;
  }
  std::vector<int> ends(segments + 1);
  for (int i = 0; 2 * i <= segments; ++i) {
    const double at = i < segments / 2 ? i / double{level} : 0.5 - (segments % 2) * 0.5 / level;
    ends[i] = std::lround(at * one);
    ends[segments - i] = one - ends[i];
  }
  return ends;
}

struct Point {
  int u, v;
};
using Edge = std::vector<Point>;

// Triangles are built with a positive area in (u, v), and each ring's edges run in that direction.
class Tessellator {
 public:
  Tessellator(const gen::TessEvaluationState& state, const TessellationLevels& levels)
      : state_(state), levels_(levels) {}

  Tessellation run() {
    switch (state_.domain) {
      case Domain::quads: quads(); break;
      case Domain::triangles: triangles(); break;
      case Domain::isolines: isolines(); break;
    }
    result_.corners = state_.domain == Domain::isolines ? 2 : 3;
    if (state_.output == TessellatorOutput::points) {
      result_.corners = 1;
      result_.indices.resize(result_.points.size());
      std::iota(result_.indices.begin(), result_.indices.end(), 0);
    }
    return std::move(result_);
  }

 private:
  std::vector<int> outer(unsigned edge) const {
    return divide(levels_.outer[edge], state_.partitioning);
  }
  // A patch that is divided at all has an interior.
  std::vector<int> inner(unsigned axis) const {
    const float just_over_one = std::nextafter(1.0f, 2.0f);
    return divide(std::max(just_over_one, levels_.inner[axis]), state_.partitioning);
  }
  bool is_undivided() const {
    const auto is_whole = [&](float level) {
      return divide(level, state_.partitioning).size() == 2;
    };
    using namespace gen::patch_header;
    return std::all_of(levels_.outer.begin(), levels_.outer.begin() + outer_levels(state_.domain),
                       is_whole) &&
           std::all_of(levels_.inner.begin(), levels_.inner.begin() + inner_levels(state_.domain),
                       is_whole);
  }

  void add(Point point) {
    const auto [found, is_new] = indices_.try_emplace({point.u, point.v}, result_.points.size());
    if (is_new) result_.points.push_back({float(point.u) / one, float(point.v) / one});
    result_.indices.push_back(found->second);
  }

  void add_triangle(Point a, Point b, Point c) {
    if (state_.output == TessellatorOutput::counter_clockwise) std::swap(b, c);
    for (const Point corner : {a, b, c}) add(corner);
  }

  // Fills the band between two parallel edges, always taking the segment whose middle comes first.
  void stitch(const Edge& outside, const Edge& inside) {
    const int64_t du = outside.back().u - outside.front().u;
    const int64_t dv = outside.back().v - outside.front().v;
    // A triangle's axes meet at 60 degrees.
    const int64_t skew = state_.domain == Domain::triangles;
    const auto middle = [&](const Edge& edge, size_t i) {
      return (2 * du + skew * dv) * (edge[i].u + edge[i + 1].u) +
             (2 * dv + skew * du) * (edge[i].v + edge[i + 1].v);
    };
    for (size_t o = 0, i = 0; o + 1 < outside.size() || i + 1 < inside.size();) {
      if (i + 1 == inside.size() ||
          (o + 1 < outside.size() && middle(outside, o) <= middle(inside, i))) {
        add_triangle(outside[o], outside[o + 1], inside[i]);
        ++o;
      } else {
        add_triangle(outside[o], inside[i + 1], inside[i]);
        ++i;
      }
    }
  }

  // Sides 0 to 3 are v = 0, u = 1, v = 1 and u = 0.
  static Edge quad_edge(unsigned side, std::span<const int> ends, int inset) {
    Edge edge;
    for (const int along : ends) {
      Point point{along, inset};
      for (unsigned turn = 0; turn < side; ++turn) point = {one - point.v, point.u};
      edge.push_back(point);
    }
    return edge;
  }

  void quads() {
    const auto add_cell = [&](Point least, Point most) {
      add_triangle(least, {most.u, least.v}, most);
      add_triangle(least, most, {least.u, most.v});
    };
    if (is_undivided()) return add_cell({0, 0}, {one, one});
    const std::vector<int> grid[2] = {inner(0), inner(1)};
    for (unsigned side = 0; side < 4; ++side) {
      const std::span<const int> along = grid[side % 2];
      stitch(quad_edge(side, outer((side + 1) % 4), 0),
             quad_edge(side, along.subspan(1, along.size() - 2), grid[1 - side % 2][1]));
    }
    for (size_t j = 1; j + 2 < grid[1].size(); ++j)
      for (size_t i = 1; i + 2 < grid[0].size(); ++i)
        add_cell({grid[0][i], grid[1][j]}, {grid[0][i + 1], grid[1][j + 1]});
  }

  // Sides 0 to 2 are v = 0, w = 0 and u = 0. A ring's points lie on the perpendiculars through the
  // ends of the segments.
  static Edge triangle_edge(unsigned side, std::span<const int> ends, size_t ring) {
    const size_t last = ends.size() - 1 - ring;
    if (last == ring) return {{one / 3, one / 3}};
    const int inset = ends[ring] * 2 / 3;
    Edge edge;
    for (size_t i = ring; i <= last; ++i) {
      const int along = i == ring ? inset : i == last ? one - 2 * inset : ends[i] - inset / 2;
      Point point{std::clamp(along, inset, one - 2 * inset), inset};
      for (unsigned turn = 0; turn < side; ++turn) point = {one - point.u - point.v, point.u};
      edge.push_back(point);
    }
    return edge;
  }

  void triangles() {
    if (is_undivided()) return add_triangle({0, 0}, {one, 0}, {0, one});
    const std::vector<int> ends = inner(0);
    const size_t segments = ends.size() - 1;
    for (unsigned side = 0; side < 3; ++side) {
      Edge outside = triangle_edge(side, outer((side + 1) % 3), 0);
      for (size_t ring = 1; 2 * ring <= segments; ++ring) {
        Edge inside = triangle_edge(side, ends, ring);
        stitch(outside, inside);
        outside = std::move(inside);
      }
    }
    if (segments % 2 == 0) return;
    const auto corner = [&](unsigned side) { return triangle_edge(side, ends, segments / 2)[0]; };
    add_triangle(corner(0), corner(1), corner(2));
  }

  void isolines() {
    const std::vector<int> lines = divide(levels_.outer[0], Partitioning::equal), ends = outer(1);
    for (size_t line = 0; line + 1 < lines.size(); ++line) {
      for (size_t i = 0; i + 1 < ends.size(); ++i) {
        add({ends[i], lines[line]});
        add({ends[i + 1], lines[line]});
      }
    }
  }

  const gen::TessEvaluationState& state_;
  const TessellationLevels& levels_;
  std::map<std::pair<int, int>, uint32_t> indices_;
  Tessellation result_;
};

}  // namespace

Tessellation tessellate(const gen::TessEvaluationState& state, const TessellationLevels& levels) {
  for (unsigned i = 0; i < gen::patch_header::outer_levels(state.domain); ++i)
    if (!(levels.outer[i] > 0)) return {};
  return Tessellator(state, levels).run();
}

}  // namespace genslc::sim
