// Arrays of descriptors that the binding table or the sampler table has no room for.

#include "runtime-tests/vulkan/fixtures.h"

namespace genslc::client {
namespace {

struct Bindless : ComputeTest {
  void SetUp() override { NEEDS_EXTENSION(EXT_DESCRIPTOR_INDEXING); }

  Words run_each(const std::string& declarations, const std::string& statements,
                 const Words& indices) {
    return run(
        "#extension GL_EXT_nonuniform_qualifier : require\n#define mine nonuniformEXT(w[i])\n"
        "layout(local_size_x = " +
            std::to_string(indices.size()) + ") in;" + declarations + "void main() {" + statements +
            "}",
        indices);
  }
};

TEST_F(Bindless, UnsizedBuffersAreReadWithDivergentIndices) {
  bind(1, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bytes_of(series(600, 1, 7)), 600});
  EXPECT_EQ(run_each("layout(binding = 1) readonly buffer B { uint tag; } b[];",
                     "w[i] = b[mine].tag;", {0, 599, 241, 240, 17, 300, 300, 512}),
            (Words{1, 4194, 1688, 1681, 120, 2101, 2101, 3585}));
}

TEST_F(Bindless, ABufferIsWrittenAndMeasuredWithAUniformIndex) {
  bind(1, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bytes_of(series(1200, 0, 1)), 400});
  EXPECT_EQ(run_each("layout(binding = 1) buffer B { uint v[]; } b[400];",
                     "uint n = w[0]; b[n].v[0] = 5; w[0] = atomicAdd(b[n].v[2], 10) + 10000 * "
                     "b[n].v.length();",
                     {333}),
            Words{31001});
  Words expected = series(1200, 0, 1);
  expected[999] = 5;
  expected[1001] = 1011;
  EXPECT_EQ(words_at(1), expected);
}

TEST_F(Bindless, AHandleOutlivesTheLoopThatFirstUsesIt) {
  bind(1, {.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
           .bytes = bytes_of(series(1200, 0, 1)),
           .count = 300,
           .side = 2});
  EXPECT_EQ(run_each("layout(binding = 1) uniform usampler2D t[300];"
                     "uint product(uvec4 texel) { return texel.x * texel.w; }",
                     R"(
      uint n = w[0], sum = 0;
      do sum += product(texelFetch(t[n], ivec2(1), 0)); while (sum < 2000);
      w[0] = sum + product(texelFetch(t[n], ivec2(0), 0));)",
                     {200}),
            Words{3 * 803 + 800});
}

TEST_F(Bindless, TexturesShareSamplersThatAreInTheTable) {
  bind(1, {.type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
           .bytes = bytes_of(series(1200, 0, 1)),
           .count = 300,
           .side = 2});
  bind(2, {.type = VK_DESCRIPTOR_TYPE_SAMPLER, .count = 2, .first_clamped = 1});
  const std::string declarations =
      "layout(binding = 1) uniform utexture2D t[]; layout(binding = 2) uniform sampler s[2];";
  EXPECT_EQ(
      run_each(declarations,
               "w[i] = texture(nonuniformEXT(usampler2D(t[mine], s[1])), vec2(1.25, 0.25)).x;",
               {299, 0, 250}),
      (Words{1197, 1, 1001}));
  EXPECT_EQ(run_each(declarations,
                     "w[i] = texture(nonuniformEXT(usampler2D(t[mine], s[nonuniformEXT(i & 1)])), "
                     "vec2(1.25, 0.25)).x;",
                     {299, 299, 7, 250}),
            (Words{1196, 1197, 28, 1001}));
}

TEST_F(Bindless, EachCombinedSamplerHasItsOwnTextureAndWrapping) {
  bind(1, {.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
           .bytes = bytes_of(series(1200, 0, 1)),
           .count = 300,
           .side = 2,
           .first_clamped = 200});
  EXPECT_EQ(run_each("layout(binding = 1) uniform usampler2D t[300];",
                     "w[i] = textureOffset(t[mine], vec2(1.25, 0.25), ivec2(0, 1)).x + 10000 * "
                     "textureSize(t[mine], 0).x;",
                     {199, 200, 0, 299}),
            (Words{20798, 20803, 20002, 21199}));
}

TEST_F(Bindless, SamplersAloneOverflowTheirTable) {
  bind(1,
       {.type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, .bytes = bytes_of({10, 11, 12, 13}), .side = 2});
  bind(2, {.type = VK_DESCRIPTOR_TYPE_SAMPLER, .count = 200, .first_clamped = 150});
  EXPECT_EQ(
      run_each(
          "layout(binding = 1) uniform utexture2D t; layout(binding = 2) uniform sampler s[200];",
          "w[i] = texture(nonuniformEXT(usampler2D(t, s[mine])), vec2(1.25, 0.25)).x;",
          {149, 150, 199, 0}),
      (Words{10, 11, 11, 10}));
}

TEST_F(Bindless, ImagesAreWrittenUpdatedAndRead) {
  bind(1, {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, bytes_of(series(300, 0, 2)), 300});
  EXPECT_EQ(run_each("layout(binding = 1, r32ui) coherent uniform uimage2D images[];", R"(
      uint old = imageAtomicAdd(images[mine], ivec2(0), 1);
      imageStore(images[mine], ivec2(0), imageLoad(images[mine], ivec2(0)) * 1000);
      w[i] = old + imageLoad(images[mine], ivec2(0)).x;)",
                     {299, 3, 256}),
            (Words{599598, 7006, 513512}));
}

}  // namespace
}  // namespace genslc::client
