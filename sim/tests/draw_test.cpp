// The fixed pipeline.
#include "sim/draw.h"

#include <random>

#include "sim/pipeline/rasterizer.h"
#include "sim/tests/fixtures.h"

namespace genslc::sim {
namespace {

// Writes attribute 0 as the position, and attribute 1 into slot 2.
constexpr const char* copy_vertex = R"(
    sends (8) null r1 r2 0x106 0x02080017
    (W) mov (8) r112.0<1>:ud r1.0<8;8,1>:ud
    mov (8) r113.0<1>:f r6.0<8;8,1>:f
    send (8) null r112 0x26 0x04080027 {EOT})";

// A 4 by 4 target of one float, and a shader that starts with its attribute in r112.
struct Scene {
  struct Corner {
    Color position;
    float value;
  };

  explicit Scene(std::string_view body = "", std::string_view predicate = "") {
    state.vertex = make_shader({.vertex = {.read_length = 1}}, 8, copy_vertex);
    state.fragment = make_shader(
        {.stage = gen::Stage::fragment, .fragment = {.barycentric_modes = 1, .attribute_count = 1}},
        8,
        fmt::format("pln (8) r112.0<1>:f r4.0<0;1,0>:f r2.0<8;8,1>:f\n{}\n{} sendc (8) null r112 "
                    "0x25 0x08031400 {{EOT}}",
                    body, predicate));
    state.fragment.surfaces = {target.surface()};
    state.raster = {.viewports = {{{2, 2, 0.5f}, {2, 2, 0.5f}}}, .bounds = {0, 0, 4, 4}};
  }

  // Returns the rows of the target.
  std::string paint(Topology topology, std::vector<Corner> corners) {
    state.topology = topology;
    state.vertex_count = corners.size();
    state.elements = {
        {bytes_of(corners), sizeof(Corner)},
        {bytes_of(corners).subspan(sizeof(Color)), sizeof(Corner), Format::r32_float}};
    draw(state);
    std::string picture;
    for (int i = 0; i < 16; ++i)
      picture += fmt::format("{}{:.3}",
                             i == 0  ? ""
                             : i % 4 ? " "
                                     : " / ",
                             to_color(target.surface().load({i % 4, i / 4}))[0]);
    return picture;
  }

  std::string fill(float left, float right, float z = 0) {
    return paint(Topology::triangle_strip, {{{-1, -1, z, 1}, left},
                                            {{1, -1, z, 1}, right},
                                            {{-1, 1, z, 1}, left},
                                            {{1, 1, z, 1}, right}});
  }

  Image target{SurfaceType::d2, Format::r32_float, {4, 4}};
  Draw state;
};

std::string rows(std::string_view row) { return fmt::format("{0} / {0} / {0} / {0}", row); }

TEST(Draw, InterpolatesAtPixelCentres) { EXPECT_EQ(Scene().fill(0, 8), rows("1 3 5 7")); }

TEST(Draw, CorrectsForPerspective) {
  EXPECT_EQ(Scene().paint(
                Topology::triangle_strip,
                {{{-1, -1, 0, 1}, 0}, {{3, -3, 0, 3}, 1}, {{-1, 1, 0, 1}, 0}, {{3, 3, 0, 3}, 1}}),
            rows("0.0455 0.167 0.357 0.7"));
}

TEST(Draw, FlatAttributesComeFromTheLastVertex) {
  Scene scene;
  scene.state.fragment.state.fragment.flat_mask = 1;
  EXPECT_EQ(scene.fill(1, 2), "1 1 1 2 / 1 1 2 2 / 1 2 2 2 / 2 2 2 2");
}

TEST(Draw, HelperPixelsMakeDerivativesWork) {
  Scene scene("add (8) r112.0<1>:f r112.1<4;4,0>:f -r112.0<4;4,0>:f");
  EXPECT_EQ(scene.fill(0, 8), rows("2 2 2 2"));
}

TEST(Draw, TheSamplerTakesItsLevelFromTheQuad) {
  Scene scene("send (8) r112 r112 0x2 0x02120001");
  Image texture(SurfaceType::d1, Format::r32_float, {16}, 5);
  for (int x = 0; x < 4; ++x) texture.surface().store({x, 0, 0, 2}, to_texel({x + 10.0f}));
  scene.state.fragment.surfaces.push_back(texture.surface());
  scene.state.fragment.samplers = {{.mip_filter = MipFilter::nearest}};
  EXPECT_EQ(scene.fill(0, 1), rows("10 11 12 13"));
}

TEST(Draw, APredicateDiscards) {
  EXPECT_EQ(Scene("cmp (8) (gt)f0.0 null<1>:f r112.0<8;8,1>:f 4.0:f", "(f0.0)").fill(0, 8),
            rows("0 0 5 7"));
}

TEST(Draw, ClipsAgainstDistancesAndTheNearPlane) {
  Scene scene;
  scene.state.vertex.state.outputs.clip_distance_mask = 1;
  EXPECT_EQ(scene.fill(-2, 6), rows("0 1 3 5"));
  EXPECT_EQ(Scene().paint(
                Topology::triangle_fan,
                {{{-1, -1, -2, 1}, 1}, {{1, -1, 0, 1}, 1}, {{1, 1, 0, 1}, 1}, {{-1, 1, -2, 1}, 1}}),
            rows("0 0 1 1"));
}

TEST(Draw, CullsByWinding) {
  Scene scene;
  scene.state.raster.cull_front = true;
  EXPECT_EQ(scene.fill(1, 1), rows("0 0 0 0"));
  scene.state.raster.front = Winding::counter_clockwise;
  EXPECT_EQ(scene.fill(1, 1), rows("1 1 1 1"));
}

TEST(Draw, ARestartIndexEndsAStrip) {
  Scene scene;
  std::vector<uint8_t> indices = {0, 1, 2, 9, 1, 3};
  scene.state.indices = indices;
  scene.state.index_bytes = 1;
  scene.state.restart_index = 9;
  EXPECT_EQ(
      scene.paint(
          Topology::triangle_strip,
          {{{-1, -1, 0, 1}, 1}, {{1, -1, 0, 1}, 1}, {{-1, 1, 0, 1}, 1}, {{1, 1, 0, 1}, 1}, {}, {}}),
      "1 1 1 0 / 1 1 0 0 / 1 0 0 0 / 0 0 0 0");
}

TEST(Draw, TheStencilTestCountsAndMasks) {
  Scene scene;
  Image stencil(SurfaceType::d2, Format::r8_uint, {4, 4});
  for (int y = 0; y < 4; ++y) stencil.surface().store({1, y}, {5});
  scene.state.depth.stencil = stencil.surface();
  scene.state.depth.front = {.compare = Compare::equal,
                             .stencil_fails = StencilOp::invert,
                             .passes = StencilOp::increment,
                             .reference = 5,
                             .write_mask = 0x0F};
  EXPECT_EQ(scene.fill(0, 8), rows("0 3 0 0"));
  EXPECT_EQ(stencil.surface().load({0, 0})[0], 0x0Fu);
  EXPECT_EQ(stencil.surface().load({1, 0})[0], 6u);
}

TEST(Draw, DepthBiasAddsTheSlopeAndIsClamped) {
  Scene scene;
  Image depth(SurfaceType::d2, Format::r16_unorm, {4, 4});
  scene.state.depth = {.surface = depth.surface(), .write = true};
  const auto corner_depth = [&](DepthBias bias) {
    scene.state.raster.depth_bias = bias;
    scene.paint(Topology::triangles,
                {{{-1, -1, -1, 1}, 0}, {{1, -1, 0, 1}, 0}, {{-1, 1, -1, 1}, 0}});
    return to_color(depth.surface().load({}))[0];
  };
  EXPECT_NEAR(corner_depth({}), 0.0625, 1e-4);
  EXPECT_NEAR(corner_depth({.constant = 4096, .slope = 2}), 0.0625 + 0.0625 + 0.25, 1e-4);
  EXPECT_NEAR(corner_depth({.slope = 2, .clamp = 0.1f}), 0.1625, 1e-4);
}

TEST(Draw, AlphaDecidesCoverage) {
  Scene scene("mov (8) r115.0<1>:f r112.0<8;8,1>:f");
  scene.state.raster.alpha_to_coverage = true;
  EXPECT_EQ(scene.fill(0, 1), rows("0 0 0.625 0.875"));
}

// The four samples of pixel (1, 0), which is covered as far as its middle. The attribute is x.
std::vector<float> half_covered_pixel(gen::Barycentric mode) {
  Scene scene;
  scene.target = Image(SurfaceType::d2, Format::r32_float, {4, 4}, 1, false, 4);
  scene.state.fragment.surfaces = {scene.target.surface()};
  scene.state.raster.samples = 4;
  gen::FragmentState& fragment = scene.state.fragment.state.fragment;
  fragment.barycentric_modes = 1 << static_cast<unsigned>(mode);
  fragment.per_sample = mode == gen::Barycentric::perspective_sample;
  scene.paint(Topology::triangles,
              {{{-0.25f, -3, 0, 1}, 1.5f}, {{-0.25f, 3, 0, 1}, 1.5f}, {{-2.25f, -1, 0, 1}, -2.5f}});
  std::vector<float> samples;
  for (unsigned i = 0; i < 4; ++i)
    samples.push_back(to_color(scene.target.surface().load({.x = 1, .sample = i}))[0]);
  return samples;
}

TEST(Draw, InterpolatesAtTheCentreTheCentroidOrEachSample) {
  using enum gen::Barycentric;
  using testing::ElementsAre;
  EXPECT_THAT(half_covered_pixel(perspective_pixel), ElementsAre(1.5, 0, 1.5, 0));
  EXPECT_THAT(half_covered_pixel(perspective_centroid), ElementsAre(1.375, 0, 1.375, 0));
  EXPECT_THAT(half_covered_pixel(perspective_sample), ElementsAre(1.375, 0, 1.125, 0));
}

TEST(Draw, PointsAndLines) {
  Scene scene;
  scene.state.raster.point_size = 2;
  scene.state.fragment.state.fragment.point_coordinate_mask = 1;
  scene.paint(Topology::points, {{{0.5f, -0.5f, 0, 1}, 9}});
  EXPECT_EQ(scene.paint(Topology::lines, {{{-1, 0.75f, 0, 1}, 0}, {{1, 0.75f, 0, 1}, 8}}),
            "0 0 0.25 0.75 / 0 0 0.25 0.75 / 0 0 0 0 / 1 3 5 7");
}

TEST(Draw, TestsDepthAndBlends) {
  Scene scene;
  Image depth(SurfaceType::d2, Format::r24_unorm_x8, {4, 4});
  depth.fill(to_texel({1}));
  scene.state.depth = {depth.surface(), true, true};
  scene.state.blend[0] = {true, {BlendFactor::one, BlendFactor::one}};
  scene.fill(1, 1, 0);
  scene.fill(2, 2, 0.5f);
  EXPECT_EQ(scene.fill(4, 4, -0.5f), rows("5 5 5 5"));
}

TEST(Draw, TrapsOnWhatTheTargetWouldKeep) {
  // Only x of the attribute is written, so its second plane is undefined.
  EXPECT_THAT([] { Scene("pln (8) r112.0<1>:f r4.4<0;1,0>:f r2.0<8;8,1>:f").fill(0, 1); },
              traps_with("the red of pixel (0, 0) is undefined"));
  Scene depth;
  depth.state.fragment.state.fragment.computed_depth = gen::ComputedDepth::any;
  EXPECT_THAT([&] { depth.fill(0, 1); }, traps_with("S8"));
  Scene store("mov (16) r8.0<1>:ud 0:ud\nsend (8) null r8 0xC 0x04026E01");
  store.state.fragment.surfaces.emplace_back();
  EXPECT_THAT([&] { store.fill(0, 1); }, traps_with("F8"));
}

TEST(Rasterizer, TrianglesThatShareEdgesCoverEachPixelOnce) {
  std::mt19937 random(3);
  const WindowPoint corners[] = {{0, 0}, {16, 0}, {16, 16}, {0, 16}};
  for (int trial = 0; trial < 100; ++trial) {
    const WindowPoint hub{random() % 33 / 2.0, random() % 33 / 2.0};
    std::vector<int> hits(16 * 16);
    for (int i = 0; i < 4; ++i) {
      rasterize(std::array{hub, corners[i], corners[(i + 1) % 4]}, {0, 0, 16, 16}, 1,
                [&](Quads::Corner at, Coverage covered) {
                  for (int pixel = 0; pixel < 4; ++pixel)
                    hits.at((at.y + pixel / 2) * 16 + at.x + pixel % 2) += covered >> pixel & 1;
                });
    }
    ASSERT_THAT(hits, testing::Each(1)) << hub.x << ", " << hub.y;
  }
}

// One buffer at address 0x10000, which starts with the batch.
TEST(Draw, CapturesOnlyWholePrimitives) {
  std::vector<float> captured(5);
  Scene scene;
  StreamOutput& output = scene.state.stream_output;
  output.enabled = true;
  output.captures[0] = {{.slot = 2, .components = 1}};
  output.buffers[0] = {bytes_of(captured), 4, 4};
  EXPECT_EQ(scene.fill(2, 10), rows("3 5 7 9"));
  EXPECT_THAT(captured, testing::ElementsAre(0, 2, 10, 2, 0));
}

}  // namespace
}  // namespace genslc::sim
