#include "sim/sampler.h"

#include "sim/tests/fixtures.h"

namespace genslc::sim {
namespace {

using testing::ElementsAre;

// Each texel holds its own x, y, z and level.
Image ramp(SurfaceType type, Extent extent, unsigned levels = 1, bool is_array = false) {
  Image image(type, Format::rgba32_float, extent, levels, is_array);
  for (int level = 0; level < int(levels); ++level)
    for (int z = 0; z < int(extent.depth); ++z)
      for (int y = 0; y < int(extent.height); ++y)
        for (int x = 0; x < int(extent.width); ++x)
          image.surface().store({x, y, z, level},
                                to_texel({float(x), float(y), float(z), float(level)}));
  return image;
}

Color look_up(const Image& image, const SamplerState& sampler, const SampleRequest& request) {
  return to_color(sample(image.surface(), sampler, request));
}

constexpr SamplerState trilinear{Filter::linear, Filter::linear, MipFilter::linear};

TEST(Sampler, WrapModes) {
  const Image image = ramp(SurfaceType::d1, {4});
  const auto at = [&](Wrap wrap, float u) {
    return look_up(image, {.wrap = {wrap}, .border = to_texel({9})}, {{u}})[0];
  };
  EXPECT_EQ(at(Wrap::repeat, -0.1f), 3);
  EXPECT_EQ(at(Wrap::mirror, 1.3f), 2);
  EXPECT_EQ(at(Wrap::mirror_once, -0.3f), 1);
  EXPECT_EQ(at(Wrap::clamp, 7), 3);
  EXPECT_EQ(at(Wrap::border, 1.1f), 9);
}

TEST(Sampler, FiltersWithinAndBetweenLevels) {
  const Image image = ramp(SurfaceType::d3, {8, 8, 8}, 4);
  EXPECT_THAT(look_up(image, trilinear, {{0.25f, 0.5f, 0.75f}}), ElementsAre(1.5, 3.5, 5.5, 0));
  EXPECT_EQ(look_up(image, trilinear, {.lod = 1.25f})[3], 1.25f);
  SampleRequest minified{.gradients = Gradients{{0.125f}, {0, 0.5f}}};
  EXPECT_EQ(look_up(image, trilinear, minified)[3], 2);
  minified.lod = 5;
  EXPECT_THAT(query_lod(image.surface(), trilinear, minified), ElementsAre(3, 7));
}

TEST(Sampler, LayersAreRoundedAndClampedButNotFiltered) {
  const Image image = ramp(SurfaceType::d2, {2, 2, 3}, 1, true);
  EXPECT_EQ(look_up(image, trilinear, {{0, 0, 0.6f}})[2], 1);
  EXPECT_EQ(look_up(image, trilinear, {{0, 0, 9}})[2], 2);
}

TEST(Sampler, CubesPickAFaceAndFilterAcrossItsEdges) {
  const Image cubes = ramp(SurfaceType::cube, {4, 4, 12}, 1, true);
  EXPECT_THAT(look_up(cubes, {}, {{0.9f, -1, 0.1f, 1}}), ElementsAre(3, 1, 9, 0));
  EXPECT_EQ(look_up(cubes, trilinear, {{1, 0, 1}})[2], 2);  // Half +X, half +Z.
  EXPECT_THAT(query_size(cubes.surface(), 0), ElementsAre(4, 4, 2, 1));
}

TEST(Sampler, ShadowsCompareBeforeFiltering) {
  EXPECT_EQ(look_up(ramp(SurfaceType::d2, {2, 1}), trilinear,
                    {.coordinates = {0.375f}, .reference = 0.5f})[0],
            0.25f);
}

TEST(Sampler, GatherGoesAnticlockwiseFromTheLowerLeft) {
  const Image image = ramp(SurfaceType::d2, {4, 4});
  const SampleRequest request{{0.25f, 0.25f}, {1, 2}};
  EXPECT_THAT(to_color(gather(image.surface(), {}, request, 0)), ElementsAre(1, 2, 2, 1));
  EXPECT_THAT(to_color(gather(image.surface(), {}, request, 1)), ElementsAre(3, 3, 2, 2));
}

TEST(Formats, PackWithRoundingAndClamping) {
  const auto packed = [](Format format, Texel texel) {
    uint32_t word = 0;
    info_of(format).pack(texel, reinterpret_cast<uint8_t*>(&word));
    return word;
  };
  EXPECT_EQ(packed(Format::bgra8_unorm, to_texel({2, 0.5f, -1, 0.2f})), 0x33FF8000u);
  EXPECT_EQ(packed(Format::rgba8_srgb, to_texel({0.5f, 0, 0, 0.5f})), 0x800000BCu);
  EXPECT_EQ(packed(Format::rg8_snorm, to_texel({-1, 1})), 0x7F81u);
  EXPECT_EQ(packed(Format::rg16_sint, {0x10000, ~0u}), 0xFFFF7FFFu);
  EXPECT_EQ(packed(Format::rg11b10_float, to_texel({1, -1, 2})), 0x800003C0u);
  EXPECT_THAT([] { info_of(Format(0x188)); }, traps_with("0x188 is not supported"));
}

TEST(Surfaces, YTilesAreColumnsOfSixteenBytes) {
  std::vector<uint8_t> memory(4 * 4096);
  const Surface surface{.type = SurfaceType::d2,
                        .extent = {64, 64},
                        .memory = memory,
                        .tiling = Tiling::y,
                        .row_pitch = 256};
  EXPECT_EQ(surface.address_of({5, 2}, 4) - memory.data(), 512 + 2 * 16 + 4);
  EXPECT_EQ(surface.address_of({32, 32}, 4) - memory.data(), 3 * 4096);
}

}  // namespace
}  // namespace genslc::sim
