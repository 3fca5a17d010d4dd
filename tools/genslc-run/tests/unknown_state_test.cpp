// Checks that state which the key leaves unknown is read at run time or reported as missing, and is
// never guessed.

#include <gmock/gmock.h>

#include <bit>

#include "ir/state_uniforms.h"
#include "sim/tessellation_threads.h"
#include "tools/genslc-run/tests/hand_launch.h"

namespace genslc::tools {
namespace {

using ir::Primitive;
using testing::HasSubstr;
using testing::ThrowsMessage;

class UnknownState : public testing::TestWithParam<std::string_view> {
 protected:
  sim::Shader load(const driver::Object& object, size_t stage, uint32_t size, Primitive domain) {
    for (const ir::Resource& resource : object.stages[stage].interface.resources) {
      for (const ir::Member& member : resource.members) {
        if (member.name == ir::patch_size_uniform) uniforms_.at(member.offset / 4) = size;
        if (member.name == ir::patch_domain_uniform)
          uniforms_.at(member.offset / 4) = uint32_t(domain);
      }
    }
    return load_stage(
        object,
        {{std::string(ir::loose_uniforms_name), buffer_of(uniforms_)}, {"P", buffer_of(push_)}},
        stage);
  }

  // Vertex n is at x = n + 1.
  static sim::InputPrimitive patch_of(uint32_t size) {
    sim::InputPrimitive patch;
    for (uint32_t n = 0; n < size; ++n)
      patch.vertices.emplace_back(4)[1].value = {std::bit_cast<uint32_t>(n + 1.0F)};
    return patch;
  }

  static float dword_of(const sim::Vertex& urb_entry, unsigned dword) {
    EXPECT_EQ(urb_entry.at(dword / 4).undefined >> dword % 4 & 1, 0) << dword;
    return std::bit_cast<float>(urb_entry[dword / 4].value[dword % 4]);
  }

 private:
  std::vector<uint32_t> uniforms_ = std::vector<uint32_t>(16);
  std::vector<float> push_ = {100};
};

TEST_P(UnknownState, OneControlKernelServesPatchesOfEverySize) {
  const driver::Object object =
      compile_stage("a.tesc", R"(#version 450
    layout(vertices = 3) out;
    layout(push_constant) uniform P { float start; };
    void main() {
      float sum = start;
      for (int i = 0; i < gl_PatchVerticesIn; ++i) sum += gl_in[i].gl_Position.x;
      gl_TessLevelOuter[2] = sum;
    })",
                    options_for(GetParam(), {.patch_domain = Primitive::triangles}));
  for (const uint32_t size : {1, 2, 3, 7, 32}) {
    const sim::Vertex urb_entry =
        sim::run_control_threads(load(object, 0, size, {}), {{patch_of(size)}}).front();
    EXPECT_EQ(dword_of(urb_entry, 5), 100 + size * (size + 1) / 2);
  }
}

TEST_P(UnknownState, TheAddedControlStagePassesOnPatchesOfEverySize) {
  const driver::Input stages[] = {
      {{"a.vert",
        "#version 450\nlayout(location = 0) in vec4 p; void main() { gl_Position = p; }"}},
      {{"a.tese", R"(#version 450
        layout(triangles) in;
        void main() { gl_Position = vec4(gl_in[gl_PatchVerticesIn - 1].gl_Position.x, gl_PatchVerticesIn, 0, 1); })"}}};
  const driver::Object object = compile_stages(stages, options_for(GetParam()));
  for (const uint32_t size : {1, 5, 32}) {
    const sim::Vertex urb_entry =
        sim::run_control_threads(load(object, 1, size, {}), {{patch_of(size)}}).front();
    const sim::Vertex vertex =
        sim::run_evaluation_threads(load(object, 2, size, {}), urb_entry, 0, {{{}}}).front();
    EXPECT_EQ(dword_of(vertex, 4), size);
    EXPECT_EQ(dword_of(vertex, 5), size);
  }
}

TEST_P(UnknownState, OneControlKernelServesEveryDomain) {
  for (const std::string body :
       {"gl_TessLevelOuter = float[](10, 11, 12, 13); gl_TessLevelInner = float[](20, 21);",
        "gl_TessLevelInner = float[](20, 21); barrier();"
        "gl_TessLevelOuter[0] = 10; barrier();"
        "for (int i = 1; i <= gl_PatchVerticesIn; ++i) gl_TessLevelOuter[i] = gl_TessLevelOuter[0] "
        "+ i;"}) {
    const driver::Object object = compile_stage(
        "a.tesc", "#version 450\nlayout(vertices = 1) out; void main() {" + body + "}",
        options_for(GetParam()));
    for (const auto& [primitive, domain] : {std::pair(Primitive::lines, gen::Domain::isolines),
                                            std::pair(Primitive::triangles, gen::Domain::triangles),
                                            std::pair(Primitive::quads, gen::Domain::quads)}) {
      namespace header = gen::patch_header;
      const sim::Vertex urb_entry =
          sim::run_control_threads(load(object, 0, 3, primitive), {{patch_of(3)}}).front();
      for (unsigned i = 0; i < header::outer_levels(domain); ++i)
        EXPECT_EQ(dword_of(urb_entry, header::outer_dword(domain, i)), 10 + i) << body;
      for (unsigned i = 0; i < header::inner_levels(domain); ++i)
        EXPECT_EQ(dword_of(urb_entry, header::inner_dword(domain, i)), 20 + i) << body;
    }
  }
}

TEST_P(UnknownState, EveryEvaluationStageFindsWhatThatKernelWrote) {
  const driver::Object control = compile_stage("a.tesc", R"(#version 450
    layout(vertices = 1) out;
    layout(location = 0) patch out float passed;
    void main() {
      gl_TessLevelOuter = float[](10, 11, 12, 13);
      gl_TessLevelInner = float[](20, 21);
      passed = 7;
    })",
                                               options_for(GetParam()));
  for (const auto& [primitive, name] :
       {std::pair(Primitive::triangles, "triangles"), std::pair(Primitive::quads, "quads")}) {
    const driver::Object evaluation =
        compile_stage("a.tese", "#version 450\nlayout(" + std::string(name) + R"() in;
          layout(location = 0) patch in float passed;
          void main() { gl_Position = vec4(passed, gl_TessLevelInner[0], 0, 1); })",
                      options_for(GetParam(), {.patch_vertices = 1}));
    const sim::Vertex urb_entry =
        sim::run_control_threads(load(control, 0, 1, primitive), {{patch_of(1)}}).front();
    const sim::Vertex vertex =
        sim::run_evaluation_threads(load(evaluation, 0, 1, primitive), urb_entry, 0, {{{}}})
            .front();
    EXPECT_EQ(dword_of(vertex, 4), 7) << name;
    EXPECT_EQ(dword_of(vertex, 5), 20) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, UnknownState, testing::Values("ivb", "hsw", "bdw", "skl", "tgl"));

driver::Object sample_unsized(const std::string& index, const backend::PipelineKey& key = {},
                              std::string_view target = "skl") {
  return compile_stage("a.frag",
                       R"(#version 450
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform sampler2D textures[];
    layout(push_constant) uniform P { int k; };
    layout(location = 0) out vec4 color;
    void main() { color = texture(textures[)" +
                           index + R"(], vec2(0)); if (false) textures[k]; })",
                       options_for(target, key));
}

TEST(UnsizedArray, WithAVariableIndexIsBindlessUnlessItsLengthIsGiven) {
  const driver::Object bindless = sample_unsized("k");
  EXPECT_TRUE(bindless.stages[0].interface.resources.at(0).in_heap);
  EXPECT_TRUE(bindless.stages[0].layout.samplers.empty());
  EXPECT_THAT([] { sample_unsized("k", {}, "bdw"); },
              ThrowsMessage<std::runtime_error>(testing::AllOf(
                  HasSubstr("a.frag:6:"), HasSubstr("'textures'"), HasSubstr("skl"))));
  EXPECT_EQ(sample_unsized("k", {.unsized_array_length = 101}).stages[0].layout.samplers.size(),
            101);
  EXPECT_EQ(sample_unsized("k", {.bindings = {{.count = 50}}}).stages[0].layout.samplers.size(),
            50);
}

TEST(UnsizedArray, WithConstantIndicesNeedsNone) {
  EXPECT_EQ(sample_unsized("100").stages[0].layout.samplers.at(0).element, 100);
}

}  // namespace
}  // namespace genslc::tools
