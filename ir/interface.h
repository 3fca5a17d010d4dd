// What a shader exchanges with the world: varyings, system values and resources.

#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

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
  vertex_id,    // With the first vertex or base vertex added, as in both GL and Vulkan.
  instance_id,  // From zero: Vulkan's gl_InstanceIndex adds base_instance.
  base_vertex,
  base_instance,
  draw_id,
  frag_coord,    // Four f32: the pixel's centre from the first row of the target, z, and 1/w.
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
  patch_vertices,  // How many come in.
  tess_coord,      // Three f32.

  // The parts that a back end makes some of the above from.
  vertex_id_from_zero,
  first_vertex,
  pixel_coord,    // Two components.
  clip_w,         // f32
  output_handle,  // Names the entry that the thread writes.
  patch_handle,   // Names the entry of a patch.
  patch_thread,   // Which of the control threads of a patch this is.
  facing_sign,    // Negative on a back face.
};

// Whether the value changes with the SIMD width that the shader is compiled for.
constexpr bool describes_subgroup(SystemValue value) {
  return value == SystemValue::subgroup_size || value == SystemValue::subgroup_invocation ||
         value == SystemValue::subgroup_id;
}

// Varyings with a meaning for the fixed pipeline.
enum class Builtin : uint8_t {
  none,
  position,
  point_size,
  clip_distance,  // One scalar varying for each, numbered by `location`; so too cull_distance.
  cull_distance,
  clip_vertex,
  layer,
  viewport,
  primitive_id,
  point_coord,
  frag_color,  // Goes to every colour target.
  frag_depth,
  frag_stencil,
  sample_mask,
  tess_level_outer,  // Numbered as the distances are.
  tess_level_inner,
};

constexpr bool is_tess_level(Builtin builtin) {
  return builtin == Builtin::tess_level_outer || builtin == Builtin::tess_level_inner;
}

// A `shade_model` varying is one of GL's unqualified colours: pipeline state picks smooth or flat.
enum class Interpolation : uint8_t { smooth, flat, noperspective, shade_model };
enum class Sampling : uint8_t { center, centroid, sample };

inline constexpr int32_t unassigned = -1;

// One scalar or vector of an input or output. Arrays, structs and matrices have one for each leaf.
// Its type is always 32-bit. Smaller numbers are widened, and a 64-bit one is two integers, low
// first; those of a third and fourth component go in a second varying, at the next location. A GL
// vertex attribute has only one, so there the second starts at component 4.
struct Varying {
  std::string name;  // "light[1].color", "m[2]". Those without a location are linked by name.
  Type type = Type::f32;
  Builtin builtin = Builtin::none;
  int32_t location = unassigned;
  uint32_t component = 0;    // Of a cull distance, how many clip distances come before them all.
  uint32_t blend_index = 0;  // 1 for the second colour of dual-source blending.
  Interpolation interpolation = Interpolation::smooth;
  Sampling sampling = Sampling::center;
  bool invariant = false;
  bool per_patch = false;
  Type declared_element = Type::none;  // If the source has numbers of another size.
  bool two_sided = false;              // Set by linking: back faces read the next slot.
  // Between stages, where linking put each component: 4 * slot + channel. Unassigned if removed.
  // What is per patch is numbered apart.
  std::array<int32_t, max_rows> places = {unassigned, unassigned, unassigned, unassigned};

  bool is_distance() const {
    return builtin == Builtin::clip_distance || builtin == Builtin::cull_distance;
  }

  bool operator==(const Varying&) const = default;
};

// The index of gl_Layer, which is added if it is not there.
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
  device_memory,   // All that buffer device addresses reach. It needs no binding.
  push_constants,  // Also GL's loose uniforms: bytes that the driver holds on the CPU.
  constant_data,   // Tables that the compiler made; the bytes are in `initial_data`.
  shared,          // The workgroup's memory. A shader has at most one.
  scratch,         // Each invocation's own memory. A shader has at most one.
  texture,
  sampler,
  combined_sampler,
  image,
};

constexpr bool is_buffer(ResourceKind kind) {
  return kind == ResourceKind::uniform_buffer || kind == ResourceKind::storage_buffer;
}
// Memory whose contents the application supplies.
constexpr bool is_external_memory(ResourceKind kind) {
  return is_buffer(kind) || kind == ResourceKind::device_memory ||
         kind == ResourceKind::push_constants;
}
// Whether it is addressed by a byte offset.
constexpr bool is_memory(ResourceKind kind) {
  return is_external_memory(kind) || kind == ResourceKind::constant_data ||
         kind == ResourceKind::shared || kind == ResourceKind::scratch;
}
// Whether the application binds it, by a set and a binding number.
constexpr bool is_descriptor(ResourceKind kind) { return is_buffer(kind) || !is_memory(kind); }

enum class Dimension : uint8_t { d1, d2, d3, cube, rectangle, buffer };

// How source text reads a number, which Type alone does not say.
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

// A scalar, vector or matrix in a buffer, or an array of them. Only for users: no pass reads it.
struct Member {
  std::string name;
  Type type = Type::f32;  // As stored, so a boolean is an i32.
  NumberKind kind = NumberKind::floating;
  uint32_t offset = 0;
  uint32_t array_size = 1;  // 0 for a runtime array.
  uint32_t array_stride = 0;
  uint32_t matrix_stride = 0;
  bool row_major = false;

  // Components count column by column.
  size_t offset_of(size_t element, unsigned component) const {
    const size_t row = component % type.rows;
    const size_t column = component / type.rows;
    return offset + element * array_stride + (row_major ? row : column) * matrix_stride +
           (row_major ? column : row) * type.element_bytes();
  }

  bool operator==(const Member&) const = default;
};

struct Resource {
  std::string name;
  ResourceKind kind = ResourceKind::uniform_buffer;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t array_size = 1;  // 0 for an array of unknown size.

  // Memory.
  uint32_t size = 0;                   // In bytes, without any runtime array.
  bool is_volatile = false;            // Or coherent. Only for users: passes read AccessFlag.
  std::vector<uint32_t> initial_data;  // Empty, or the whole of `size`.
  std::vector<Member> members;

  // Textures and images.
  Dimension dimension = Dimension::d2;
  bool arrayed = false;
  bool multisampled = false;
  bool shadow = false;
  NumberKind texel_kind = NumberKind::floating;
  ImageFormat format = ImageFormat::unknown;

  bool is_memory() const { return ir::is_memory(kind); }
  // The coordinates that address a texel, not counting the array layer.
  unsigned axes() const {
    if (dimension == Dimension::d1 || dimension == Dimension::buffer) return 1;
    return dimension == Dimension::d3 || dimension == Dimension::cube ? 3 : 2;
  }

  bool operator==(const Resource&) const = default;
};

enum class DepthLayout : uint8_t { any, greater, less, unchanged };

// Of tessellation, or of a geometry shader's output, where lines and triangles come in strips.
enum class Primitive : uint8_t { unknown, points, lines, triangles, quads };
enum class Spacing : uint8_t { unknown, equal, fractional_odd, fractional_even };
// With the domain's origin at the upper left, as Vulkan has it.
enum class Winding : uint8_t { unknown, clockwise, counter_clockwise };

struct Modes {
  Stage stage = Stage::fragment;
  std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
  bool early_fragment_tests = false;
  DepthLayout depth_layout = DepthLayout::any;
  bool per_sample = false;

  uint32_t input_vertices = 0;   // Of a patch or a primitive. 0 if known only at run time.
  uint32_t output_vertices = 0;  // Of a patch, or the most that one geometry invocation emits.
  uint32_t invocations = 1;      // Geometry, for each primitive.
  Primitive primitive = Primitive::unknown;
  Spacing spacing = Spacing::unknown;
  Winding winding = Winding::unknown;
  bool point_mode = false;
  // Set by linking: the slots that a patch's own outputs take, and those of each of its vertices.
  uint32_t patch_slots = 0, vertex_slots = 0;
  // Set by a back end: what a geometry shader's entry holds besides vertices.
  int32_t constant_vertex_count = unassigned;
  uint32_t control_bits = 0;  // For each vertex: one if strips are cut, two if there are streams.

  uint32_t workgroup_invocations() const {
    return workgroup_size[0] * workgroup_size[1] * workgroup_size[2];
  }

  bool operator==(const Modes&) const = default;
};

// Passes may add to these lists but never remove or reorder: indices stay valid throughout.
struct Interface {
  Modes modes;
  std::vector<Varying> inputs;
  std::vector<Varying> outputs;
  std::vector<Resource> resources;

  bool operator==(const Interface&) const = default;
};

}  // namespace genslc::ir
