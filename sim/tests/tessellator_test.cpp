#include "sim/pipeline/tessellator.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

namespace genslc::sim {
namespace {

using gen::Domain;
using gen::Partitioning;
using gen::TessellatorOutput;
using testing::ElementsAre;

std::vector<double> triangle_areas(const Tessellation& mesh) {
  std::vector<double> areas;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](size_t n) { return mesh.points[mesh.indices[i + n]]; };
    const double au = corner(1).u - corner(0).u, av = corner(1).v - corner(0).v;
    const double bu = corner(2).u - corner(0).u, bv = corner(2).v - corner(0).v;
    areas.push_back((au * bv - bu * av) / 2);
  }
  return areas;
}

// The u of each point on the edge v = 0.
std::set<float> bottom_edge(const Tessellation& mesh) {
  std::set<float> places;
  for (const DomainPoint point : mesh.points)
    if (point.v == 0) places.insert(point.u);
  return places;
}

TEST(Tessellator, TrianglesFaceOneWayAndTileTheDomain) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> level(0.5f, 9);
  for (int trial = 0; trial < 300; ++trial) {
    const gen::TessEvaluationState state{Domain(trial % 2), Partitioning(trial % 3)};
    const Tessellation mesh =
        tessellate(state, {{level(random), level(random), level(random), level(random)},
                           {level(random), level(random)}});
    double total = 0;
    for (const double area : triangle_areas(mesh)) {
      ASSERT_GE(area, 0) << trial;
      total += area;
    }
    ASSERT_EQ(total, state.domain == Domain::quads ? 1 : 0.5) << trial;
  }
}

TEST(Tessellator, MakesAsManyTrianglesAsTheLevelsAsk) {
  const auto count = [](Domain domain, TessellationLevels levels) {
    return tessellate({domain}, levels).indices.size() / 3;
  };
  EXPECT_EQ(count(Domain::triangles, {{1, 1, 1}, {1}}), 1u);
  EXPECT_EQ(count(Domain::triangles, {{2, 1, 1}, {1}}), 4u);
  EXPECT_EQ(count(Domain::triangles, {{3, 3, 3}, {3}}), 13u);
  EXPECT_EQ(count(Domain::quads, {{1, 1, 1, 1}, {1, 1}}), 2u);
  EXPECT_EQ(count(Domain::quads, {{3, 4, 3, 4}, {4, 3}}), 24u);
  EXPECT_EQ(count(Domain::quads, {{1, 1, 0, 1}, {4, 3}}), 0u);
  EXPECT_EQ(count(Domain::quads, {{1, NAN, 1, 1}, {4, 3}}), 0u);
}

TEST(Tessellator, FractionalSpacingHasTwoShortSegments) {
  const auto edge = [](Partitioning partitioning, float level) {
    return bottom_edge(tessellate({Domain::quads, partitioning}, {{1, level, 1, 1}, {2, 2}}));
  };
  EXPECT_THAT(edge(Partitioning::equal, 3.2f), ElementsAre(0, 0.25f, 0.5f, 0.75f, 1));
  EXPECT_THAT(edge(Partitioning::fractional_odd, 2), ElementsAre(0, 0.25f, 0.75f, 1));
  EXPECT_THAT(edge(Partitioning::fractional_even, 8.0f / 3),
              ElementsAre(0, 0.375f, 0.5f, 0.625f, 1));
  EXPECT_EQ(edge(Partitioning::fractional_odd, 1000).size(), 64u);
}

TEST(Tessellator, TheOutputChoosesWindingOrPoints) {
  const TessellationLevels levels{{2, 2, 2}, {2}};
  EXPECT_THAT(triangle_areas(tessellate({.output = TessellatorOutput::counter_clockwise}, levels)),
              testing::Each(testing::Lt(0)));
  EXPECT_EQ(tessellate({.output = TessellatorOutput::points}, levels).indices.size(), 7u);
}

TEST(Tessellator, IsolinesStopShortOfTheTop) {
  const Tessellation mesh =
      tessellate({.domain = Domain::isolines, .output = TessellatorOutput::lines}, {{2, 1}});
  EXPECT_EQ(mesh.points, (std::vector<DomainPoint>{{0, 0}, {1, 0}, {0, 0.5f}, {1, 0.5f}}));
  EXPECT_THAT(mesh.indices, ElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace genslc::sim
