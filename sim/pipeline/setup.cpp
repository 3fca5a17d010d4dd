// Primitive setup: turns shaded vertices into an outline in window coordinates, and the planes that
// interpolate across it.
#include "sim/pipeline/setup.h"

#include <fmt/core.h>

#include <cmath>

#include "sim/eu/step.h"
#include "sim/pipeline/clipper.h"
#include "sim/setup_thread.h"

namespace genslc::sim {
namespace {

using Plane = Primitive::Plane;
using Constant = gen::AttributeSource::Constant;

constexpr float largest_point = 255.875f;

const Slot& slot_of(const Vertex& vertex, unsigned index) {
  static constexpr Slot missing{.undefined = 0xF};
  return index < vertex.size() ? vertex[index] : missing;
}

// The plane that is 0 at `origin` and has these slopes.
Plane plane_from(WindowPoint origin, double per_x, double per_y) {
  return {-origin.x * per_x - origin.y * per_y, per_x, per_y};
}

Rectangle intersection(const Rectangle& a, const Rectangle& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

// Clipping leaves a guard band, so the viewport also acts as a scissor.
Rectangle drawable_area(const RasterState& raster, const Viewport& viewport) {
  const Rectangle area = intersection(raster.bounds, viewport.scissor.value_or(raster.bounds));
  if (raster.window_space) return area;
  const auto edge = [&](unsigned axis, float side) -> int {
    const float at = viewport.offset[axis] + side * std::abs(viewport.scale[axis]);
    return std::ceil(std::clamp(at, 0.0f, 65535.0f) - 0.5f);
  };
  return intersection(area, {edge(0, -1), edge(1, -1), edge(0, 1), edge(1, 1)});
}

class Setup {
 public:
  Setup(const Draw& draw, std::span<const Vertex> vertices, const Assembled& assembled,
        const Options& options)
      : draw_(draw),
        raster_(draw.raster),
        outputs_(draw.last_vertex_stage().state.outputs),
        vertices_(vertices),
        assembled_(assembled),
        options_(options) {}

  std::optional<Shape> run(const Shape* whole) {
    if (raster_.viewports.size() > 1) {
      const uint32_t index = header_field(gen::vue::viewport_component, "the viewport index");
      shape_.primitive.viewport = index < raster_.viewports.size() ? index : 0;
    }
    shape_.area = drawable_area(raster_, viewport());
    std::vector<ClipVertex> corners;
    for (unsigned i = 0; i < assembled_.count; ++i) corners.push_back(clip_vertex(corner(i)));
    if (is_culled_by_distance(corners)) return std::nullopt;
    for (unsigned i = 0; i < 3; ++i) place_corner(i, corners[i < corners.size() ? i : 0]);

    if (!raster_.window_space) corners = clip(std::move(corners), raster_, viewport(), clip_mask());
    if (corners.size() < assembled_.count) return std::nullopt;
    for (const ClipVertex& vertex : corners) shape_.outline.push_back(to_window(vertex));
    const bool visible = assembled_.count == 1   ? expand_point()
                         : assembled_.count == 2 ? expand_line()
                                                 : face_triangle();
    if (!visible) return std::nullopt;
    if (whole) {
      shape_.primitive.back_facing = whole->primitive.back_facing;
      shape_.depth_bias = whole->depth_bias;
    }
    for (double& depth : shape_.primitive.depth) depth += shape_.depth_bias;

    if (raster_.layered)
      shape_.primitive.layer = header_field(gen::vue::layer_component, "the layer") &
                               low_bits(gen::thread_header::layer_bits);
    for (unsigned i = 0; i < draw_.fragment.state.fragment.attribute_count; ++i)
      shape_.primitive.attributes.push_back(attribute(i));
    if (assembled_.count == 3 && !draw_.setup.kernels.empty()) {
      const unsigned provoking = std::ranges::find(assembled_.vertices, assembled_.provoking) -
                                 std::ranges::begin(assembled_.vertices);
      run_setup_thread(draw_.setup, {&corner(0), &corner(1), &corner(2)}, provoking % 3,
                       shape_.primitive, options_);
    }
    return std::move(shape_);
  }

 private:
  const Vertex& corner(unsigned index) const { return vertices_[assembled_.vertices[index]]; }
  const Vertex& provoking() const { return vertices_[assembled_.provoking]; }
  const Viewport& viewport() const { return raster_.viewports[shape_.primitive.viewport]; }
  unsigned clip_mask() const { return outputs_.clip_distance_mask & raster_.clip_distance_enables; }
  unsigned cull_mask() const { return outputs_.cull_distance_mask; }

  uint32_t defined(const Vertex& vertex, unsigned slot, unsigned component,
                   const char* what) const {
    if (options_.trap_undefined && (slot_of(vertex, slot).undefined >> component & 1))
      throw Trap(fmt::format("{} of a vertex is undefined", what));
    return slot_of(vertex, slot).value[component];
  }

  uint32_t header_field(unsigned component, const char* what) const {
    return defined(provoking(), gen::vue::header_slot, component, what);
  }

  ClipVertex clip_vertex(const Vertex& vertex) const {
    ClipVertex result;
    for (unsigned i = 0; i < 4; ++i)
      result.position[i] = std::bit_cast<float>(
          defined(vertex, gen::vue::position_slot + has_ndc_, i, "the position"));
    for (unsigned i = 0; i < 8; ++i) {
      if (!((clip_mask() | cull_mask()) >> i & 1)) continue;
      result.distances[i] = std::bit_cast<float>(defined(
          vertex, gen::vue::clip_distance_slot + has_ndc_ + i / 4, i % 4, "a clip distance"));
    }
    if (has_ndc_ && !raster_.window_space) check_derived_outputs(vertex, result);
    return result;
  }

  // The hardware rasterises from the NDC slot, and clips only where the flags say that it must. So
  // both have to agree with the position and the distances.
  void check_derived_outputs(const Vertex& vertex, const ClipVertex& clip) const {
    const double w = clip.position[3];
    for (unsigned i = 0; i < 4; ++i) {
      const double found =
          std::bit_cast<float>(defined(vertex, gen::vue::ndc_slot, i, "the NDC slot"));
      const double expected = (i < 3 ? clip.position[i] : 1) / w;
      if (std::abs(w) > 1e-30 && std::abs(w) < 1e30 && std::abs(expected) < 1e30 &&
          std::abs(found - expected) > 1e-5 * (1 + std::abs(expected)))
        throw Trap("S15: the NDC slot is not the position divided by its w");
    }
    const uint32_t flags =
        defined(vertex, gen::vue::header_slot, gen::vue::point_size_component, "the header");
    for_each_bit(clip_mask(), [&](unsigned i) {
      if ((flags >> i & 1) != (clip.distances[i] < 0))
        throw Trap("S15: a clip flag disagrees with its distance");
    });
  }

  bool is_culled_by_distance(std::span<const ClipVertex> corners) const {
    for (unsigned i = 0; i < 8; ++i) {
      const auto is_outside = [=](const ClipVertex& vertex) { return vertex.distances[i] < 0; };
      if ((cull_mask() >> i & 1) && std::ranges::all_of(corners, is_outside)) return true;
    }
    return false;
  }

  // The planes are valid even for a vertex behind the eye. Only w = 0 has no projection, so it is
  // replaced with a tiny value.
  double inverse_w(const ClipVertex& vertex) const {
    return raster_.window_space ? 1 : 1 / (vertex.position[3] == 0 ? 1e-9 : vertex.position[3]);
  }

  double window_coordinate(const ClipVertex& vertex, unsigned axis) const {
    if (raster_.window_space) return vertex.position[axis];
    return vertex.position[axis] * inverse_w(vertex) * viewport().scale[axis] +
           viewport().offset[axis];
  }

  WindowPoint to_window(const ClipVertex& vertex) const {
    return {window_coordinate(vertex, 0), window_coordinate(vertex, 1)};
  }

  void place_corner(unsigned index, const ClipVertex& vertex) {
    window_[index] = snapped(to_window(vertex));
    shape_.primitive.depth[index] = window_coordinate(vertex, 2);
    shape_.primitive.inverse_w[index] = inverse_w(vertex);
  }

  // A point's two weights are its s and t coordinates.
  bool expand_point() {
    float size = raster_.point_size;
    if (outputs_.writes_point_size) {
      const uint32_t bits = header_field(gen::vue::point_size_component, "the point size");
      size = has_ndc_ ? (bits >> gen::vue::packed_point_size_shift &
                         low_bits(gen::vue::packed_point_size_bits)) /
                            8.0f
                      : std::bit_cast<float>(bits);
    }
    const double half = std::clamp(size, 0.125f, largest_point) / 2;
    const auto [x, y] = window_[0];
    shape_.outline = {
        {x - half, y - half}, {x + half, y - half}, {x + half, y + half}, {x - half, y + half}};
    const double slope = 0.5 / half;
    shape_.primitive.weights = {plane_from(shape_.outline[0], slope, 0),
                                raster_.point_origin_at_top
                                    ? plane_from(shape_.outline[0], 0, slope)
                                    : plane_from(shape_.outline[3], 0, -slope)};
    return true;
  }

  // A line is a parallelogram, as thick as its width along the minor axis.
  bool expand_line() {
    const double dx = window_[1].x - window_[0].x, dy = window_[1].y - window_[0].y;
    if (dx == 0 && dy == 0) return false;
    const bool is_wide = std::abs(dx) >= std::abs(dy);
    const double half = std::max(raster_.line_width, 1.0f) / 2;
    const WindowPoint a = shape_.outline[0], b = shape_.outline[1],
                      side{is_wide ? 0 : half, is_wide ? half : 0};
    shape_.outline = {{a.x - side.x, a.y - side.y},
                      {b.x - side.x, b.y - side.y},
                      {b.x + side.x, b.y + side.y},
                      {a.x + side.x, a.y + side.y}};
    shape_.primitive.weights[0] =
        plane_from(window_[0], is_wide ? 1 / dx : 0, is_wide ? 0 : 1 / dy);
    return true;
  }

  bool face_triangle() {
    const auto [a, b, c] = window_;
    const double area = signed_area(window_);
    if (area == 0) return false;
    shape_.primitive.weights = {plane_from(a, (c.y - a.y) / area, (a.x - c.x) / area),
                                plane_from(a, (a.y - b.y) / area, (b.x - a.x) / area)};
    if (draw_.topology == Topology::rectangles) {
      shape_.outline.push_back({a.x - b.x + c.x, a.y - b.y + c.y});
      return true;
    }
    const bool back = (signed_area(shape_.outline) > 0) != (raster_.front == Winding::clockwise);
    shape_.primitive.back_facing = back;
    shape_.fill = back ? raster_.back_fill : raster_.front_fill;
    shape_.depth_bias = depth_bias();
    return back ? !raster_.cull_back : !raster_.cull_front;
  }

  double depth_bias() const {
    const auto [constant, slope, clamp, fills] = raster_.depth_bias;
    if ((constant == 0 && slope == 0) || !(fills >> static_cast<unsigned>(shape_.fill) & 1) ||
        draw_.depth.surface.type == SurfaceType::null)
      return 0;
    const std::array<double, 3>& depth = shape_.primitive.depth;
    const auto [first, second] = shape_.primitive.weights;
    const double rise1 = depth[1] - depth[0], rise2 = depth[2] - depth[0];
    const double steepest = std::max(std::abs(first.per_x * rise1 + second.per_x * rise2),
                                     std::abs(first.per_y * rise1 + second.per_y * rise2));
    const FormatInfo& format = info_of(draw_.depth.surface.format);
    int exponent = 0;
    if (format.numeric == Numeric::floating) std::frexp(std::ranges::max(depth), &exponent);
    const double step = std::ldexp(1, exponent - std::min<int>(format.channels[0].bits, 24));
    double bias = slope * steepest + constant * step;
    if (clamp != 0)
      bias = clamp > 0 ? std::min<double>(bias, clamp) : std::max<double>(bias, clamp);
    return bias;
  }

  using Components = std::array<Primitive::Component, 4>;

  static Components constant(const Texel& value) {
    return {{{.a0 = value[0]}, {.a0 = value[1]}, {.a0 = value[2]}, {.a0 = value[3]}}};
  }

  Components attribute(unsigned index) const {
    const gen::FragmentState& state = draw_.fragment.state.fragment;
    if (assembled_.count == 1 && (state.point_coordinate_mask >> index & 1)) {
      Components coordinate = constant(to_texel({0, 0, 0, 1}));
      coordinate[0].delta1 = coordinate[1].delta2 = 1;
      return coordinate;
    }
    const gen::AttributeSource source = index < state.sources.size()
                                            ? state.sources[index]
                                            : gen::AttributeSource{static_cast<uint8_t>(index)};
    const unsigned slot =
        source.slot + (source.back_face_reads_next && shape_.primitive.back_facing);
    // What lies beyond the read length was never fetched.
    const unsigned in_entry = slot < state.read_length * 2u ? state.read_offset * 2 + slot : ~0u;
    Components components = interpolated(in_entry, state.flat_mask >> index & 1);
    if (source.constant == Constant::none) return components;
    for_each_bit(source.constant_components & 0xF,
                 [&](unsigned i) { components[i] = {.a0 = value_of(source.constant)[i]}; });
    return components;
  }

  Texel value_of(Constant which) const {
    switch (which) {
      case Constant::zero_zero_zero_one: return to_texel({0, 0, 0, 1});
      case Constant::one: return to_texel({1, 1, 1, 1});
      case Constant::primitive_id:
        return {assembled_.id, assembled_.id, assembled_.id, assembled_.id};
      default: return {};
    }
  }

  Components interpolated(unsigned slot, bool flat) const {
    const auto at = [&](unsigned i) -> const Slot& {
      return slot_of(flat ? provoking() : corner(i), slot);
    };
    Components components = constant(at(0).value);
    for (unsigned i = 0; i < 4; ++i) {
      components[i].undefined = (at(0).undefined | at(1).undefined | at(2).undefined) >> i & 1;
      if (flat) continue;
      components[i].delta1 = to_color(at(1).value)[i] - to_color(at(0).value)[i];
      components[i].delta2 = to_color(at(2).value)[i] - to_color(at(0).value)[i];
    }
    return components;
  }

  const Draw& draw_;
  const RasterState& raster_;
  const gen::VertexOutputs& outputs_;
  std::span<const Vertex> vertices_;
  const Assembled& assembled_;
  const Options& options_;
  const bool has_ndc_ = draw_.has(isa::Feature::setup_kernel);
  std::array<WindowPoint, 3> window_;  // The original corners, before clipping.
  Shape shape_;
};

}  // namespace

std::optional<Shape> set_up(const Draw& draw, std::span<const Vertex> vertices,
                            const Assembled& assembled, const Options& options,
                            const Shape* whole) {
  return Setup(draw, vertices, assembled, options).run(whole);
}

}  // namespace genslc::sim
