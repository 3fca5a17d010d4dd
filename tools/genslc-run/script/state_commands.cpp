#include <fmt/core.h>

#include <cstring>

#include "driver/tessellation.h"
#include "frontend/glsl/tokens.h"
#include "sim/tessellation_threads.h"
#include "tools/genslc-run/script/gl_state.h"

namespace genslc::tools {
namespace {

constexpr uint32_t last_light = 7;
constexpr uint32_t last_binding = 255;
constexpr uint32_t largest_buffer = 1U << 26;

struct Box {
  float left, right, bottom, top, near, far;
};

void set_orthographic(GlState& state, Box box) {
  const float scale[] = {(box.right - box.left) / 2, (box.top - box.bottom) / 2,
                         (box.near - box.far) / 2};
  const float centre[] = {(box.right + box.left) / 2, (box.top + box.bottom) / 2,
                          -(box.far + box.near) / 2};
  state.projection = identity;
  for (size_t axis = 0; axis < 3; ++axis) {
    state.projection[5 * axis] = 1 / scale[axis];
    state.projection[12 + axis] = -centre[axis] / scale[axis];
  }
}

void set_perspective(GlState& state, Box box) {
  const float x = 2 * box.near / (box.right - box.left);
  const float y = 2 * box.near / (box.top - box.bottom);
  const float a = (box.right + box.left) / (box.right - box.left);
  const float b = (box.top + box.bottom) / (box.top - box.bottom);
  const float c = (box.far + box.near) / (box.near - box.far);
  const float d = 2 * box.far * box.near / (box.near - box.far);
  state.projection = {x, 0, 0, 0, 0, y, 0, 0, a, b, c, -1, 0, 0, d, 0};
}

void ortho(Words& words, GlState& state) {
  const sim::Extent size = state.framebuffers.drawn().extent;
  const auto [left, right, bottom, top] =
      words.peek().empty()
          ? sim::Color{0, static_cast<float>(size.width), 0, static_cast<float>(size.height)}
          : words.color();
  set_orthographic(state, {left, right, bottom, top, -1, 1});
}

void frustum(Words& words, GlState& state) {
  const auto [left, right, bottom, top] = words.color();
  set_perspective(state, {left, right, bottom, top, words.single(), words.single()});
}

void write_block_member(GlState& state, ir::Type type, std::span<const uint64_t> components) {
  std::vector<uint8_t>& buffer = state.uniform_buffers[*state.block_binding + state.block_element];
  ir::Member member = state.block_member;
  member.type = type;
  member.row_major &= type.is_matrix();
  for (unsigned i = 0; i < components.size(); ++i) {
    const size_t offset = member.offset_of(0, i);
    buffer.resize(std::max(buffer.size(), offset + type.element_bytes()));
    std::memcpy(&buffer[offset], &components[i], type.element_bytes());
  }
}

void describe_block_member(Words& words, GlState& state) {
  if (words.take("binding")) {
    state.block_binding = words.index(last_binding);
  } else if (words.take("row major")) {
    state.block_member.row_major = words.index(1) != 0;
  } else {
    uint32_t* field =
        words.choose<uint32_t*>({{"array index", &state.block_element},
                                 {"offset", &state.block_member.offset},
                                 {"matrix stride", &state.block_member.matrix_stride}});
    *field = words.index(largest_buffer);
  }
}

void set_uniform(Words& words, GlState& state) {
  const ir::Type type = parse_glsl_type(words);
  const bool is_location = !words.peek().empty() && frontend::is_digit(words.peek().front());
  std::string name;
  if (!is_location) {
    name = words.next();
  } else if (const uint32_t location = words.index(~0U);
             state.uniform_locations->contains(location)) {
    name = state.uniform_locations->at(location);
  } else {
    throw Verdict::fail(fmt::format("no uniform has the location {}", location));
  }
  std::vector<uint64_t> components(type.components());
  for (uint64_t& component : components) {
    if (!words.peek().empty()) component = words.scalar(type.scalar());
  }
  if (state.block_binding && !is_location) return write_block_member(state, type, components);
  state.uniforms.set(std::move(name), type, std::move(components));
}

void set_program_parameter(Words& words, GlState& state) {
  const auto array = words.choose<std::string_view>({{"env_vp", "vertex_program.env"},
                                                     {"local_vp", "vertex_program.local"},
                                                     {"env_fp", "fragment_program.env"},
                                                     {"local_fp", "fragment_program.local"}});
  const std::string name = fmt::format("{}[{}]", array, words.index(last_binding));
  state.uniforms.set_floats(name, words.color());
}

void set_texture_coordinate(Words& words, GlState& state) {
  const std::string name = fmt::format("gl_MultiTexCoord{}", words.index(last_binding));
  state.attributes.set(name, {{words.color()}});
}

std::string light_member(unsigned light, std::string_view member) {
  return fmt::format("gl_LightSource[{}].{}", light, member);
}

void set_light(Words& words, GlState& state) {
  const uint32_t light = words.index(last_light);
  const auto member = words.choose<std::string_view>({{"GL_POSITION float", "position"},
                                                      {"GL_AMBIENT float", "ambient"},
                                                      {"GL_DIFFUSE float", "diffuse"},
                                                      {"GL_SPECULAR float", "specular"}});
  state.uniforms.set_floats(light_member(light, member), words.color());
}

void set_enabled(Words& words, GlState& state, bool on) {
  for (unsigned plane = 0; plane < state.clip_planes.size(); ++plane) {
    if (!words.take(fmt::format("GL_CLIP_PLANE{}", plane))) continue;
    state.key.clip_planes = (state.key.clip_planes & ~(1U << plane)) | unsigned{on} << plane;
    return;
  }
  *words.choose<bool*>({{"GL_DEPTH_TEST", &state.depth_test},
                        {"GL_SAMPLE_SHADING", &state.key.pipeline.sample_shading},
                        {"GL_PROGRAM_POINT_SIZE", &state.program_point_size},
                        {"GL_VERTEX_PROGRAM_POINT_SIZE", &state.program_point_size},
                        {"GL_VERTEX_PROGRAM_TWO_SIDE", &state.key.pipeline.two_sided_color}}) = on;
}

void set_alpha_test(Words& words, GlState& state) {
  using enum passes::AlphaTest;
  passes::EmulatedState& emulated = state.key.pipeline.emulated;
  emulated.alpha_test = words.choose<passes::AlphaTest>({{"always", always},
                                                         {"never", never},
                                                         {"less", less},
                                                         {"equal", equal},
                                                         {"lequal", less_or_equal},
                                                         {"greater", greater},
                                                         {"notequal", not_equal},
                                                         {"gequal", greater_or_equal}});
  emulated.alpha_reference = words.single();
}

void set_clip_plane(Words& words, GlState& state) {
  const uint32_t plane = words.index(state.clip_planes.size() - 1);
  state.clip_planes[plane] = words.color();
}

void set_storage_buffer(Words& words, GlState& state) {
  std::vector<uint8_t>& buffer = state.storage_buffers[words.index(last_binding)];
  if (!words.take("subdata")) return buffer.assign(words.index(largest_buffer), 0);
  const ir::Type type = parse_glsl_type(words).scalar();
  for (size_t offset = words.index(largest_buffer); !words.peek().empty();
       offset += type.element_bytes()) {
    const uint64_t bits = words.scalar(type);
    if (offset + type.element_bytes() > buffer.size()) words.invalid();
    std::memcpy(&buffer[offset], &bits, type.element_bytes());
  }
}

void create_capture_buffer(Words& words, GlState& state) {
  std::vector<uint8_t>& buffer = state.capture_buffers[words.index(ir::capture_buffers - 1)];
  buffer.assign(words.index(largest_buffer), 0);
}

void set_patch_parameter(Words& words, GlState& state) {
  if (words.take("vertices")) {
    state.patch_vertices = words.index(gen::max_patch_vertices);
    return;
  }
  const bool is_outer =
      words.choose<bool>({{"default level outer", true}, {"default level inner", false}});
  state.uniforms.set_floats(std::string(is_outer ? driver::default_outer_levels_uniform
                                                 : driver::default_inner_levels_uniform),
                            words.color(is_outer ? 4 : 2));
}

void create_counters(Words& words, std::vector<uint8_t>& buffer) {
  buffer.assign(size_t{4} * words.index(largest_buffer / 4), 0);
}

void set_counter(Words& words, GlState& state) {
  const bool creates = words.take("buffer");
  std::vector<uint8_t>& buffer = state.counter_buffers[words.index(last_binding)];
  if (creates) return create_counters(words, buffer);
  const size_t offset = size_t{4} * words.index(largest_buffer);
  const uint32_t value = words.index(~0U);
  if (offset >= buffer.size()) words.invalid();
  std::memcpy(&buffer[offset], &value, sizeof value);
}

struct Command {
  std::string_view phrase;
  void (*run)(Words&, GlState&);
};

constexpr Command commands[] = {
    {"uniform", set_uniform},
    {"block", describe_block_member},
    // All stages share one set of uniforms here.
    {"active shader program", [](Words&, GlState&) {}},
    {"program binary save restore", [](Words&, GlState& state) { state.uniforms.forget_own(); }},
    {"parameter", set_program_parameter},
    {"texcoord", set_texture_coordinate},
    {"clear color", [](Words& words, GlState& state) { state.clear_color = words.color(); }},
    {"clear depth", [](Words& words, GlState& state) { state.clear_depth = words.single(); }},
    {"clear",
     [](Words&, GlState& state) {
       state.framebuffers.clear(state.clear_color, state.clear_depth);
     }},
    {"ortho", ortho},
    {"frustum", frustum},
    {"tolerance", [](Words& words, GlState& state) { state.tolerance = words.color(); }},
    {"color",
     [](Words& words, GlState& state) { state.attributes.set("gl_Color", {{words.color()}}); }},
    {"light", set_light},
    {"enable", [](Words& words, GlState& state) { set_enabled(words, state, true); }},
    {"disable", [](Words& words, GlState& state) { set_enabled(words, state, false); }},
    {"shade model flat", [](Words&, GlState& state) { state.key.pipeline.flat_shade = true; }},
    {"shade model smooth", [](Words&, GlState& state) { state.key.pipeline.flat_shade = false; }},
    {"clip plane", set_clip_plane},
    {"alpha test", set_alpha_test},
    {"texture", [](Words& words, GlState& state) { state.textures.create(words); }},
    {"texparameter", [](Words& words, GlState& state) { state.textures.set_parameter(words); }},
    {"image texture", [](Words& words, GlState& state) { state.textures.bind_image(words); }},
    {"fb", [](Words& words, GlState& state) { state.framebuffers.bind(words, state.textures); }},
    {"blit color", [](Words&, GlState& state) { state.framebuffers.blit_color(); }},
    {"ssbo", set_storage_buffer},
    {"xfb buffer object", create_capture_buffer},
    {"ubo array index",
     [](Words& words, GlState& state) { state.uniforms.select_block(words.index(last_binding)); }},
    {"atomic counters",
     [](Words& words, GlState& state) { create_counters(words, state.counter_buffers[0]); }},
    {"atomic counter", set_counter},
    {"memory barrier", [](Words&, GlState&) {}},  // The simulator's memory is always coherent.
    {"patch parameter", set_patch_parameter},
    {"provoking vertex",
     [](Words& words, GlState& state) {
       state.first_vertex_provokes = words.choose<bool>({{"first", true}, {"last", false}});
     }},
    {"hint GL_FRAGMENT_SHADER_DERIVATIVE_HINT",
     [](Words& words, GlState& state) { state.key.fine_derivatives = words.take("GL_NICEST"); }},
};

}  // namespace

GlState::GlState(sim::Extent size) : framebuffers(size) {
  for (const std::string_view levels :
       {driver::default_outer_levels_uniform, driver::default_inner_levels_uniform}) {
    uniforms.set_floats(std::string(levels), {{1, 1, 1, 1}});
  }
  for (unsigned light = 0; light <= last_light; ++light) {
    const float lit = light == 0 ? 1 : 0;
    uniforms.set_floats(light_member(light, "ambient"), {{0, 0, 0, 1}});
    uniforms.set_floats(light_member(light, "diffuse"), {{lit, lit, lit, 1}});
    uniforms.set_floats(light_member(light, "specular"), {{lit, lit, lit, 1}});
    uniforms.set_floats(light_member(light, "position"), {{0, 0, 1, 0}});
    uniforms.set_floats(light_member(light, "constantAttenuation"), {{1}});
  }
}

bool run_state_command(Words& words, GlState& state) {
  for (const Command& command : commands) {
    if (!words.take(command.phrase)) continue;
    command.run(words, state);
    return true;
  }
  return false;
}

}  // namespace genslc::tools
