#include "tools/genslc-run/check/machine_i915.h"

#include "tools/genslc-run/check/scene.h"
#include "tools/genslc-run/launch_i915.h"

namespace genslc::tools {
namespace {

using ir::Builtin;

Cell float_cell(float value) { return Cell::of(std::bit_cast<uint32_t>(value), ir::Type::f32); }

// Makes up the vertices for a fragment stage that is checked without a vertex stage.
std::vector<i915::Vertex> random_vertices(const ir::Interface& interface, World& world) {
  std::vector<i915::Vertex> vertices(3);
  for (const ir::Varying& input : interface.inputs) {
    for (unsigned i = 0; i < 3 * input.type.rows; ++i) {
      const int32_t place = input.places[i / 3];
      if (place == ir::unassigned) continue;
      std::vector<float>& varyings = vertices[i % 3].varyings;
      varyings.resize(std::max<size_t>(varyings.size(), place + 1));
      const uint64_t bits = world.input(input, i % 3, i / 3);
      const ir::Type type = input.type.scalar();
      varyings[place] = type.is_float() ? static_cast<float>(ir::to_double(bits, type))
                                        : static_cast<float>(ir::to_signed(bits, type));
    }
  }
  return vertices;
}

// Only positions are recorded. Other varyings are checked through the fragment stage's results.
void record_positions(const ir::Interface& interface, std::span<const i915::Vertex> vertices,
                      Outcome& outcome) {
  for (const ir::Varying& output : interface.outputs) {
    if (output.builtin != Builtin::position) continue;
    std::vector<Cell>& cells = outcome[output_label(ir::Stage::vertex, output)];
    for (const i915::Vertex& vertex : vertices) {
      for (const float coordinate : vertex.position) cells.push_back(float_cell(coordinate));
    }
  }
}

Cell cell_of(const ir::Varying& output, unsigned component, const sim::PixelOutput& write) {
  const bool is_depth = output.builtin == Builtin::frag_depth;
  const unsigned channel = output.component + component;
  Cell cell =
      float_cell(is_depth ? write.depth.value_or(0) : sim::to_color(write.color).at(channel));
  if (is_depth ? !write.depth : (write.undefined >> channel & 1) != 0)
    cell.state = Cell::State::undefined;
  return cell;
}

void record_pixel(const ir::Interface& interface, unsigned pixel, const sim::PixelOutput& write,
                  Outcome& outcome) {
  outcome[survivors][pixel] = Cell::of(1, ir::Type::boolean);
  for (const ir::Varying& output : interface.outputs) {
    std::vector<Cell>& cells = outcome[output_label(ir::Stage::fragment, output)];
    cells.resize(size_t{Scene::pixels} * output.type.rows);
    for (unsigned c = 0; c < output.type.rows; ++c)
      cells[pixel * output.type.rows + c] = cell_of(output, c, write);
  }
}

}  // namespace

Outcome run_i915(const backend::i915::CompiledProgram& program, std::span<const ir::Shader> shaders,
                 Trial trial) {
  Scene scene(trial);
  World world(trial);
  I915Driver driver(
      program, {std::bind_front(&World::binding, &world), std::bind_front(&World::input, &world),
                Scene::first_vertex, Scene::instance, Scene::first_instance});
  Outcome outcome;
  const std::vector<i915::Vertex> vertices = program.vertex
                                                 ? driver.run_vertex_stage(Scene::vertices)
                                                 : random_vertices(program.interface, world);
  if (program.vertex) record_positions(shaders.front().interface, vertices, outcome);

  const sim::i915::Shader shader = driver.bind_fragment_stage();
  set_attributes(scene.triangle, shader, {vertices.data(), &vertices[1], &vertices[2]},
                 vertices[0]);
  for (unsigned pixel = 0; pixel < Scene::pixels; ++pixel)
    outcome[survivors].push_back(scene.is_lit(pixel) ? Cell::of(0, ir::Type::boolean) : Cell{});
  for (unsigned first = 0; first < Scene::pixels; first += 4) {
    for (const sim::PixelOutput& write :
         run_quad(shader, scene.triangle, scene.quads.corners[first / 4],
                  scene.quads.lit >> first & 0xF))
      record_pixel(shaders.back().interface, first + write.channel, write, outcome);
  }
  return outcome;
}

}  // namespace genslc::tools
