// A shader's interface: its varyings, system values, resources and execution modes.

#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "ir/float_controls.h"
#include "ir/type.h"

namespace genslc::ir {

enum class Stage : uint8_t { vertex, tess_control, tess_evaluation, geometry, fragment, compute };

// Stages are sorted by this number, and by nothing else.
constexpr unsigned pipeline_position(Stage stage) { return static_cast<unsigned>(stage); }
// Whether the stage works on vertices.
constexpr bool is_pre_rasterization(Stage stage) {
  return stage != Stage::fragment && stage != Stage::compute;
}
// Whether each invocation can read several input vertices, so that its inputs are arrays.
constexpr bool has_arrayed_inputs(Stage stage) {
  return stage == Stage::tess_control || stage == Stage::tess_evaluation ||
         stage == Stage::geometry;
}

// Values that the hardware or the driver supplies. All are i32 unless marked.
enum class SystemValue : uint8_t {
  vertex_id,    // Includes the first vertex or base vertex, as in both GL and Vulkan.
  instance_id,  // Starts at zero. Vulkan's gl_InstanceIndex adds base_instance.
  base_vertex,
  base_instance,
  draw_id,
  // Four f32: the pixel's centre, with y counted from the target's first row; z; and 1/w.
  frag_coord,
  front_facing,  // bool
  sample_id,
  sample_position,  // Two f32.
  sample_mask_in,
  local_invocation_id,  // Three components, as are the workgroup values.
  local_invocation_index,
  workgroup_id,
  workgroup_count,
  subgroup_size,
  subgroup_invocation,
  subgroup_id,
  view_index,
  primitive_id,    // In tessellation and geometry. A fragment shader has it as an input.
  invocation_id,   // Of tessellation control or geometry.
  patch_vertices,  // The number of vertices in an input patch.
  tess_coord,      // Three f32.

  // A back end computes some of the values above from these.
  vertex_id_from_zero,
  first_vertex,
  pixel_coord,    // Two components.
  clip_w,         // f32
  output_handle,  // The handle of the URB entry that the thread writes.
  patch_handle,   // The handle of a patch's URB entry.
  patch_thread,   // The index of this thread among a patch's tessellation control threads.
  facing_sign,    // Negative on a back face.

  // Only IR from a driver has these, and pixel_coord. They are last because stored IR has numbers.
  target_layer,  // The layer of the render target that is drawn to.
  relocated,     // A dword that the driver writes into the kernel. The component is its id.
  pixel_size,    // Two components: how many pixels wide and high the area of an invocation is.
  // A back end computes the depth of such an area from these f32.
  depth_plane,   // The gradients in x and y, and the depth at the origin.
  depth_origin,  // Two components.
};

// Whether the value changes with the SIMD width that the shader is compiled for.
constexpr bool describes_subgroup(SystemValue value) {
  return value == SystemValue::subgroup_size || value == SystemValue::subgroup_invocation ||
         value == SystemValue::subgroup_id;
}

// Varyings that the fixed-function stages read or write.
enum class Builtin : uint8_t {
  none,
  position,
  point_size,
  clip_distance,  // Each clip or cull distance is a scalar varying, numbered by `location`.
  cull_distance,
  clip_vertex,
  layer,
  viewport,
  primitive_id,
  point_coord,
  frag_color,  // It is written to every colour target.
  frag_depth,
  frag_stencil,
  sample_mask,
  tess_level_outer,  // Each level is a scalar varying, numbered by `location`.
  tess_level_inner,
};

constexpr bool is_tess_level(Builtin builtin) {
  return builtin == Builtin::tess_level_outer || builtin == Builtin::tess_level_inner;
}

// A `shade_model` varying is one of GL's unqualified colours: pipeline state picks smooth or flat.
enum class Interpolation : uint8_t { smooth, flat, noperspective, shade_model };
enum class Sampling : uint8_t { center, centroid, sample };

inline constexpr int32_t unassigned = -1;

// One scalar or vector of an input or output. An array, struct or matrix has one Varying for each
// of its leaves.
//
// The type is always 32-bit. Smaller numbers are widened, and a 64-bit number becomes two integers,
// low half first. The third and fourth components of a 64-bit vector go in a second Varying, at the
// next location. A GL vertex attribute has only one location, so there the second Varying starts at
// component 4.
struct Varying {
  // Such as "light[1].color" or "m[2]". A varying without a location is linked by its name.
  std::string name;
  Type type = Type::f32;
  Builtin builtin = Builtin::none;
  int32_t location = unassigned;
  // For a cull distance, this is the number of clip distances, which all come before it.
  uint32_t component = 0;
  uint32_t blend_index = 0;  // 1 for the second colour of dual-source blending.
  Interpolation interpolation = Interpolation::smooth;
  Sampling sampling = Sampling::center;
  bool invariant = false;
  bool per_patch = false;
  Type declared_element = Type::none;  // The element type in the source, if that is not 32-bit.
  bool two_sided = false;              // Set by linking: back faces read the next slot.
  // For a varying between two stages, where linking put each component, as 4 * slot + channel. A
  // component that linking removed is unassigned. Per-patch varyings are numbered separately.
  std::array<int32_t, max_rows> places = {unassigned, unassigned, unassigned, unassigned};
  // Transform feedback: the buffer that an output is written to, its offset in each vertex there,
  // and the stream whose vertices are written.
  int32_t capture_buffer = unassigned;
  uint32_t capture_offset = 0;
  uint32_t stream = 0;

  bool is_distance() const {
    return builtin == Builtin::clip_distance || builtin == Builtin::cull_distance;
  }

  bool operator==(const Varying&) const = default;
};

// Whether a component of a fragment output is the alpha that tests and coverage use.
inline bool is_first_alpha(const Varying& output, unsigned component) {
  const bool is_first = output.builtin == Builtin::frag_color ||
                        (output.builtin == Builtin::none && output.location == 0);
  return is_first && output.blend_index == 0 && output.type.is_float() &&
         output.component + component == 3;
}

// Returns the index of gl_Layer, after adding it if it is missing.
inline uint32_t layer_among(std::vector<Varying>& varyings) {
  for (uint32_t i = 0; i < varyings.size(); ++i) {
    if (varyings[i].builtin == Builtin::layer) return i;
  }
  varyings.push_back({.name = "gl_Layer",
                      .type = Type::i32,
                      .builtin = Builtin::layer,
                      .interpolation = Interpolation::flat});
  return varyings.size() - 1;
}

enum class ResourceKind : uint8_t {
  uniform_buffer,
  storage_buffer,
  device_memory,  // All memory that buffer device addresses reach. It needs no binding.
  // Bytes that the driver holds on the CPU. GL's loose uniforms are of this kind too.
  push_constants,
  constant_data,  // Tables that the compiler made; the bytes are in `initial_data`.
  shared,         // The workgroup's memory. A shader has at most one.
  scratch,        // Each invocation's own memory. A shader has at most one.
  texture,
  sampler,
  combined_sampler,
  image,
  driver_values,  // Numbers that only the driver knows, which `values` lists. At most one.
};

constexpr bool is_buffer(ResourceKind kind) {
  return kind == ResourceKind::uniform_buffer || kind == ResourceKind::storage_buffer;
}
// Memory whose contents the application supplies.
constexpr bool is_external_memory(ResourceKind kind) {
  return is_buffer(kind) || kind == ResourceKind::device_memory ||
         kind == ResourceKind::push_constants || kind == ResourceKind::driver_values;
}
// Whether it is addressed by a byte offset.
constexpr bool is_memory(ResourceKind kind) {
  return is_external_memory(kind) || kind == ResourceKind::constant_data ||
         kind == ResourceKind::shared || kind == ResourceKind::scratch;
}
// Whether the application binds it, by a set and a binding number.
constexpr bool is_descriptor(ResourceKind kind) { return is_buffer(kind) || !is_memory(kind); }

enum class Dimension : uint8_t { d1, d2, d3, cube, rectangle, buffer };

// How the source interprets a number. Type does not say, because its integers have no sign.
enum class NumberKind : uint8_t { floating, signed_int, unsigned_int, boolean };

// GLSL's format qualifiers, in SPIR-V's order.
// clang-format off
enum class ImageFormat : uint8_t {
  unknown,
  rgba32f, rgba16f, r32f, rgba8, rgba8_snorm, rg32f, rg16f, r11f_g11f_b10f, r16f, rgba16, rgb10_a2,
  rg16, rg8, r16, r8, rgba16_snorm, rg16_snorm, rg8_snorm, r16_snorm, r8_snorm,
  rgba32i, rgba16i, rgba8i, r32i, rg32i, rg16i, rg8i, r16i, r8i,
  rgba32ui, rgba16ui, rgba8ui, r32ui, rgb10_a2ui, rg32ui, rg16ui, rg8ui, r16ui, r8ui,
};
// clang-format on

// A scalar, vector or matrix in a buffer, or an array of them. This is reflection data for users.
// The only pass that reads it is i915's index_uniforms.
struct Member {
  std::string name;
  Type type = Type::f32;  // As stored, so a boolean is an i32.
  NumberKind kind = NumberKind::floating;
  uint32_t offset = 0;
  uint32_t array_size = 1;  // 0 for a runtime array.
  uint32_t array_stride = 0;
  uint32_t matrix_stride = 0;
  bool row_major = false;

  // Components are numbered column by column.
  size_t offset_of(size_t element, unsigned component) const {
    const size_t row = component % type.rows;
    const size_t column = component / type.rows;
    return offset + element * array_stride + (row_major ? row : column) * matrix_stride +
           (row_major ? column : row) * type.element_bytes();
  }

  bool operator==(const Member&) const = default;
};

// A number that the driver gives the shader at each draw or dispatch.
struct DriverValue {
  enum class Kind : uint8_t {
    // The first four are an index into the bindless heap: that of the resource's first element.
    // The samplers of a combined sampler have the same indices as its textures.
    heap_buffers,
    heap_textures,
    heap_images,
    heap_samplers,
    buffer_address,  // 64 bits.
    address_table,   // The 64-bit address of a list of the addresses of an array of buffers.
    base_workgroup,  // Three dwords.
  };

  Kind kind = Kind::heap_buffers;
  uint32_t resource = 0;
  ImageFormat format = ImageFormat::unknown;  // For heap_images, unless it is the image's own.
  uint32_t offset = 0;

  uint32_t size() const {
    return kind == Kind::base_workgroup ? 12 : kind >= Kind::buffer_address ? 8 : 4;
  }
  bool operator==(const DriverValue&) const = default;
};

struct Resource {
  std::string name;
  ResourceKind kind = ResourceKind::uniform_buffer;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t array_size = 1;  // 0 for an array of unknown size.

  // These fields describe memory.
  uint32_t size = 0;  // In bytes, without any runtime array.
  // Volatile or coherent. This is reflection data: passes read AccessFlag.
  bool is_volatile = false;
  std::vector<uint32_t> initial_data;  // Either empty or `size` bytes long.
  std::vector<Member> members;

  // These fields describe textures and images.
  Dimension dimension = Dimension::d2;
  bool arrayed = false;
  bool multisampled = false;
  bool shadow = false;
  NumberKind texel_kind = NumberKind::floating;
  ImageFormat format = ImageFormat::unknown;

  // Set by a back end: its descriptors are in the bindless heap, because the tables are too small.
  bool in_heap = false;
  std::vector<DriverValue> values;

  bool is_memory() const { return ir::is_memory(kind); }
  // The number of coordinates that address a texel, not counting the array layer.
  unsigned axes() const {
    if (dimension == Dimension::d1 || dimension == Dimension::buffer) return 1;
    return dimension == Dimension::d3 || dimension == Dimension::cube ? 3 : 2;
  }

  bool operator==(const Resource&) const = default;
};

enum class DepthLayout : uint8_t { any, greater, less, unchanged };

// The tessellation domain, or what a geometry shader emits. There, lines and triangles are strips.
enum class Primitive : uint8_t { unknown, points, lines, triangles, quads };
enum class Spacing : uint8_t { unknown, equal, fractional_odd, fractional_even };
// The winding is given with the domain's origin at the upper left, as in Vulkan.
enum class Winding : uint8_t { unknown, clockwise, counter_clockwise };

inline constexpr unsigned capture_buffers = 4;

struct Modes {
  Stage stage = Stage::fragment;
  std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
  bool early_fragment_tests = false;
  DepthLayout depth_layout = DepthLayout::any;
  bool per_sample = false;

  // In a patch or an input primitive. It is 0 if known only at run time.
  uint32_t input_vertices = 0;
  uint32_t output_vertices = 0;  // In a patch, or the most that one geometry invocation emits.
  uint32_t invocations = 1;      // How many times a geometry shader runs for each primitive.
  Primitive primitive = Primitive::unknown;
  Spacing spacing = Spacing::unknown;
  Winding winding = Winding::unknown;
  bool point_mode = false;
  // Set by linking: the number of slots of per-patch outputs, and of each vertex's outputs.
  uint32_t patch_slots = 0, vertex_slots = 0;
  // Set by a back end. They describe what a geometry shader's URB entry holds besides vertices.
  int32_t constant_vertex_count = unassigned;
  // Bits for each vertex: one if strips are cut, and two if there are streams.
  uint32_t control_bits = 0;

  FloatControls floats;
  bool has_quads = false;  // In a compute shader, each four invocations give derivatives.
  bool post_depth_coverage =
      false;            // sample_mask_in lacks the samples that failed the early tests.
  bool coarse = false;  // A fragment invocation may cover several pixels.
  // The bytes of a vertex in each transform feedback buffer.
  std::array<uint32_t, capture_buffers> capture_strides = {};

  bool has_derivatives() const { return stage == Stage::fragment || has_quads; }
  uint32_t workgroup_invocations() const {
    return workgroup_size[0] * workgroup_size[1] * workgroup_size[2];
  }

  bool operator==(const Modes&) const = default;
};

// Passes may append to these lists but never remove or reorder, so indices stay valid.
struct Interface {
  Modes modes;
  std::vector<Varying> inputs;
  std::vector<Varying> outputs;
  std::vector<Resource> resources;

  bool operator==(const Interface&) const = default;
};

}  // namespace genslc::ir
