// The 3D pipeline: vertex fetch, the vertex, tessellation and geometry stages, transform feedback,
// clipping, rasterisation, the fragment shader, the stencil and depth tests, and blending.
#pragma once

#include "sim/shader.h"

namespace genslc::sim {

// A `rectangles` primitive is three corners of an axis-aligned rectangle.
enum class Topology : uint8_t {
  points,
  lines,
  line_strip,
  line_loop,
  triangles,
  triangle_strip,
  triangle_fan,
  quads,
  quad_strip,
  polygon,
  rectangles,
  lines_adjacency,
  line_strip_adjacency,
  triangles_adjacency,
  triangle_strip_adjacency,
  patches,
};

// One attribute of the vertex shader. A read past the end of `data` gives zeros.
struct VertexElement {
  enum class Component : uint8_t { unwritten, fetched, zero, one_float, one_integer };

  std::span<const uint8_t> data;
  uint32_t stride = 0;
  Format format = Format::rgba32_float;
  // The number of instances for each element, or zero to step by vertex.
  uint32_t instance_step = 0;
  // Components that the format lacks are fetched as 0, 0, 0 and 1.
  std::array<Component, 4> components = {Component::fetched, Component::fetched, Component::fetched,
                                         Component::fetched};
};

struct Rectangle {
  int left = 0, top = 0, right = 0, bottom = 0;  // Right and bottom are exclusive.
};

// Window = scale * normalised device coordinate + offset. Window y is the surface's row.
struct Viewport {
  std::array<float, 3> scale = {1, 1, 1};
  std::array<float, 3> offset = {};
  float min_depth = 0, max_depth = 1;
  std::optional<Rectangle> scissor;
};

// The winding as seen with row 0 at the top. OpenGL puts row 0 at the bottom, so its
// counter-clockwise is clockwise here.
enum class Winding : uint8_t { clockwise, counter_clockwise };

// What is drawn of a triangle.
enum class Fill : uint8_t { solid, edges, corners };

// This applies to triangles. `constant` counts the depth buffer's smallest steps. A `clamp` of zero
// means no clamp.
struct DepthBias {
  float constant = 0, slope = 0, clamp = 0;
  uint8_t fills = 1;  // A bit for each Fill that it applies to.
};

struct RasterState {
  std::vector<Viewport> viewports = {{}};  // If there are several, the vertex header selects.
  Rectangle bounds;                        // The framebuffer.
  bool window_space = false;               // Positions need no clipping, division or viewport.
  bool discard = false;

  // A distance is used if it is both here and in the vertex state's mask.
  uint8_t clip_distance_enables = 0xFF;
  bool clip_near = true, clip_far = true;
  bool depth_from_zero = false;  // The near plane is z = 0, not z = -w.
  bool layered = false;          // The vertex header selects the layer.

  unsigned samples = 1;     // Of the targets.
  bool multisample = true;  // If false, a pixel's centre decides the coverage of all its samples.
  uint16_t sample_mask = 0xFFFF;
  bool alpha_to_coverage = false;  // The hardware ignores it if the shader writes a sample mask.

  std::array<uint8_t, 2> pixel_size = {1, 1};  // The shading rate, for a coarse fragment shader.
  Winding front = Winding::clockwise;
  bool cull_front = false, cull_back = false;
  bool first_vertex_provokes = false;
  float point_size = 1;  // It is used unless the vertices hold a size.
  float line_width = 1;
  DepthBias depth_bias;
  bool point_origin_at_top = true;  // Whether a point's t coordinate grows with the row.
  Fill front_fill = Fill::solid, back_fill = Fill::solid;
};

// clang-format off
enum class StencilOp : uint8_t {
  keep, zero, replace, increment_clamped, decrement_clamped, increment, decrement, invert,
};
// clang-format on

struct StencilFace {
  Compare compare = Compare::always;
  StencilOp stencil_fails = StencilOp::keep, depth_fails = StencilOp::keep,
            passes = StencilOp::keep;
  uint8_t reference = 0;  // It is used unless the fragment shader writes one.
  uint8_t test_mask = 0xFF, write_mask = 0xFF;
};

struct DepthState {
  Surface surface;
  bool test = false;
  bool write = false;
  Compare compare = Compare::less;

  Surface stencil;  // Its format is r8_uint. The stencil test is off while this is null.
  StencilFace front, back;

  // Samples fail unless the depth that the buffer already holds is within these.
  std::optional<std::array<float, 2>> bounds;

  bool has_effect() const { return test || write || bounds || stencil.type != SurfaceType::null; }
};

// clang-format off
enum class BlendFactor : uint8_t {
  one = 0x01, source_color, source_alpha, destination_alpha, destination_color,
  source_alpha_saturate, constant_color, constant_alpha, second_color, second_alpha,
  zero = 0x11, inverse_source_color, inverse_source_alpha, inverse_destination_alpha,
  inverse_destination_color,
  inverse_constant_color = 0x17, inverse_constant_alpha, inverse_second_color, inverse_second_alpha,
};
// clang-format on
enum class BlendOp : uint8_t { add, subtract, reverse_subtract, min, max };

struct BlendState {
  struct Equation {
    BlendFactor source = BlendFactor::one;
    BlendFactor destination = BlendFactor::zero;
    BlendOp op = BlendOp::add;
  };
  bool enabled = false;
  Equation color, alpha;
  uint8_t write_mask = 0xF;
  // A truth table, whose bit 2 * source + destination is the result. It replaces blending.
  std::optional<uint8_t> logic_op;
};

// It compares the first target's alpha with the reference.
struct AlphaTest {
  Compare compare = Compare::always;
  float reference = 0;
  bool is_float = true;  // Otherwise the alpha is first rounded to eight bits.
};

// There are as many buffers as streams.
inline constexpr unsigned max_streams = 4;

// Transform feedback.
struct StreamOutput {
  // Components of one output slot, which follow what the vertex has already put in their buffer.
  struct Capture {
    uint8_t buffer = 0, slot = 0, components = 0xF;
    bool is_hole = false;  // The components' places are skipped.
  };
  struct Buffer {
    std::span<uint8_t> bytes;
    uint32_t stride = 0, offset = 0;
  };

  bool enabled = false;
  std::array<std::vector<Capture>, max_streams> captures;
  std::array<Buffer, max_streams> buffers;
  // The stream that goes on to the clipper, whether or not any is captured.
  std::optional<uint8_t> rendered_stream = 0;

  // Captures `count` components of a slot at an offset in each vertex, after all earlier captures.
  void capture_at(unsigned stream, uint8_t buffer, unsigned offset, uint8_t slot, unsigned first,
                  unsigned count);
};

// A value that is the same for the whole draw, and replaces a component of an attribute.
struct DrawParameter {
  gen::GeneratedInput place;
  uint32_t value = 0;
};

struct Draw {
  Topology topology = Topology::triangles;
  uint32_t patch_vertices = 3;
  uint32_t first_vertex = 0;  // With indices, the first index.
  uint32_t vertex_count = 0;
  uint32_t first_instance = 0;
  uint32_t instance_count = 1;
  std::span<const uint8_t> indices;
  unsigned index_bytes = 0;  // 1, 2 or 4; zero for a draw without indices.
  std::optional<uint32_t> restart_index;
  int32_t base_vertex = 0;
  std::vector<VertexElement> elements;
  std::vector<DrawParameter> parameters;

  // A shader without kernels is disabled. Without a vertex shader, attributes pass through as
  // outputs. Without a fragment shader, pixels have only depth. The fragment shader's binding table
  // holds the render targets.
  Shader vertex, tess_control, tess_evaluation, geometry, fragment;

  // The setup kernel for triangles, on targets with setup_kernel. If it is absent, and for points
  // and lines, the simulator computes the planes that the fragment state describes.
  Shader setup;

  StreamOutput stream_output;
  RasterState raster;
  DepthState depth;
  std::array<BlendState, 8> blend;
  Color blend_constant = {};
  AlphaTest alpha_test;
  bool alpha_to_one = false;

  // Whether the target of the draw's kernels has the trait.
  bool has(isa::Trait auto trait) const {
    const Shader& any = vertex.kernels.empty() ? fragment : vertex;
    return !any.kernels.empty() && any.kernels.front()->target().has(trait);
  }

  const Shader& last_vertex_stage() const {
    return !geometry.kernels.empty()          ? geometry
           : !tess_evaluation.kernels.empty() ? tess_evaluation
                                              : vertex;
  }
};

struct DrawStatistics {
  uint64_t vertices = 0, primitives = 0;  // As they are fetched and assembled.
  uint64_t vertex_invocations = 0, patches = 0, evaluation_invocations = 0;
  uint64_t geometry_invocations = 0, geometry_primitives = 0;
  uint64_t clipper_inputs = 0, clipper_outputs = 0;
  uint64_t pixel_invocations = 0;  // Without helper pixels.
  uint64_t samples_passed = 0;     // The stencil and depth tests.
  // The primitives that each stream sent to transform feedback, and those that fitted.
  std::array<uint64_t, max_streams> streamed = {}, captured = {};
  std::array<uint32_t, max_streams> captured_bytes = {};  // For each buffer.
};

// Throws Trap.
DrawStatistics draw(const Draw& state, const Options& options = {});

}  // namespace genslc::sim
