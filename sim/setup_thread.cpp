#include "sim/setup_thread.h"

#include <algorithm>

#include "sim/eu/thread.h"

namespace genslc::sim {
namespace {

using Point = std::array<double, 2>;  // y, then x.

// Where the weights of vertices 1 and 2 have these values.
Point point_of(const Primitive& triangle, double weight1, double weight2) {
  const auto& [a, b] = triangle.weights;
  const double determinant = a.per_x * b.per_y - a.per_y * b.per_x;
  const double u = weight1 - a.at_origin, v = weight2 - b.at_origin;
  return {(v * a.per_x - u * b.per_x) / determinant, (u * b.per_y - v * a.per_y) / determinant};
}

Slot plane_through(const Primitive& primitive, std::array<double, 3> values,
                   std::array<double, 2> origin) {
  const auto& [a, b] = primitive.weights;
  const double rise1 = values[1] - values[0], rise2 = values[2] - values[0];
  const double start =
      values[0] + rise1 * a.at(origin[0], origin[1]) + rise2 * b.at(origin[0], origin[1]);
  return {to_texel({float(rise1 * a.per_x + rise2 * b.per_x),
                    float(rise1 * a.per_y + rise2 * b.per_y), 0, float(start)}),
          0b0100};
}

bool reads_position(const gen::FragmentState& state, unsigned attribute) {
  if (attribute >= state.sources.size() || (state.point_coordinate_mask >> attribute & 1))
    return false;
  const gen::AttributeSource& source = state.sources[attribute];
  return source.constant == gen::AttributeSource::Constant::none &&
         state.read_offset * 2u + source.slot == gen::vue::ndc_slot + 1;
}

}  // namespace

void run_setup_thread(const Shader& shader, std::array<const Vertex*, 3> corners,
                      unsigned provoking, Primitive& triangle, const Options& options) {
  using namespace gen::triangle_header;
  require_one_kernel(shader, gen::Stage::setup);
  Vertex entry = unwritten_entry(shader.state);
  Thread thread(shader, *shader.kernels.front(), options, low_bits(8), {.urb = {&entry, 1}});
  RegisterFile& registers = thread.registers;
  thread.give_output_handle(0);

  std::array points = {point_of(triangle, 0, 0), point_of(triangle, 1, 0),
                       point_of(triangle, 0, 1)};
  const unsigned top = std::ranges::min_element(points) - points.begin();
  std::ranges::rotate(points, points.begin() + top);
  for (unsigned v = 0; v < 3; ++v) {
    const unsigned corner = (top + v) % 3;
    registers.set_float(thread.offset_of(0, depth_dword(v)), triangle.depth[corner]);
    registers.set_float(thread.offset_of(0, inverse_w_dword(v)), triangle.inverse_w[corner]);
    for (unsigned slot = 0; slot < thread.payload.pushed_slots; ++slot)
      thread.load_input(0, v, slot, *corners[corner], shader.state.setup.read_offset * 2 + slot);
  }
  const double dx1 = points[1][1] - points[0][1], dx2 = points[2][1] - points[0][1];
  const double dy1 = points[1][0] - points[0][0], dy2 = points[2][0] - points[0][0];
  for (const auto& [dword, value] : {std::pair(dx1_dword, dx1),
                                     {dx2_dword, dx2},
                                     {dy1_dword, dy1},
                                     {dy2_dword, dy2},
                                     {determinant_dword, dx1 * dy2 - dx2 * dy1}})
    registers.set_float(thread.offset_of(0, dword), value);
  registers.set(thread.offset_of(0, facing_dword),
                triangle_list | triangle.back_facing << back_facing_bit);
  registers.set(thread.offset_of(0, provoking_vertex_dword), (provoking + 3 - top) % 3);
  thread.run();
  triangle.planes = std::move(entry);
  triangle.plane_origin = {points[0][1], points[0][0]};
}

Vertex planes_of(const Primitive& primitive, const gen::FragmentState& state,
                 std::array<double, 2> origin) {
  Vertex planes(primitive.attributes.size() * 4, {.undefined = 0xF});
  for (unsigned index = 0; index < planes.size(); ++index) {
    const unsigned attribute = index / 4;
    const Primitive::Component& component = primitive.attributes[attribute][index % 4];
    if (reads_position(state, attribute)) {
      if (index % 4 >= 2)
        planes[index] = plane_through(
            primitive, index % 4 == 2 ? primitive.depth : primitive.inverse_w, origin);
    } else if (component.undefined) {
      continue;
    } else if (state.flat_mask >> attribute & 1) {
      planes[index] = {{0, 0, 0, component.a0}, 0b0100};
    } else {
      const double first = std::bit_cast<float>(component.a0);
      std::array values = {first, first + component.delta1, first + component.delta2};
      for (unsigned v = 0; v < 3 && !(state.linear_mask >> attribute & 1); ++v)
        values[v] *= primitive.inverse_w[v];
      planes[index] = plane_through(primitive, values, origin);
    }
  }
  return planes;
}

}  // namespace genslc::sim
