// Assembly, and the threads of the geometry and tessellation stages.
#include "sim/pipeline/assembly.h"
#include "sim/tessellation_threads.h"
#include "sim/tests/fixtures.h"

namespace genslc::sim {
namespace {

using testing::ElementsAre;

// Vertices of one slot, whose x counts up from `first`.
InputPrimitive counting(uint32_t first, unsigned vertices, uint32_t id = 0) {
  InputPrimitive primitive{.id = id};
  for (uint32_t i = 0; i < vertices; ++i) primitive.vertices.push_back({{{first + i}}});
  return primitive;
}

TEST(Assembly, AStripWithAdjacencyFollowsOpenGl) {
  std::vector<std::vector<uint32_t>> triangles;
  for (const Assembled& one : assemble_primitives(Topology::triangle_strip_adjacency, 10, false))
    triangles.push_back(one.with_neighbours());
  EXPECT_THAT(triangles, ElementsAre(ElementsAre(0, 1, 2, 6, 4, 3), ElementsAre(4, 0, 2, 5, 6, 8),
                                     ElementsAre(4, 2, 6, 9, 8, 7)));
}

// Writes r20 into the first dword of a slot.
std::string write_slot(unsigned slot) {
  return fmt::format("\nsends (8) null r30 r20 0x46 {:#x}\n", 0x02080007 + slot * 16);
}

constexpr const char* end_thread = R"(
    (W) mov (8) r112.0<1>:ud r30.0<8;8,1>:ud
    send (8) null r112 0x26 0x02080007 {EOT})";

Shader geometry_shader(gen::GeometryState state, const std::string& body) {
  state.entry_size = 4;
  return make_shader({.stage = gen::Stage::geometry, .geometry = state}, 8,
                     "and (8) r30.0<1>:ud r1.0<8;8,1>:ud 0xFFFF:ud\n" + body + end_thread);
}

TEST(GeometryThreads, EachLaneHasAPrimitiveAndItsOwnCount) {
  // The id is both the count and the cut bits. The one output is the second vertex's x.
  const Shader shader =
      geometry_shader({.input_vertices = 2,
                       .includes_primitive_id = true,
                       .read_length = 1,
                       .control_data_size = 1},
                      "mov (8) r20.0<1>:ud r2.0<8;8,1>:ud" + write_slot(0) + write_slot(2) +
                          "mov (8) r20.0<1>:ud r11.0<8;8,1>:ud" + write_slot(4));
  const InputPrimitive lines[] = {counting(10, 2, 0), counting(20, 2, 1), counting(30, 2, 2)};
  const std::vector<Emitted> emitted = run_geometry_threads(shader, lines);
  ASSERT_THAT(emitted, ElementsAre(testing::SizeIs(0), testing::SizeIs(1), testing::SizeIs(2)));
  EXPECT_EQ(emitted[2][0].slots[0].value[0], 31u);
  EXPECT_FALSE(emitted[2][0].ends_strip);
  EXPECT_TRUE(emitted[2][1].ends_strip);
}

TEST(GeometryThreads, InvocationsShareOneRegisterOfHandles) {
  const Shader shader = geometry_shader({.invocations = 10,
                                         .includes_vertex_handles = true,
                                         .has_static_count = true,
                                         .static_count = 1},
                                        R"(mov (8) r21.0<1>:ud r2.1<0;1,0>:ud
         send (8) r20 r21 0x6 0x02180008
         shr (8) r21.0<1>:ud r1.0<8;8,1>:ud 27:ud
         add (8) r20.0<1>:ud r20.0<8;8,1>:ud r21.0<8;8,1>:ud)" +
                                            write_slot(0));
  const std::vector<Emitted> emitted = run_geometry_threads(shader, {{counting(100, 3)}});
  ASSERT_EQ(emitted.size(), 10u);
  EXPECT_EQ(emitted[9].at(0).slots[0].value[0], 101u + 9);
}

TEST(GeometryThreads, TrapOnAnEntryThatDisagreesWithTheState) {
  const auto run = [](gen::GeometryState state, unsigned count, unsigned vertices = 3) {
    const std::string body = fmt::format("mov (8) r20.0<1>:ud {}:ud", count) + write_slot(0);
    return [=] { run_geometry_threads(geometry_shader(state, body), {{counting(0, vertices)}}); };
  };
  EXPECT_NO_THROW(run({}, 7)());
  EXPECT_THAT(run({}, 8), traps_with("do not fit"));
  EXPECT_THAT(run({.control_data_size = 1}, 1), traps_with("the control data"));
  EXPECT_THAT(run({}, 1, 2), traps_with("expects 3 vertices"));
  EXPECT_THAT([] { run_geometry_threads(geometry_shader({}, ""), {{counting(0, 3)}}); },
              traps_with("the vertex count"));
}

// Each of two threads copies its own number's input vertex to that slot, and then adds the other's.
Vertex run_two_control_threads(std::string_view barrier) {
  const Shader shader =
      make_shader({.stage = gen::Stage::tess_control, .tess_control = {.instances = 2}}, 8,
                  fmt::format(R"(
      mov (8) r10.0<1>:ud r0.0<0;1,0>:ud
      shr (8) r11.0<1>:ud r0.2<0;1,0>:ud 17:ud
      add (8) r21.0<1>:ud r11.0<8;8,1>:ud r1.0<0;1,0>:ud
      send (8) r20 r21 0x6 0x02180008
      sends (8) null r10 r20 0x46 0x040A0007
      {}
      xor (8) r11.0<1>:ud r11.0<8;8,1>:ud 1:ud
      send (8) r22 r10 0x6 0x041A0008
      add (8) r114.0<1>:ud r20.0<8;8,1>:ud r22.0<8;8,1>:ud
      (W) mov (16) r112.0<1>:ud r10.0<8;8,1>:ud
      send (8) null r112 0x26 0x060A0027 {{EOT}})",
                              barrier));
  return run_control_threads(shader, {{counting(20, 2)}}).front();
}

TEST(ControlThreads, ShareAnEntryAcrossABarrier) {
  constexpr const char* barrier = R"(
      (W) mov (8) r9.0<1>:ud 0:ud
      (W) and (1) r9.2<1>:ud r0.2<0;1,0>:ud 0x1E000:ud
      (W) shl (1) r9.2<1>:ud r9.2<0;1,0>:ud 11:ud
      (W) or (1) r9.2<1>:ud r9.2<0;1,0>:ud {:#x}:ud
      (W) send (8) null r9 0x3 0x02000004
      (W) wait n0.0<0;1,0>:ud)";
  const Vertex entry = run_two_control_threads(fmt::format(barrier, 0x8400));
  EXPECT_EQ(entry[2].value[0], 41u);
  EXPECT_EQ(entry[3].value[0], 41u);
  EXPECT_TRUE(run_two_control_threads("")[3].undefined & 1);
  EXPECT_THAT([&] { run_two_control_threads(fmt::format(barrier, 0x8200)); }, traps_with("S10"));
}

// Each thread writes, to the slot of its own number, the patch's id plus its second vertex.
TEST(ControlThreads, OnTigerLakeHoldOneInvocationOfEightPatches) {
  const Shader shader = make_shader(
      {.stage = gen::Stage::tess_control,
       .tess_control = {.instances = 2, .most_input_vertices = 2, .includes_primitive_id = true}},
      8, R"(
      send.urb (8) r20 r4 null 0x0 0x02180008 {$0}
      mov (8) r112.0<1>:ud r1.0<8;8,1>:ud
      and (8) r113.0<1>:ud r0.5<0;1,0>:uw 0x7F:uw
      add (8) r114.0<1>:ud r20.0<8;8,1>:ud r2.0<8;8,1>:ud {$0.dst}
      send.urb (8) null r112 null 0x0 0x060A0007 {EOT,@1})",
      *isa::find_target("tgl"));
  std::vector<InputPrimitive> patches;
  for (uint32_t i = 0; i < 11; ++i) patches.push_back(counting(100 * i, 2, i));
  const std::vector<Vertex> entries = run_control_threads(shader, patches);
  ASSERT_EQ(entries.size(), patches.size());
  for (uint32_t i = 0; i < entries.size(); ++i) {
    EXPECT_EQ(entries[i][0].value[0], 101 * i + 1);
    EXPECT_EQ(entries[i][1].value[0], 101 * i + 1);
  }
  EXPECT_THAT([&] { run_control_threads(shader, {{counting(0, 3)}}); },
              traps_with("allows 2 vertices"));
}

TEST(EvaluationThreads, GetCoordinatesAndThePushedPatch) {
  const Shader shader =
      make_shader({.stage = gen::Stage::tess_evaluation,
                   .tess_evaluation = {.computes_w = true, .read_offset = 1, .read_length = 1}},
                  8, R"(
      (W) mov (8) r112.0<1>:ud r4.0<8;8,1>:ud
      mul (8) r113.0<1>:f r3.0<8;8,1>:f r5.5<0;1,0>:f
      send (8) null r112 0x26 0x04080007 {EOT})");
  const Vertex patch = {{}, {}, {}, {to_texel({0, 8})}};
  std::vector<DomainPoint> points(9);
  points.back() = {0.25f, 0.5f};
  const std::vector<Vertex> vertices = run_evaluation_threads(shader, patch, 0, points);
  EXPECT_EQ(to_color(vertices.front()[0].value)[0], 8);
  EXPECT_EQ(to_color(vertices.back()[0].value)[0], 2);
}

}  // namespace
}  // namespace genslc::sim
