#include "tools/genslc-run/script/drawing.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/dispatch.h"
#include "sim/i915/draw.h"
#include "tools/genslc-run/launch_i915.h"
#include "tools/genslc-run/script/queries.h"

namespace genslc::tools {
namespace {

constexpr uint32_t largest_count = 1U << 20;

sim::Topology read_topology(Words& words) {
  using enum sim::Topology;
  return words.choose<sim::Topology>({{"GL_POINTS", points},
                                      {"GL_LINES", lines},
                                      {"GL_LINE_STRIP", line_strip},
                                      {"GL_LINE_LOOP", line_loop},
                                      {"GL_TRIANGLES", triangles},
                                      {"GL_TRIANGLE_STRIP", triangle_strip},
                                      {"GL_TRIANGLE_FAN", triangle_fan},
                                      {"GL_QUADS", quads},
                                      {"GL_QUAD_STRIP", quad_strip},
                                      {"GL_POLYGON", polygon},
                                      {"GL_LINES_ADJACENCY", lines_adjacency},
                                      {"GL_LINE_STRIP_ADJACENCY", line_strip_adjacency},
                                      {"GL_TRIANGLES_ADJACENCY", triangles_adjacency},
                                      {"GL_TRIANGLE_STRIP_ADJACENCY", triangle_strip_adjacency},
                                      {"GL_PATCHES", patches}});
}

sim::RasterState raster_state(const GlState& state) {
  const sim::Surface& target = state.framebuffers.drawn();
  const sim::Extent size = target.extent;
  const std::array half = {static_cast<float>(size.width) / 2, static_cast<float>(size.height) / 2,
                           0.5F};
  return {.viewports = {{half, half}},
          .bounds = {0, 0, static_cast<int>(size.width), static_cast<int>(size.height)},
          .clip_distance_enables = state.key.clip_planes,
          .layered = size.depth > 1,
          .samples = target.samples,
          .first_vertex_provokes = state.first_vertex_provokes,
          .point_origin_at_top = false};
}

// Sets a matrix as the row parameters that ARB assembly programs read.
void set_matrix_rows(Uniforms& uniforms, std::string_view name, const Matrix& m) {
  for (size_t row = 0; row < 4; ++row) {
    uniforms.set_floats(fmt::format("state.matrix.{}.row[{}]", name, row),
                        {{m[row], m[4 + row], m[8 + row], m[12 + row]}});
  }
}

// GL allows a program that has no output for the position, or none for the tessellation levels.
// What it draws is undefined, so it is run only for its writes to memory.
bool leaves_geometry_undefined(const driver::Object& object) {
  const auto lacks = [](const backend::CompiledStage& stage, ir::Builtin builtin) {
    return std::ranges::count(stage.interface.outputs, builtin, &ir::Varying::builtin) == 0;
  };
  return lacks(object.stages.end()[-2], ir::Builtin::position) ||
         std::ranges::any_of(object.stages, [&](const backend::CompiledStage& stage) {
           return stage.state.stage == gen::Stage::tess_control &&
                  lacks(stage, ir::Builtin::tess_level_outer);
         });
}

}  // namespace

bool Renderer::run(Words& words) {
  if (words.take("draw rect")) {
    draw_rectangle(words, false);
  } else if (words.take("draw instanced rect")) {
    draw_rectangle(words, true);
  } else if (words.take("draw arrays")) {
    draw_arrays(words, words.take("instanced"));
  } else if (words.take("xfb draw arrays")) {
    draw_arrays(words, false, true);
  } else if (words.take("verify query_object")) {
    expect_primitive_count(words, last_draw_);
  } else if (words.take("compute")) {
    compute(words);
  } else if (words.take("active uniform")) {
    expect_uniform_property(words, prepare(program_.has_compute_shader()).object);
  } else if (words.take("verify program_query")) {
    expect_program_property(words, prepare(program_.has_compute_shader()).object);
  } else if (state_.block_binding && words.take("verify program_interface_query")) {
    expect_block_property(words, prepare(program_.has_compute_shader()).object,
                          *state_.block_binding);
  } else {
    return false;
  }
  return true;
}

void Renderer::draw_rectangle(Words& words, bool is_instanced) {
  const bool in_pixels = words.take("ortho");
  const bool is_textured = words.take("tex");
  const bool is_patch = words.take("patch");
  const uint32_t instances = is_instanced ? words.index(largest_count) : 1;
  sim::Color place = words.color();
  if (in_pixels) {
    const sim::Extent size = state_.framebuffers.drawn().extent;
    for (size_t i = 0; i < place.size(); ++i) {
      const auto side = static_cast<float>(i % 2 == 0 ? size.width : size.height);
      place[i] = 2 * place[i] / side - (i < 2 ? 1.0F : 0.0F);
    }
  }
  Attributes attributes = state_.attributes;
  for (const char* name : {"gl_Vertex", "piglit_vertex"}) attributes.set_rectangle(name, place);
  if (is_textured) {
    const sim::Color coordinates = words.color();
    for (const char* name : {"gl_MultiTexCoord0", "piglit_texcoord"}) {
      attributes.set_rectangle(name, coordinates);
    }
  }
  sim::Draw corners{.topology = is_patch ? sim::Topology::patches : sim::Topology::triangle_strip,
                    .patch_vertices = 4,
                    .vertex_count = 4,
                    .instance_count = instances};
  draw(corners, attributes);
}

void Renderer::draw_arrays(Words& words, bool is_instanced, bool captures) {
  sim::Draw arrays{.topology = read_topology(words),
                   .patch_vertices = state_.patch_vertices,
                   .first_vertex = words.index(largest_count),
                   .vertex_count = words.index(largest_count)};
  if (is_instanced) arrays.instance_count = words.index(largest_count);
  arrays.stream_output.enabled = captures;
  draw(arrays, state_.attributes);
}

void Renderer::draw(sim::Draw& draw, const Attributes& attributes) {
  state_.key.pipeline.patch_vertices =
      draw.topology == sim::Topology::patches ? draw.patch_vertices : 0;
  draw.raster = raster_state(state_);
  if (state_.depth_test && state_.framebuffers.draws_to_window()) {
    draw.depth = {state_.framebuffers.depth(), true, true};
  }
  if (program_.target().has(isa::Feature::setup_kernel))
    state_.key.pipeline.depth_stencil = {draw.depth.test, draw.depth.write};
  const Program::Variant& variant = prepare(false);
  draw.blend[0].write_mask = state_.written_channels;
  if (variant.object.i915) return draw_on_i915(draw, *variant.object.i915, attributes);
  const backend::CompiledStage& vertex_stage = variant.object.stages.front();
  draw_parameters_ = {draw.first_vertex, draw.first_instance};
  for (const backend::VertexAttribute attribute : vertex_stage.layout.attributes) {
    draw.elements.push_back(element_of(vertex_stage, attribute, attributes));
  }
  const std::array by_stage = {&draw.vertex, &draw.tess_control, &draw.tess_evaluation,
                               &draw.geometry, &draw.fragment};
  for (size_t i = 0; i < variant.object.stages.size(); ++i) {
    sim::Shader shader = bind_stage(variant, i);
    shader.state.outputs.writes_point_size &= state_.program_point_size;
    *by_stage.at(static_cast<size_t>(shader.state.stage)) = std::move(shader);
  }
  draw.setup = load_setup(*variant.object.target, variant.object.stages.back());
  if (!draw.fragment.state.writes_memory) draw.raster.viewports[0].scissor = state_.probed_area;
  if (draw.stream_output.enabled)
    bind_capture_buffers(draw.stream_output, variant.object.stages.end()[-2]);
  sim::Options options = options_;
  options.trap_undefined = !leaves_geometry_undefined(variant.object);
  last_draw_ = sim::draw(draw, options);
}

void Renderer::bind_capture_buffers(sim::StreamOutput& output,
                                    const backend::CompiledStage& stage) {
  for (const backend::Capture& c : stage.layout.captures)
    output.capture_at(c.stream, c.buffer, c.offset, c.slot, c.first_component, c.components);
  for (uint32_t i = 0; i < output.buffers.size(); ++i)
    output.buffers[i] = {state_.capture_buffers[i], stage.interface.modes.capture_strides[i]};
}

void Renderer::draw_on_i915(sim::Draw& draw, const backend::i915::CompiledProgram& program,
                            const Attributes& attributes) {
  gen::VertexOutputs& outputs = draw.vertex.state.outputs;
  for (const ir::Varying& output : program.vertex.value().interface.outputs) {
    if (output.builtin == ir::Builtin::clip_distance)
      outputs.clip_distance_mask |= 1U << output.location;
    outputs.writes_point_size |=
        output.builtin == ir::Builtin::point_size && state_.program_point_size;
  }
  draw.fragment.surfaces = {state_.framebuffers.drawn()};
  const auto resource = [&](ir::Stage, const ir::Resource& bound, uint32_t element) {
    return binding_of(bound, element);
  };
  const auto attribute = [&](const ir::Varying& input, unsigned vertex, unsigned component) {
    return attributes.value_for(input, draw.first_vertex + vertex).at(input.component + component);
  };
  for (uint32_t instance = 0; instance < draw.instance_count; ++instance) {
    I915Driver driver(program, {resource, attribute, draw.first_vertex, instance});
    const sim::i915::Shader shader = driver.bind_fragment_stage();
    sim::i915::draw(draw, shader, driver.run_vertex_stage(draw.vertex_count), options_);
  }
}

sim::VertexElement Renderer::element_of(const backend::CompiledStage& stage,
                                        backend::VertexAttribute attribute,
                                        const Attributes& attributes) {
  using Kind = backend::VertexAttribute::Kind;
  // In a single draw without indices, the draw id and the base vertex are 0.
  if (attribute.kind == Kind::draw_id) return {.format = sim::Format::rgba32_uint};
  if (attribute.kind == Kind::draw_parameters) {
    return {.data = bytes_of(std::span<uint32_t>(draw_parameters_)),
            .format = sim::Format::rgba32_uint};
  }
  // Several inputs may share a location, and the script may use the name of any of them.
  const ir::Varying* chosen = nullptr;
  for (const ir::Varying& input : stage.interface.inputs) {
    if (input.location != static_cast<int32_t>(attribute.location) ||
        (input.component >= 4) != (attribute.kind == Kind::input_upper)) {
      continue;
    }
    if (!chosen || attributes.has(input)) chosen = &input;
  }
  if (!chosen) throw Verdict::fail("an attribute has no input");
  return attributes.element_for(*chosen);
}

void Renderer::compute(Words& words) {
  if (words.take("group size")) words.unknown();
  for (uint32_t& count : workgroups_) count = words.index(0xFFFF);
  sim::dispatch(bind_stage(prepare(true), 0), workgroups_, options_);
}

const Program::Variant& Renderer::prepare(bool is_compute) {
  ProgramKey key = is_compute ? ProgramKey{.compute = true} : state_.key;
  key.depth_mode = state_.textures.depth_mode();
  key.pipeline.emulated.textures = emulated_textures(program_.variant(key).object);
  const Program::Variant& variant = program_.variant(key);
  set_builtin_uniforms();
  uniform_blocks_.clear();
  return variant;
}

// Returns the texture state that the shader must emulate. It takes a compiled program, because only
// that says which textures are used and so which units they read.
std::vector<passes::TextureState> Renderer::emulated_textures(const driver::Object& object) const {
  std::vector<passes::TextureState> states;
  for (const backend::CompiledStage& stage : object.stages) {
    for (const backend::Surface& surface : stage.layout.surfaces) {
      if (surface.kind != backend::Surface::Kind::texture) continue;
      const ir::Resource& texture = stage.interface.resources.at(surface.index);
      passes::TextureState state =
          state_.textures.emulation(unit_of(texture, surface.element), *object.target);
      if (state == passes::TextureState{}) continue;
      state.name = texture.name;
      state.element = surface.element;
      if (std::ranges::count(states, state) == 0) states.push_back(state);
    }
  }
  return states;
}

uint32_t Renderer::unit_of(const ir::Resource& resource, uint32_t element) const {
  const uint32_t preset = resource.binding + (state_.has_binding_qualifiers ? element : 0);
  return state_.uniforms.unit_of(resource, element).value_or(preset);
}

void Renderer::set_builtin_uniforms() {
  Uniforms& uniforms = state_.uniforms;
  uniforms.set_floats("gl_ModelViewMatrix", identity);
  uniforms.set_floats("gl_ProjectionMatrix", state_.projection);
  uniforms.set_floats("gl_ModelViewProjectionMatrix", state_.projection);
  set_matrix_rows(uniforms, "modelview", identity);
  set_matrix_rows(uniforms, "projection", state_.projection);
  set_matrix_rows(uniforms, "mvp", state_.projection);
  uniforms.set_floats("gl_NormalMatrix", {{1, 0, 0, 0, 1, 0, 0, 0, 1}});
  uniforms.set_floats("gl_DepthRange.far", {{1}});
  uniforms.set_floats("gl_DepthRange.diff", {{1}});
  uniforms.set_floats(std::string(frontend::target_height_uniform),
                      {{static_cast<float>(state_.framebuffers.drawn().extent.height)}});
  for (size_t i = 0; i < state_.clip_planes.size(); ++i) {
    const sim::Color& plane = state_.clip_planes[i];
    if (plane == sim::Color{} && (state_.key.clip_planes >> i & 1) == 0) continue;
    uniforms.set_floats(fmt::format("gl_ClipPlane[{}]", i), plane);
    uniforms.set_floats(fmt::format("{}{}", frontend::clip_plane_uniform, i), plane);
  }
}

sim::Shader Renderer::bind_stage(const Program::Variant& variant, size_t stage) {
  sim::Shader shader = bind(*variant.object.target, variant.object.stages[stage],
                            {.resource = std::bind_front(&Renderer::binding_of, this),
                             .render_targets = state_.framebuffers.targets(),
                             .workgroup_count = workgroups_});
  const auto& kernels = variant.kernels[stage];
  size_t chosen = std::min(width_, kernels.size() - 1);
  // The framebuffer's sample count may rule out the widest kernel.
  if (chosen != 0 && !shader.state.has_width(kernels[chosen]->simd())) --chosen;
  shader.kernels = {kernels[chosen]};
  return shader;
}

Binding Renderer::binding_of(const ir::Resource& resource, uint32_t element) {
  if (!resource.is_memory()) {
    const uint32_t unit = unit_of(resource, element);
    return resource.kind == ir::ResourceKind::image ? state_.textures.image_binding(unit)
                                                    : state_.textures.binding(unit);
  }
  if (resource.kind == ir::ResourceKind::storage_buffer) {
    const bool holds_counters = resource.set == frontend::atomic_counter_set;
    auto& buffers = holds_counters ? state_.counter_buffers : state_.storage_buffers;
    return {sim::buffer_surface(buffers[resource.binding + element])};
  }
  if (const auto given = state_.uniform_buffers.find(resource.binding + element);
      given != state_.uniform_buffers.end() && resource.kind == ir::ResourceKind::uniform_buffer) {
    given->second.resize(std::max<size_t>(given->second.size(), resource.size));
    return {sim::buffer_surface(given->second)};
  }
  const auto [block, is_new] = uniform_blocks_.try_emplace({&resource, element});
  if (is_new) block->second = state_.uniforms.lay_out(resource, element);
  return {sim::buffer_surface(block->second)};
}

}  // namespace genslc::tools
