// The state that a driver must give the hardware to launch a kernel, and the payload: the registers
// that are filled in when a thread starts.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "isa/target.h"

namespace genslc::gen {

enum class Stage : uint8_t {
  vertex,
  tess_control,
  tess_evaluation,
  geometry,
  fragment,
  compute,
  setup
};

constexpr const char* name_of(Stage stage) {
  return std::array{"vertex",
                    "tessellation control",
                    "tessellation evaluation",
                    "geometry",
                    "fragment",
                    "compute",
                    "setup"}[static_cast<unsigned>(stage)];
}

// The stages that work on vertices. They are SIMD8, and end with a URB write. With
// vec4_vertex_stages, the eight lanes are the four components of each of two vertices, and the
// second vertex may be absent.
constexpr bool writes_urb(Stage stage) {
  return stage == Stage::vertex || stage == Stage::tess_control ||
         stage == Stage::tess_evaluation || stage == Stage::geometry;
}

// A vertex's outputs are vec4 slots in its URB entry, which Intel calls a VUE. These outputs have
// fixed places. The two slots of clip distances exist only if the clip mask or the cull mask is not
// zero.
namespace vue {
inline constexpr unsigned header_slot = 0;
inline constexpr unsigned position_slot = 1;
inline constexpr unsigned clip_distance_slot = 2;
inline constexpr unsigned layer_component = 1;
inline constexpr unsigned viewport_component = 2;
inline constexpr unsigned point_size_component = 3;

// With setup_kernel, a slot that holds x / w, y / w, z / w and 1 / w comes before the position.
// Only the last component of the header is then used. It holds the point size in eighths, and a
// flag for each clip distance that is negative.
inline constexpr unsigned ndc_slot = 1;
inline constexpr unsigned packed_point_size_shift = 8, packed_point_size_bits = 11;
constexpr unsigned position_slot_of(const isa::Target& target) {
  return position_slot + target.has(isa::Feature::setup_kernel);
}
constexpr unsigned clip_distance_slot_of(const isa::Target& target) {
  return position_slot_of(target) + 1;
}
}  // namespace vue

// What the clipper and the setup unit read from the vertices of the last vertex stage.
struct VertexOutputs {
  uint8_t clip_distance_mask = 0;
  uint8_t cull_distance_mask = 0;
  bool writes_point_size = false;

  bool operator==(const VertexOutputs&) const = default;
};

// A component of a vertex attribute that vertex fetch overwrites with a generated value.
struct GeneratedInput {
  bool enabled = false;
  uint8_t attribute = 0;
  uint8_t component = 0;

  bool operator==(const GeneratedInput&) const = default;
};

struct VertexState {
  uint8_t read_length = 0;  // Pairs of attributes in the payload; in vec4, at least 1.
  // In units of 64 bytes (four slots). It must hold the larger of the inputs and the outputs.
  uint8_t entry_size = 1;
  GeneratedInput vertex_id;    // In a draw without indices, it does not include the first vertex.
  GeneratedInput instance_id;  // It does not include the first instance.

  bool operator==(const VertexState&) const = default;
};

inline constexpr unsigned max_patch_vertices = 32;

// `instances` threads share a patch and one output URB entry, which starts with the patch header.
// The two tessellation stages may lay out the rest of it as they like. No inputs are pushed: the
// kernel reads inputs, and reads back outputs, with URB messages. The payload does not give the
// number of input vertices.
//
// All eight lanes are dispatched. Lane n is invocation 8 * instance + n, and the kernel must
// disable the lanes beyond its output vertices.
//
// In vec4, a thread runs invocations 2 * instance and 2 * instance + 1. Once no thread needs the
// input vertices, one thread must release each of them with a read that is `complete`.
//
// With eight_patch_dispatch, a thread runs invocation `instance` of up to eight patches, one in
// each lane.
struct TessControlState {
  uint8_t instances = 1;    // A single thread needs no barrier.
  uint16_t entry_size = 1;  // In 64 bytes, at most 512.
  uint8_t most_input_vertices = max_patch_vertices;
  bool includes_primitive_id = false;  // Only with eight_patch_dispatch; otherwise r0 has it.

  bool operator==(const TessControlState&) const = default;
};

enum class Domain : uint8_t { quads, triangles, isolines };
enum class Partitioning : uint8_t { equal, fractional_odd, fractional_even };
// The hardware's v axis points down, as Vulkan's does by default. So OpenGL's `ccw` is `clockwise`.
enum class TessellatorOutput : uint8_t { points, lines, clockwise, counter_clockwise };

// The first two slots of a patch's URB entry. Dwords that hold no tessellation level may stay
// unwritten. Dword 0 may be written only with zero, which a kernel can do if it has no other write
// to end with.
namespace patch_header {
inline constexpr unsigned slots = 2;

constexpr unsigned outer_levels(Domain domain) {
  return domain == Domain::quads ? 4 : domain == Domain::triangles ? 3 : 2;
}
constexpr unsigned inner_levels(Domain domain) { return outer_levels(domain) - 2; }

// Where gl_TessLevelOuter[index] and gl_TessLevelInner[index] are, if the domain has them.
constexpr unsigned outer_dword(Domain domain, unsigned index) {
  return domain == Domain::isolines ? 6 + index : 7 - index;
}
constexpr unsigned inner_dword(Domain domain, unsigned index) {
  return 7 - outer_levels(domain) - index;
}
}  // namespace patch_header

// The state of the tessellator and of the evaluation threads. A thread gets up to eight domain
// points of one patch, or two in vec4.
struct TessEvaluationState {
  Domain domain = Domain::triangles;
  Partitioning partitioning = Partitioning::equal;
  TessellatorOutput output = TessellatorOutput::clockwise;
  bool computes_w = false;  // For triangles. Without it the third coordinate is zero.
  uint8_t read_offset = 0;  // Pairs of the patch's slots to skip.
  uint8_t read_length = 0;  // Pairs of slots pushed, a register each; at most 32.
  uint8_t entry_size = 1;   // Of an output vertex, in 64 bytes.

  bool operator==(const TessEvaluationState&) const = default;
};

enum class GeometryOutput : uint8_t { points, line_strips, triangle_strips };

// The meaning of the control data bits, which are packed from bit 0 of its first dword.
enum class ControlData : uint8_t {
  cuts,  // One bit for each vertex, set if its strip ends after it.
  // Two bits for each vertex give its stream. This is for points only. Stream 0 is rasterised.
  streams,
};

// All modes but the first are vec4. They push all their inputs, and give the number of vertices in
// the header of the last write instead of in the URB entry.
enum class GeometryDispatch : uint8_t {
  simd8,
  dual_object,    // Two primitives, of one invocation. An input slot is a register.
  dual_instance,  // Two invocations of one primitive. An input slot is half a register.
  single,         // As dual_instance, but only lanes 0-3 run.
};

// With geometry_allocates_vertices, the dispatch is `single` and there is no control data. Each
// vertex is written to a URB entry of its own (see GeometrySync), and `entry_size` is the size of
// one.
//
// With one invocation, each lane has a primitive of its own. With more, a thread has one primitive
// and each lane is an invocation. The inputs must then be read with URB messages.
//
// Each lane writes one URB entry, which holds, in order:
// - unless the count is static, a pair of slots whose first dword is the number of vertices;
// - the control data, in which every dword with a bit for an emitted vertex must be written;
// - the vertices, each laid out as `vue` says.
struct GeometryState {
  uint8_t input_vertices = 3;  // 1, 2, 3, 4 or 6.
  uint8_t invocations = 1;     // At most 32.
  bool includes_primitive_id = false;
  bool includes_vertex_handles = false;  // Needed if `read_length` is zero.
  uint8_t read_offset = 0;               // Pairs of each input vertex's slots to skip.
  uint8_t read_length = 0;               // Pairs of slots pushed for each vertex: 8 registers each.

  GeometryOutput output = GeometryOutput::triangle_strips;
  uint8_t vertex_size = 1;  // Pairs of slots, at most 31.
  ControlData control_data = ControlData::cuts;
  uint8_t control_data_size = 0;  // Pairs of slots (256 bits). Zero means no cuts, and stream 0.
  bool has_static_count = false;
  uint16_t static_count = 0;
  uint16_t entry_size = 1;  // In 64 bytes, at most 512.
  GeometryDispatch dispatch = GeometryDispatch::simd8;

  unsigned control_data_slot() const {
    return has_static_count || dispatch != GeometryDispatch::simd8 ? 0 : 2;
  }
  unsigned vertex_slot(unsigned vertex) const {
    return control_data_slot() + 2 * (control_data_size + vertex * vertex_size);
  }

  bool operator==(const GeometryState&) const = default;
};

// In payload order. Each is a bit of FragmentState::barycentric_modes.
enum class Barycentric : uint8_t {
  perspective_pixel,
  perspective_centroid,
  perspective_sample,
  linear_pixel,
  linear_centroid,
  linear_sample,
};
inline constexpr unsigned barycentric_mode_count = 6;

enum class ComputedDepth : uint8_t { off, any, greater_equal, less_equal };

// The source of one of the first 16 fragment attributes. Attribute n beyond those reads slot n.
struct AttributeSource {
  enum class Constant : uint8_t { none, zero, zero_zero_zero_one, one, primitive_id };

  uint8_t slot = 0;                    // Counted from the read offset.
  bool back_face_reads_next = false;   // Two-sided colour: the next slot holds the back colour.
  Constant constant = Constant::none;  // Replaces the slot.
  uint8_t constant_components = 0xF;   // The components that the constant replaces.

  bool operator==(const AttributeSource&) const = default;
};

constexpr std::array<AttributeSource, 16> attributes_in_order() {
  std::array<AttributeSource, 16> sources;
  for (uint8_t slot = 0; slot < 16; ++slot) sources[slot].slot = slot;
  return sources;
}

// With setup_kernel, these decide what a pixel thread receives in its payload and must pass on to
// its render target write.
struct DepthStencilUse {
  bool tests_depth = false;
  bool writes_depth = false;
  bool tests_stencil = false;
  bool writes_stencil = false;

  bool operator==(const DepthStencilUse&) const = default;
};

// With setup_kernel, the payload has no barycentrics and no w. The attribute planes are whatever
// the setup kernel wrote, and the fields about attributes describe what that kernel does. It
// multiplies an attribute by 1 / w unless the attribute is flat or linear. An attribute that reads
// the position has z and 1 / w as its last two components.
struct FragmentState {
  uint8_t barycentric_modes = 0;
  bool uses_depth = false;
  bool uses_w = false;  // Clip-space w; gl_FragCoord.w is its reciprocal.
  bool uses_sample_offsets = false;
  bool uses_coverage = false;  // All the pixel's covered samples, even when shading per sample.
  bool uses_pixel_interpolator = false;

  uint8_t attribute_count = 0;
  uint8_t read_offset = 1;  // Pairs of the previous stage's slots to skip.
  uint8_t read_length = 1;  // Pairs of slots read; at least 1.
  uint32_t flat_mask = 0;
  uint32_t point_coordinate_mask = 0;  // Attributes that points replace with (s, t, 0, 1).
  std::array<AttributeSource, 16> sources = attributes_in_order();

  bool kills_pixels = false;
  ComputedDepth computed_depth = ComputedDepth::off;
  bool writes_stencil = false;
  bool writes_sample_mask = false;
  bool per_sample = false;  // Each quad is shaded once for each sample; the payload says which.
  bool early_tests = false;
  bool vector_mask = true;  // Helper pixels execute.

  uint32_t linear_mask = 0;  // These two fields apply only with setup_kernel.
  DepthStencilUse depth_stencil;

  bool post_depth_coverage = false;  // With uses_coverage and early_tests.
  bool coarse = false;               // The shading rate applies.
  bool uses_depth_plane = false;     // Coarse pixels are given this in place of their depth.

  bool operator==(const FragmentState&) const = default;
};

struct ComputeState {
  uint8_t threads_per_group = 1;
  uint32_t last_thread_mask = ~0u;  // The lanes that run in a group's last thread.
  bool uses_barrier = false;
  uint32_t shared_bytes = 0;  // Zero, or a power of two from 1 KiB.
  uint8_t per_thread_registers = 0;

  bool operator==(const ComputeState&) const = default;
};

// A setup kernel runs as one SIMD8 thread for each triangle, and ends by writing the triangle's
// attribute planes (see BlockUrbMessage).
struct SetupState {
  uint8_t read_offset = 1;  // Pairs of each vertex's slots to skip.
  uint8_t read_length = 1;  // Pairs of slots pushed for each vertex, a register each.
  uint8_t entry_size = 2;   // In units of 64 bytes: one for each attribute, rounded up to a pair.

  bool operator==(const SetupState&) const = default;
};

// SIMD8, 16 and 32 are widths 0, 1 and 2.
constexpr unsigned width_index(unsigned simd) { return std::countr_zero(simd) - 3; }

struct LaunchState {
  Stage stage = Stage::vertex;
  // Indexed by width_index(): the register where push constants start, or zero if there is no
  // kernel of that width.
  std::array<uint8_t, 3> start_register = {};
  uint8_t push_registers = 0;  // For compute, this counts the cross-thread registers.
  uint8_t binding_table_entries = 0;
  uint8_t sampler_count = 0;
  uint32_t scratch_bytes = 0;  // Per thread: zero, or a power of two from 1 KiB.
  bool writes_memory = false;  // Also forces the dispatch of pixels that have no other effect.
  bool alternate_float_mode = false;

  VertexOutputs outputs;  // Vertex, tessellation evaluation and geometry.

  // Only the member for `stage` is used.
  VertexState vertex;
  TessControlState tess_control;
  TessEvaluationState tess_evaluation;
  GeometryState geometry;
  FragmentState fragment;
  ComputeState compute;
  SetupState setup;

  bool has_width(unsigned simd) const { return start_register[width_index(simd)] != 0; }
  unsigned entry_slots() const;  // The size of the URB entry that the stage writes.
  // Declares a kernel of this width, with its push constants straight after the fixed payload.
  void enable_width(const isa::Target& target, unsigned simd);

  bool operator==(const LaunchState&) const = default;
};

// How many invocations of one patch a tessellation control thread runs.
inline unsigned invocations_per_control_thread(const isa::Target& target) {
  if (target.has(isa::Feature::eight_patch_dispatch)) return 1;
  return target.has(isa::Feature::vec4_vertex_stages) ? 2 : target.registers.narrowest_simd();
}

// Dwords of r0.
namespace thread_header {
inline constexpr unsigned back_facing_bit = 15;  // These three are in the target's facing dword.
inline constexpr unsigned layer_shift = 16, layer_bits = 11;
inline constexpr unsigned viewport_shift = 27, viewport_bits = 4;
inline constexpr unsigned sampler_state_dword = 3;  // Bits 31:5; bits 3:0 give the scratch size.
inline constexpr unsigned scratch_base_dword = 5;   // Bits 31:10.
inline constexpr unsigned barrier_dword = 2;        // Compute.
inline constexpr unsigned group_id_dwords[3] = {1, 6, 7};
// For a tessellation thread with one patch. A URB message needs the handle copied to each lane.
inline constexpr unsigned patch_handle_dword = 0;
inline constexpr unsigned primitive_id_dword = 1;
inline constexpr unsigned instance_dword = 2;  // Tessellation control.
inline constexpr unsigned instance_bits = 7;
// In vec4, dwords 0 and 1 hold the two output handles, each laid out as in `geometry_handle`, but
// tessellation control keeps the fields above. With geometry_allocates_vertices, dword 1 is the
// primitive's id. With setup_kernel, the low word of a pixel thread's dword 0 is its pixel mask.
}  // namespace thread_header

// Dwords of a fragment thread's quad register. Lanes 4n to 4n+3 are the top left, top right, bottom
// left and bottom right pixels of quad n.
namespace quad_header {
inline constexpr unsigned sample_ids_dword = 0;  // Four bits for each quad.
inline constexpr unsigned pixel_size_byte = 0;   // Coarse pixels have their width and height here.
inline constexpr unsigned first_quad_dword = 2;  // Each quad's top left x (low word) and y.
// Both of its words have a bit for each pixel that is not a helper pixel.
inline constexpr unsigned pixel_mask_dword = 7;
// With setup_kernel, two floats replace the sample ids and the mask. Subtracting them from a
// pixel's integer x and y gives the second source of `pln`.
inline constexpr unsigned plane_origin_dword = 0;
}  // namespace quad_header

// Dwords of a fragment thread's `depth_plane` register, all floats.
namespace depth_plane {
inline constexpr unsigned gradient_dwords[2] = {1, 0}, origin_dwords[2] = {2, 6}, depth_dword = 3;
}  // namespace depth_plane

// Dwords of a vec4 evaluation thread's `tess_coordinates` register. Each half of it starts with the
// u, v and w of one point.
namespace domain_points {
inline constexpr unsigned patch_handle_dword = 3;
inline constexpr uint32_t patch_handle_mask = 0x1FFF;
inline constexpr unsigned primitive_id_dword = 7;
}  // namespace domain_points

// Dwords of a setup thread's payload, counted from r0.0. The vertices are rotated so that the
// topmost is first. The differences are measured from that vertex, in pixels.
namespace triangle_header {
inline constexpr unsigned facing_dword = 8, back_facing_bit = 17;
inline constexpr unsigned provoking_vertex_dword = 9;
inline constexpr unsigned determinant_dword = 10;  // dx1 * dy2 - dx2 * dy1.
inline constexpr unsigned dx1_dword = 11, dx2_dword = 12, dy1_dword = 13, dy2_dword = 14;
constexpr unsigned depth_dword(unsigned vertex) { return 16 + 2 * vertex; }
constexpr unsigned inverse_w_dword(unsigned vertex) { return depth_dword(vertex) + 1; }
}  // namespace triangle_header

// The fields of each dword in a geometry thread's `urb_handles` register. With several invocations,
// the kernel must mask the handle before it uses it in a message.
namespace geometry_handle {
inline constexpr uint32_t handle_mask = 0xFFFF;
inline constexpr unsigned invocation_shift = 27;
}  // namespace geometry_handle

// Where each part of the payload is, as a register number. A part that the state does not ask for
// is at zero.
struct Payload {
  unsigned register_bytes = 0;  // The target's.
  // The handle of each lane's output URB entry, unless the lanes share a patch.
  unsigned urb_handles = 0;
  unsigned input_handles = 0;  // Tessellation control and geometry; see input_handle_byte_offset().
  // For the same stages: a dword for each lane. In vec4, dwords 0 and 4.
  unsigned primitive_ids = 0;
  unsigned tess_coordinates = 0;  // Evaluation: u, v and w, a register each.
  // If true, each input vertex has a register of handles, with one for each lane's primitive.
  // Otherwise it has one dword for the whole thread.
  bool has_handles_per_channel = false;
  unsigned pushed_slots = 0;  // For geometry and setup: the slots pushed for each vertex.
  // The size of a pushed slot: four registers, or in vec4 one register, or half a register where
  // the lanes share the slot.
  unsigned slot_bytes = 0;

  // The fragment inputs of lanes 0-15, and of lanes 16-31.
  struct PixelGroup {
    uint8_t quads = 0;
    // A register of weights for vertex 1 and one for vertex 2, for eight lanes; then the same for
    // the next eight lanes.
    std::array<uint8_t, barycentric_mode_count> barycentrics = {};
    uint8_t depth = 0;
    uint8_t w = 0;
    uint8_t sample_offsets = 0;  // Two bytes for each lane: x and y in sixteenths of a pixel.
    uint8_t coverage = 0;
  };
  std::array<PixelGroup, 2> pixels;
  unsigned depth_plane = 0;

  // With setup_kernel, these say what a render target write must carry besides colours. If
  // `returns_depth`, it carries the computed depth, or else the depth from the payload. It also
  // carries copies of the two destination values. A depth here is two registers at any SIMD width.
  bool returns_depth = false;
  unsigned destination_stencil = 0;
  unsigned destination_depth = 0;

  unsigned fixed_registers = 0;
  unsigned push_constants = 0;
  unsigned per_thread_constants = 0;  // Compute.
  unsigned attributes = 0;
  unsigned registers = 0;  // The size of the whole payload.

  unsigned vertex_attribute(unsigned attribute, unsigned component) const {
    return attributes + attribute * 4 + component;
  }
  // For vec4 and setup kernels. Only geometry and setup have more than one vertex here.
  unsigned slot_byte_offset(unsigned vertex, unsigned slot) const {
    return attributes * register_bytes + (vertex * pushed_slots + slot) * slot_bytes;
  }
  unsigned input_handle_byte_offset(unsigned vertex) const {
    return input_handles * register_bytes + vertex * (has_handles_per_channel ? register_bytes : 4);
  }
  // Slots count from the read offset. A geometry input is a register, and a patch input one dword.
  unsigned geometry_input(unsigned vertex, unsigned slot, unsigned component) const {
    return vertex_attribute(vertex * pushed_slots + slot, component);
  }
  unsigned patch_input_byte_offset(unsigned slot, unsigned component) const {
    return attributes * register_bytes + slot * 16 + component * 4;
  }
  // The byte offset of an attribute's plane, which is four floats: a1 - a0, a2 - a0, an unused one,
  // and a0. With setup_kernel, the first two are the gradients in x and in y.
  unsigned plane_byte_offset(unsigned attribute, unsigned component) const {
    return attributes * register_bytes + (attribute * 4 + component) * 16;
  }
};

// For a width that is not enabled yet, this gives the payload that enable_width() would set up.
Payload payload_layout(const isa::Target& target, const LaunchState& state, unsigned simd);

}  // namespace genslc::gen
