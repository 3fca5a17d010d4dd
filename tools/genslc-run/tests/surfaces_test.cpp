// Surfaces that neither a script nor the Vulkan driver can set up: a million of them, sparse ones,
// and colour targets that are read.

#include <gmock/gmock.h>

#include "sim/fragment_thread.h"
#include "tools/genslc-run/tests/hand_launch.h"

namespace genslc::tools {
namespace {

using testing::ElementsAre;

class SpecialSurfaces : public testing::TestWithParam<std::string_view> {};

TEST_P(SpecialSurfaces, AnArrayHasAMillionBuffers) {
  for (const std::string length : {"1000000", ""}) {
    const driver::Object object = compile_stage("a.comp",
                                                R"(#version 450
        #extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Io { uint w[]; };
        layout(binding = 1) buffer B { uint tag; } b[)" +
                                                    length + R"(];
        void main() { uint i = gl_LocalInvocationIndex; w[i] = b[nonuniformEXT(w[i])].tag; })",
                                                options_for(GetParam()));
    std::vector<uint32_t> words = {999'999, 0, 65'536, 524'289};
    std::map<uint32_t, std::vector<uint32_t>> tags;
    const auto find = [&](const ir::Resource& resource, uint32_t element) {
      return Binding{buffer_of(resource.binding == 0 ? words : tags[element] = {element + 5})};
    };
    sim::Shader shader =
        bind(*object.target, object.stages[0], {.resource = find, .unsized_length = 1'000'000});
    shader.kernels = {load_kernel(*object.target, object.stages[0].kernels[0])};
    sim::dispatch(shader, {1, 1, 1});
    EXPECT_THAT(words, ElementsAre(1'000'004, 5, 65'541, 524'294));
  }
}

TEST_P(SpecialSurfaces, EachLaneLearnsWhetherItsLevelIsResident) {
  sim::Image texture(sim::SurfaceType::d2, sim::Format::r32_uint, {4, 4}, 3);
  texture.fill({7});
  sim::Surface sparse = texture.surface();
  sparse.absent_levels = 0b010;
  for (const unsigned simd : {8, 16, 32}) {
    driver::Options options = options_for(GetParam());
    options.pipeline.simd = simd;
    const driver::Object object = compile_stage("a.comp", R"(#version 450
        #extension GL_ARB_sparse_texture2 : require
        layout(local_size_x = 32) in;
        layout(binding = 0) buffer Io { uint w[]; };
        layout(binding = 1) uniform usampler2D t;
        void main() {
          uint i = gl_LocalInvocationIndex;
          uvec4 texel, gathered;
          bool is_resident = sparseTexelsResidentARB(sparseTexelFetchARB(t, ivec2(0), int(i % 3), texel));
          w[i] = (is_resident ? texel.x : 0) + (sparseTexelsResidentARB(sparseTextureGatherARB(t, vec2(0.5), gathered)) ? 10 : 0);
        })",
                                                options);
    std::vector<uint32_t> words(32);
    sim::dispatch(load_stage(object, {{"0", buffer_of(words)}, {"1", sparse}}), {1, 1, 1});
    for (unsigned i = 0; i < words.size(); ++i)
      EXPECT_EQ(words[i], i % 3 == 1 ? 10 : 17) << simd << " " << i;
  }
}

TEST_P(SpecialSurfaces, AFragmentReadsItsPixelOfATarget) {
  const driver::Object object = compile_stage("a.frag", R"(#version 450
      #extension GL_EXT_shader_tile_image : require
      layout(location = 1) tileImageEXT uattachmentEXT earlier;
      layout(location = 0) out uint color;
      void main() { color = colorAttachmentReadEXT(earlier).x + 1; })",
                                              options_for(GetParam()));
  const sim::Image target(sim::SurfaceType::d2, sim::Format::r32_uint, {2, 2});
  for (int i = 0; i < 4; ++i) target.surface().store({i % 2, i / 2}, {10U * i});
  const sim::Surface targets[] = {{}, target.surface()};
  sim::Shader shader = bind(*object.target, object.stages[0], {.render_targets = targets});
  shader.kernels = {load_kernel(*object.target, object.stages[0].kernels.back())};
  std::vector<uint32_t> colors;
  const auto sink = [&](std::span<const sim::PixelOutput> writes) {
    for (const sim::PixelOutput& write : writes) {
      if (write.surface == 0) colors.push_back(write.color[0]);
    }
  };
  sim::run_fragment_thread(shader, *shader.kernels[0], {.attributes = {{}}}, {.lit = 0xF}, sink);
  EXPECT_THAT(colors, ElementsAre(1, 11, 21, 31));
}

INSTANTIATE_TEST_SUITE_P(Targets, SpecialSurfaces, testing::Values("skl", "icl", "tgl"));

}  // namespace
}  // namespace genslc::tools
