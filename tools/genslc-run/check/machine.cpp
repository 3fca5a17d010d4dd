#include "tools/genslc-run/check/machine.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/dispatch.h"
#include "sim/pipeline/setup.h"
#include "sim/setup_thread.h"
#include "tools/genslc-run/check/entries.h"
#include "tools/genslc-run/check/scene.h"

namespace genslc::tools {
namespace {

using backend::CompiledStage;
using ir::Builtin;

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

  Outcome run(StageSet excused) {
    for (stage_ = 0; stage_ < object_.stages.size(); ++stage_) {
      const sim::Shader shader = bound_shader();
      options_.trap_undefined = !excused[static_cast<size_t>(shaders_[stage_].stage())];
      switch (stage().state.stage) {
        case gen::Stage::vertex: run_vertices(shader); break;
        case gen::Stage::tess_control: run_control(shader); break;
        case gen::Stage::tess_evaluation: run_evaluation(shader); break;
        case gen::Stage::geometry: run_geometry(shader); break;
        case gen::Stage::fragment:
          if (stage_ == 0 || !vertices_.empty()) run_pixels(shader);
          break;
        case gen::Stage::compute: sim::dispatch(shader, scene_.workgroups, options_); break;
        case gen::Stage::setup: throw sim::Trap("a setup kernel runs only in a draw");
      }
    }
    record_memory(shaders_, world_, outcome_);
    return std::move(outcome_);
  }

 private:
  const CompiledStage& stage() const { return object_.stages[stage_]; }
  // Passes only append to an interface, so indices into the source's interface are also valid in
  // the compiled stage's.
  const ir::Interface& source_interface() const { return shaders_[stage_].interface; }

  sim::Shader bound_shader() {
    const auto resource = std::bind_front(&World::binding, &world_, shaders_[stage_].stage());
    sim::Shader shader = bind(*object_.target, stage(),
                              {.resource = resource, .workgroup_count = scene_.workgroups});
    shader.kernels = {kernels_[stage_]};
    shader.memory_at = std::bind_front(&World::device_memory, &world_);
    return shader;
  }

  sim::Slot fetch(backend::VertexAttribute attribute, unsigned vertex) {
    using Kind = backend::VertexAttribute::Kind;
    if (attribute.kind == Kind::draw_parameters)
      return {{Scene::first_vertex, Scene::first_instance}};
    if (attribute.kind == Kind::draw_id) return {};
    sim::Slot slot{.undefined = 0xF};
    for (const ir::Varying& input : source_interface().inputs) {
      if (input.location != static_cast<int32_t>(attribute.location) ||
          (input.component >= 4) != (attribute.kind == Kind::input_upper))
        continue;
      for (unsigned c = 0; c < input.type.rows; ++c) {
        slot.value.at(input.component % 4 + c) = world_.input(input, vertex, c);
        slot.undefined &= ~(1U << (input.component % 4 + c));
      }
    }
    return slot;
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
    record_vertices();
  }

  Entries entries() const {
    return {*object_.target, stage(), source_interface(), stage_ + 1 < shaders_.size()};
  }

  void record_vertices() {
    std::vector<const sim::Vertex*> all;
    for (const sim::Vertex& vertex : vertices_) all.push_back(&vertex);
    entries().record_vertices(all, outcome_);
  }

  sim::InputPrimitive primitive(unsigned number) {
    sim::InputPrimitive primitive{.id = Scene::first_primitive + number};
    for (unsigned i = number; i < number + source_interface().modes.input_vertices; ++i) {
      primitive.vertices.push_back(stage_ == 0 ? entries().invent_vertex(world_, i)
                                               : vertices_[i % vertices_.size()]);
    }
    return primitive;
  }

  void run_control(const sim::Shader& shader) {
    patch_ = sim::run_control_threads(shader, {{primitive(0)}}, options_).front();
    entries().record_patch(patch_, outcome_);
  }

  void run_evaluation(const sim::Shader& shader) {
    if (stage_ == 0) patch_ = entries().invent_patch(world_);
    vertices_ = sim::run_evaluation_threads(shader, patch_, Scene::first_primitive, scene_.points,
                                            options_);
    record_vertices();
  }

  void run_geometry(const sim::Shader& shader) {
    const ir::Modes& modes = source_interface().modes;
    std::vector<sim::InputPrimitive> primitives;
    for (unsigned i = 0; i < Scene::primitives(modes); ++i) primitives.push_back(primitive(i));
    const std::vector<sim::Emitted> invocations =
        sim::run_geometry_threads(shader, primitives, options_);
    vertices_.clear();
    std::vector<const sim::Vertex*> all;
    for (const sim::Emitted& emitted : invocations) {
      for (size_t i = 0; i < modes.output_vertices; ++i) {
        const bool exists = i < emitted.size();
        const bool is_in_strip = exists && modes.primitive != ir::Primitive::points;
        all.push_back(exists ? &emitted[i].slots : nullptr);
        if (exists) vertices_.push_back(emitted[i].slots);
        outcome_[vertex_streams].push_back(
            Cell::of(exists ? emitted[i].stream : not_emitted, ir::Type::i32));
        outcome_[strip_starts].push_back(
            is_in_strip ? Cell::of(i == 0 || emitted[i - 1].ends_strip, ir::Type::boolean)
                        : Cell{});
      }
    }
    entries().record_vertices(all, outcome_);
  }

  // Uses the simulator's own triangle setup, so that the launch state decides which attributes the
  // shader gets.
  sim::Primitive set_up_triangle(const sim::Shader& shader) {
    const size_t produced = vertices_.size();
    for (unsigned i = produced; i < 3; ++i)
      vertices_.push_back(stage_ == 0 ? entries().invent_vertex(world_, i)
                                      : sim::Vertex(vertices_[i % produced]));
    const sim::Color corners[] = {{0, 0, 0, 1}, {8, 0, 0, 1}, {0, 8, 0, 1}};
    for (unsigned i = 0; i < 12; ++i) {
      put(vertices_[i / 4], 4 * gen::vue::position_slot_of(*object_.target) + i % 4,
          sim::to_texel(corners[i / 4])[i % 4]);
    }
    const sim::Draw draw{.fragment = {.state = shader.state, .kernels = shader.kernels},
                         .raster = {.window_space = true}};
    const sim::Assembled first_three{.vertices = {0, 1, 2}, .count = 3};
    sim::Primitive triangle = scene_.triangle;
    triangle.attributes =
        sim::set_up(draw, vertices_, first_three, options_).value().primitive.attributes;
    // Point coordinates are supplied as the triangle's two barycentric weights.
    for (size_t i = 0; i < triangle.attributes.size(); ++i) {
      if ((shader.state.fragment.point_coordinate_mask >> i & 1) == 0) continue;
      triangle.attributes[i] = {{{.delta1 = 1}, {.delta2 = 1}}};
    }
    if (stage().setup && shader.state.fragment.point_coordinate_mask == 0) {
      sim::run_setup_thread(load_setup(*object_.target, stage()),
                            {vertices_.data(), &vertices_[1], &vertices_[2]}, first_three.provoking,
                            triangle, options_);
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

  void record_write(unsigned pixel, const sim::PixelOutput& write) {
    const backend::Surface& surface = stage().layout.surfaces.at(write.surface);
    const bool has_color = surface.kind == backend::Surface::Kind::render_target;
    if (has_color && surface.index != write.target)
      throw sim::Trap("the blend state is another target's");
    outcome_[survivors].at(pixel) = Cell::of(1, ir::Type::boolean);
    for (const ir::Varying& output : source_interface().outputs) {
      Cell* cells = &outcome_[output_label(ir::Stage::fragment, output)][pixel * output.type.rows];
      if (output.builtin == Builtin::frag_depth) {
        *cells =
            cell_of(std::bit_cast<uint32_t>(write.depth.value_or(0)), output.type, !write.depth);
      } else if (output.builtin == Builtin::frag_stencil) {
        *cells = cell_of(write.stencil.value_or(0), output.type, !write.stencil);
      } else if (output.builtin == Builtin::sample_mask) {
        *cells = Cell::of(write.sample_mask, output.type);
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
  sim::Options options_;
  Scene scene_;
  World world_;
  size_t stage_ = 0;
  std::vector<sim::Vertex> vertices_;
  sim::Vertex patch_;
  Outcome outcome_;
};

}  // namespace

Outcome run_machine(const driver::Object& object, const Kernels& kernels,
                    std::span<const ir::Shader> shaders, Trial trial, const sim::Options& options,
                    StageSet excused) {
  return Machine(object, kernels, shaders, trial, options).run(excused);
}

}  // namespace genslc::tools
