#include "tools/genslc-run/check/machine.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/dispatch.h"
#include "sim/pipeline/setup.h"
#include "tools/genslc-run/check/scene.h"

namespace genslc::tools {
namespace {

using backend::CompiledStage;
using ir::Builtin;

// Where in a vertex's entry a component is, as 4 * slot + channel, if it is there at all.
std::optional<unsigned> entry_place(const CompiledStage& stage, const ir::Varying& varying,
                                    unsigned component) {
  namespace vue = gen::vue;
  const auto clip_distances =
      static_cast<unsigned>(std::bit_width(stage.state.outputs.clip_distance_mask));
  switch (varying.builtin) {
    case Builtin::position: return 4 * vue::position_slot + component;
    case Builtin::point_size: return vue::point_size_component;
    case Builtin::layer: return vue::layer_component;
    case Builtin::viewport: return vue::viewport_component;
    case Builtin::clip_distance: return 4 * vue::clip_distance_slot + varying.location;
    case Builtin::cull_distance:
      return 4 * vue::clip_distance_slot + clip_distances + varying.location;
    default:
      if (varying.places[component] == ir::unassigned) return std::nullopt;
      return 4 * stage.layout.first_varying_slot + varying.places[component];
  }
}

Cell cell_of(uint32_t bits, ir::Type type, bool is_undefined) {
  return {bits, type.scalar(), is_undefined ? Cell::State::undefined : Cell::State::present};
}

class Machine {
 public:
  Machine(const driver::Object& object, const Kernels& kernels, std::span<const ir::Shader> shaders,
          Trial trial, const sim::Options& options)
      : object_(object),
        kernels_(kernels),
        shaders_(shaders),
        options_(options),
        scene_(trial),
        world_(trial) {}

  Outcome run() {
    for (stage_ = 0; stage_ < object_.stages.size(); ++stage_) {
      const sim::Shader shader = bound_shader();
      switch (stage().state.stage) {
        case gen::Stage::vertex: run_vertices(shader); break;
        case gen::Stage::fragment: run_pixels(shader); break;
        case gen::Stage::compute: sim::dispatch(shader, scene_.workgroups, options_); break;
        default: throw sim::Trap("the check does not run this stage");
      }
    }
    record_memory(shaders_, world_, outcome_);
    return std::move(outcome_);
  }

 private:
  const CompiledStage& stage() const { return object_.stages[stage_]; }
  // Passes add to an interface but keep its order, so indices into this one hold for the stage's.
  const ir::Interface& source_interface() const { return shaders_[stage_].interface; }

  sim::Shader bound_shader() {
    const auto resource = std::bind_front(&World::binding, &world_, shaders_[stage_].stage());
    sim::Shader shader =
        bind(stage(), {.resource = resource, .workgroup_count = scene_.workgroups});
    shader.kernels = {kernels_[stage_]};
    return shader;
  }

  sim::Slot fetch(backend::VertexAttribute attribute, unsigned vertex) {
    using Kind = backend::VertexAttribute::Kind;
    if (attribute.kind == Kind::draw_parameters)
      return {{Scene::first_vertex, Scene::first_instance}};
    if (attribute.kind == Kind::draw_id) return {};
    sim::Slot slot{.undefined = 0xF};
    for (const ir::Varying& input : source_interface().inputs) {
      if (input.location != static_cast<int32_t>(attribute.location)) continue;
      for (unsigned c = 0; c < input.type.rows; ++c) {
        slot.value.at(input.component + c) = world_.input(input, vertex, c);
        slot.undefined &= ~(1U << (input.component + c));
      }
    }
    return slot;
  }

  static void put(sim::Vertex& vertex, unsigned place, uint32_t bits) {
    if (place / 4 >= vertex.size()) vertex.resize(place / 4 + 1, {.undefined = 0xF});
    vertex[place / 4].value[place % 4] = bits;
    vertex[place / 4].undefined &= ~(1U << place % 4);
  }

  void run_vertices(const sim::Shader& shader) {
    for (unsigned v = 0; v < Scene::vertices; ++v) {
      sim::Vertex& vertex = vertices_.emplace_back();
      for (const backend::VertexAttribute attribute : stage().layout.attributes) {
        vertex.push_back(fetch(attribute, v));
      }
      const gen::VertexState& state = stage().state.vertex;
      for (const auto& [id, value] :
           {std::pair(state.vertex_id, v), std::pair(state.instance_id, Scene::instance)}) {
        if (id.enabled) put(vertex, 4 * id.attribute + id.component, value);
      }
    }
    sim::run_vertex_thread(shader, vertices_, options_);
    for (size_t i = 0; i < source_interface().outputs.size(); ++i) {
      outcome_[output_label(ir::Stage::vertex, source_interface().outputs[i])] =
          vertex_cells(stage().interface.outputs[i]);
    }
  }

  std::vector<Cell> vertex_cells(const ir::Varying& output) const {
    const bool is_linked = object_.stages.size() > 1;
    std::vector<Cell> cells;
    for (const sim::Vertex& vertex : vertices_) {
      for (unsigned c = 0; c < output.type.rows; ++c) {
        const std::optional<unsigned> place = entry_place(stage(), output, c);
        if (place && *place / 4 < vertex.size()) {
          const sim::Slot& slot = vertex[*place / 4];
          cells.push_back(
              cell_of(slot.value[*place % 4], output.type, slot.undefined >> *place % 4 & 1));
        } else {
          cells.push_back(is_linked && !place ? Cell{} : cell_of(0, output.type, true));
        }
      }
    }
    return cells;
  }

  void invent_vertices() {
    vertices_.resize(3);
    for (size_t i = 0; i < source_interface().inputs.size(); ++i) {
      const ir::Varying& input = source_interface().inputs[i];
      for (unsigned c = 0; c < input.type.rows; ++c) {
        const std::optional<unsigned> place = entry_place(stage(), stage().interface.inputs[i], c);
        for (unsigned v = 0; v < 3 && place; ++v)
          put(vertices_[v], *place, world_.input(input, v, c));
      }
    }
  }

  // The simulator's own setup picks the attributes, as the launch state tells it to.
  sim::Primitive set_up_triangle(const sim::Shader& shader) {
    if (vertices_.empty()) invent_vertices();
    const sim::Color corners[] = {{0, 0, 0, 1}, {8, 0, 0, 1}, {0, 8, 0, 1}};
    for (unsigned i = 0; i < 12; ++i) {
      put(vertices_[i / 4], 4 * gen::vue::position_slot + i % 4,
          sim::to_texel(corners[i / 4])[i % 4]);
    }
    const sim::Draw draw{.fragment = {.state = shader.state}, .raster = {.window_space = true}};
    const sim::Assembled first_three{.vertices = {0, 1, 2}, .count = 3};
    sim::Primitive triangle = scene_.triangle;
    triangle.attributes =
        sim::set_up(draw, vertices_, first_three, options_).value().primitive.attributes;
    // As on a point, whose coordinates are the two weights.
    for (size_t i = 0; i < triangle.attributes.size(); ++i) {
      if ((shader.state.fragment.point_coordinate_mask >> i & 1) == 0) continue;
      triangle.attributes[i] = {{{.delta1 = 1}, {.delta2 = 1}}};
    }
    return triangle;
  }

  void run_pixels(const sim::Shader& shader) {
    const sim::Primitive triangle = set_up_triangle(shader);
    std::vector<Cell>& alive = outcome_[survivors];
    for (unsigned pixel = 0; pixel < Scene::pixels; ++pixel) {
      alive.push_back(scene_.is_lit(pixel) ? Cell::of(0, ir::Type::boolean) : Cell{});
    }
    for (const ir::Varying& output : source_interface().outputs) {
      if (!is_observable(output)) continue;
      outcome_[output_label(ir::Stage::fragment, output)].resize(Scene::pixels * output.type.rows);
    }
    sim::Kernel& kernel = *kernels_[stage_];
    for (unsigned first = 0; first < Scene::pixels; first += kernel.simd()) {
      sim::Quads quads{.lit = scene_.quads.lit >> first & ~0U >> (32 - kernel.simd())};
      std::copy_n(&scene_.quads.corners[first / 4], kernel.simd() / 4, quads.corners.begin());
      const auto sink = [&](std::span<const sim::PixelOutput> writes) {
        for (const sim::PixelOutput& write : writes) record_write(first + write.channel, write);
      };
      sim::run_fragment_thread(shader, kernel, triangle, quads, sink, options_);
    }
    mark_missing_writes();
  }

  // The simulator has one sample and no stencil.
  static bool is_observable(const ir::Varying& output) {
    return output.builtin != Builtin::sample_mask && output.builtin != Builtin::frag_stencil;
  }

  void record_write(unsigned pixel, const sim::PixelOutput& write) {
    const backend::Surface& surface = stage().layout.surfaces.at(write.surface);
    const bool has_color = surface.kind == backend::Surface::Kind::render_target;
    if (has_color && surface.index != write.target)
      throw sim::Trap("the blend state is another target's");
    outcome_[survivors].at(pixel) = Cell::of(1, ir::Type::boolean);
    for (const ir::Varying& output : source_interface().outputs) {
      if (!is_observable(output)) continue;
      Cell* cells = &outcome_[output_label(ir::Stage::fragment, output)][pixel * output.type.rows];
      if (output.builtin == Builtin::frag_depth) {
        *cells =
            cell_of(std::bit_cast<uint32_t>(write.depth.value_or(0)), output.type, !write.depth);
      } else if (has_color && output.location == static_cast<int32_t>(surface.index)) {
        const sim::Texel& color = output.blend_index == 0 ? write.color : write.second_color;
        for (unsigned c = 0; c < output.type.rows; ++c) {
          const unsigned channel = output.component + c;
          cells[c] = cell_of(color.at(channel), output.type,
                             write.undefined >> (4 * output.blend_index + channel) & 1);
        }
      }
    }
  }

  void mark_missing_writes() {
    for (const ir::Varying& output : source_interface().outputs) {
      if (!is_observable(output)) continue;
      std::vector<Cell>& cells = outcome_[output_label(ir::Stage::fragment, output)];
      for (size_t i = 0; i < cells.size(); ++i) {
        const bool survives = outcome_[survivors][i / output.type.rows].bits != 0;
        if (survives && cells[i].state == Cell::State::absent)
          cells[i] = cell_of(0, output.type, true);
      }
    }
  }

  const driver::Object& object_;
  const Kernels& kernels_;
  std::span<const ir::Shader> shaders_;
  const sim::Options& options_;
  Scene scene_;
  World world_;
  size_t stage_ = 0;
  std::vector<sim::Vertex> vertices_;
  Outcome outcome_;
};

}  // namespace

Outcome run_machine(const driver::Object& object, const Kernels& kernels,
                    std::span<const ir::Shader> shaders, Trial trial, const sim::Options& options) {
  return Machine(object, kernels, shaders, trial, options).run();
}

}  // namespace genslc::tools
