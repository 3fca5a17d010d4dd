// One program under layouts that the test dictates, as a driver would. Its script must pass under
// each.

#include <gmock/gmock.h>

#include "driver/shader_test.h"
#include "ir/state_uniforms.h"
#include "tools/genslc-run/script/program.h"
#include "tools/genslc-run/script/script.h"

namespace genslc::tools {
namespace {

using backend::StageLayout;
using backend::Surface;
using backend::VertexAttribute;
using ir::Stage;
using testing::HasSubstr;
using Layouts = std::map<Stage, StageLayout>;

const frontend::Source textured{"textured.shader_test", R"([require]
GLSL >= 1.30
[vertex shader]
#version 130
#extension GL_ARB_explicit_attrib_location : enable
layout(location = 0) in vec4 piglit_vertex;
layout(location = 2) in vec4 piglit_texcoord;
uniform vec4 tint[12];
out vec4 first, second, third;
void main() {
  gl_Position = piglit_vertex;
  first = tint[1];
  second = tint[11] * piglit_vertex.w;
  third = piglit_texcoord * 0.5 + piglit_vertex.w * 0.125;
}
[fragment shader]
#version 130
uniform sampler2D quadrants, checks;
uniform vec4 weights[12];
in vec4 first, second, third;
void main() {
  gl_FragColor = texture(quadrants, third.xy) * weights[0] + texture(checks, third.xy) * weights[10] +
                 first * 0.25 + second * third.w;
}
[test]
uniform vec4 tint[1] 0.4 0.0 0.8 0.0
uniform vec4 tint[11] 0.0 0.16 0.0 0.32
uniform vec4 weights[0] 0.5 0.5 0.5 0.5
uniform vec4 weights[10] 0.25 0.25 0.25 0.25
uniform int quadrants 0
uniform int checks 1
texture rgbw 0 (8, 8)
texture checkerboard 1 0 (2, 2) (0.0, 1.0, 0.4, 0.0) (0.0, 1.0, 0.4, 0.0)
draw rect tex -1 -1 2 2 0 0 0.5 0.5
probe all rgba 0.6 0.35 0.3 0.7
)"};

const frontend::Source all_stages{"all_stages.shader_test", R"([require]
GLSL >= 4.00
[vertex shader]
#version 400
in vec4 piglit_vertex;
out vec4 a, b;
void main() { gl_Position = piglit_vertex; a = vec4(0.1, 0.2, 0.3, 0.4) * piglit_vertex.w; b = a.wzyx * 2; }
[tessellation control shader]
#version 400
layout(vertices = 4) out;
in vec4 a[], b[];
out vec4 c[], d[];
uniform float level = 1;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  c[gl_InvocationID] = a[gl_InvocationID];
  d[gl_InvocationID] = b[gl_InvocationID];
  gl_TessLevelOuter = float[](level, 1, 1, 1);
  gl_TessLevelInner = float[](1, 1);
}
[tessellation evaluation shader]
#version 400
layout(quads) in;
in vec4 c[], d[];
out vec4 e, f;
void main() {
  int corner = int(gl_TessCoord.x + 0.5) + 2 * int(gl_TessCoord.y + 0.5);
  gl_Position = gl_in[corner].gl_Position;
  e = c[corner];
  f = d[3];
}
[geometry shader]
#version 400
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in vec4 e[], f[];
out vec4 g, h;
void main() {
  for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; g = e[i]; h = f[i]; EmitVertex(); }
}
[fragment shader]
#version 400
in vec4 g, h;
out vec4 colour;
void main() { colour = g + 0.25 * h; }
[test]
draw rect patch -1 -1 2 2
probe all rgba 0.3 0.35 0.4 0.45
)"};

class GivenLayout : public testing::TestWithParam<std::string_view> {
 protected:
  RunSettings settings_with(const Layouts& layouts) const {
    RunSettings settings{.window = 8};
    settings.compiler.pipeline = {.target = isa::find_target(GetParam()), .layouts = layouts};
    settings.compiler.pipeline.validate = true;
    return settings;
  }

  driver::Object compile(const frontend::Source& script, const Layouts& layouts = {}) const {
    Program program(driver::parse_shader_test(script), settings_with(layouts).compiler);
    return program.variant({}).object;
  }

  // Empty if the script passes.
  std::string failure(const frontend::Source& script, const Layouts& layouts) const {
    const Verdict verdict = run_script(script, settings_with(layouts));
    return verdict.kind == Verdict::Kind::pass ? "" : "not a pass: " + verdict.reason;
  }

  // A driver knows these numbers, because it makes the shader's interface.
  uint32_t resource(size_t stage, std::string_view name) const {
    const std::vector<ir::Resource>& resources = chosen_.stages[stage].interface.resources;
    return std::ranges::find(resources, name, &ir::Resource::name) - resources.begin();
  }

  // Everything is pushed, and the tables and slots have no gaps.
  Layouts dense() const {
    const uint32_t quadrants = resource(1, "quadrants"), checks = resource(1, "checks");
    const backend::VaryingSlots slots{chosen_.stages[0].layout.first_varying_slot};
    return {{Stage::vertex,
             {.push_ranges = {{resource(0, ir::loose_uniforms_name), 0, 0, 192}},
              .attributes = {{VertexAttribute::Kind::input, 0}, {VertexAttribute::Kind::input, 2}},
              .varyings = slots}},
            {Stage::fragment,
             {.surfaces = {{Surface::Kind::render_target, 0},
                           {Surface::Kind::texture, quadrants},
                           {Surface::Kind::texture, checks}},
              .samplers = {{quadrants}, {checks}},
              .literals = {{std::bit_cast<uint32_t>(0.25F)}, 32},
              .push_ranges = {{resource(1, ir::loose_uniforms_name), 0, 0, 192}},
              .varyings = slots}}};
  }

  // Little is pushed, and everything has another place, with gaps between.
  Layouts scattered() const {
    using enum Surface::Kind;
    const uint32_t quadrants = resource(1, "quadrants"), checks = resource(1, "checks");
    const uint32_t tint = resource(0, ir::loose_uniforms_name);
    const std::vector<uint8_t> slots = {9, 5, 7};
    return {{Stage::vertex,
             {.surfaces = {{unused}, {buffer, tint}},
              .push_ranges = {{tint, 0, 160, 32}},
              .attributes = {{VertexAttribute::Kind::input, 2},
                             {VertexAttribute::Kind::draw_id},
                             {VertexAttribute::Kind::input, 0}},
              .varyings = {.first = 5, .outputs = slots}}},
            {Stage::fragment,
             {.surfaces = {{texture, checks},
                           {buffer, resource(1, ir::loose_uniforms_name)},
                           {unused},
                           {render_target, 0},
                           {texture, quadrants}},
              .samplers = {{backend::SamplerSlot::unused}, {checks}, {quadrants}},
              .varyings = {.first = 5, .inputs = slots}}}};
  }

 private:
  driver::Object chosen_ = compile(textured);
};

TEST_P(GivenLayout, IsWhatTheObjectDescribesAndWhatTheKernelsUse) {
  for (const Layouts& layouts : {dense(), scattered()}) {
    EXPECT_EQ(failure(textured, layouts), "");
    for (const backend::CompiledStage& stage : compile(textured, layouts).stages) {
      const StageLayout& given = layouts.at(stage.interface.modes.stage);
      EXPECT_EQ(stage.layout.surfaces, given.surfaces);
      EXPECT_EQ(stage.layout.samplers, given.samplers);
      EXPECT_EQ(stage.layout.attributes, given.attributes);
      EXPECT_EQ(stage.state.push_registers * 32, given.push_bytes());
    }
  }
}

TEST_P(GivenLayout, MustAgreeBetweenNeighboursOnTheSlots) {
  Layouts layouts = scattered();
  layouts[Stage::fragment].varyings.inputs = {5, 9, 7};
  EXPECT_THAT(failure(textured, layouts), HasSubstr("not a pass"));
}

TEST_P(GivenLayout, IsRefusedIfItDoesNotSuitTheShader) {
  const auto failure_after = [&](auto change) {
    Layouts layouts = scattered();
    change(layouts[Stage::vertex], layouts[Stage::fragment]);
    return failure(textured, layouts);
  };
  EXPECT_THAT(failure_after([](auto&, auto& fragment) { fragment.surfaces.pop_back(); }),
              HasSubstr("no binding table entry for 'quadrants'"));
  EXPECT_THAT(failure_after([](auto&, auto& fragment) { fragment.samplers.pop_back(); }),
              HasSubstr("no sampler for 'quadrants'"));
  EXPECT_THAT(failure_after([](auto&, auto& fragment) { fragment.varyings.inputs.pop_back(); }),
              HasSubstr("the layout has no slot for"));
  EXPECT_THAT(failure_after([](auto& vertex, auto&) { vertex.varyings.outputs[0] = 5; }),
              HasSubstr("uses slot 5 of a vertex twice"));
  EXPECT_THAT(failure_after([](auto& vertex, auto&) { vertex.attributes.pop_back(); }),
              HasSubstr("no vertex element"));
  EXPECT_THAT(failure_after([](auto& vertex, auto&) { vertex.push_ranges[0].size = 16; }),
              HasSubstr("not whole registers"));
  EXPECT_THAT(failure_after([](auto& vertex, auto&) { vertex.push_ranges[0].size = 4096; }),
              HasSubstr("registers of push constants"));
  EXPECT_THAT(failure_after([](auto& vertex, auto&) { vertex.push_ranges[0].resource = 9; }),
              HasSubstr("names resource 9"));
}

INSTANTIATE_TEST_SUITE_P(Targets, GivenLayout,
                         testing::Values("g45", "snb", "hsw", "bdw", "skl", "tgl"),
                         [](const auto& test) { return std::string(test.param); });

class GivenSlots : public GivenLayout {};

TEST_P(GivenSlots, ServeEveryStage) {
  Layouts layouts;
  std::vector<uint8_t> inputs;
  for (const backend::CompiledStage& stage : compile(all_stages).stages) {
    const Stage which = stage.interface.modes.stage;
    const auto shift = static_cast<uint8_t>(layouts.size());
    std::vector<uint8_t> outputs = {uint8_t(7 + shift), uint8_t(4 + shift)};
    if (which == Stage::fragment) outputs.clear();
    layouts[which] = {.surfaces = stage.layout.surfaces,
                      .attributes = stage.layout.attributes,
                      .varyings = {4, std::exchange(inputs, outputs), outputs}};
    if (which == Stage::tess_control) layouts[which].push_ranges = {{.resource = 0, .size = 32}};
  }
  EXPECT_EQ(failure(all_stages, layouts), "");
}

INSTANTIATE_TEST_SUITE_P(Targets, GivenSlots, testing::Values("hsw", "skl", "tgl"),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace genslc::tools
