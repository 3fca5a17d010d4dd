// What a driver must tell the hardware in order to launch a kernel, and the registers that a thread
// then finds filled in: its payload.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace genslc::gen {

enum class Stage : uint8_t { vertex, fragment, compute };

constexpr const char* name_of(Stage stage) {
  return std::array{"vertex", "fragment", "compute"}[static_cast<unsigned>(stage)];
}

// A vertex's outputs are vec4 slots in the URB. These have fixed places; the clip distances' two
// slots exist only if the clip or cull mask is not zero.
namespace vue {
inline constexpr unsigned header_slot = 0;
inline constexpr unsigned position_slot = 1;
inline constexpr unsigned clip_distance_slot = 2;
inline constexpr unsigned layer_component = 1;
inline constexpr unsigned viewport_component = 2;
inline constexpr unsigned point_size_component = 3;
}  // namespace vue

// A component of a vertex attribute that vertex fetch overwrites with a generated value.
struct GeneratedInput {
  bool enabled = false;
  uint8_t attribute = 0;
  uint8_t component = 0;

  bool operator==(const GeneratedInput&) const = default;
};

struct VertexState {
  uint8_t read_length = 0;  // Pairs of attributes in the payload.
  uint8_t entry_size = 1;   // In 64 bytes (four slots); covers the larger of inputs and outputs.
  uint8_t clip_distance_mask = 0;
  uint8_t cull_distance_mask = 0;
  bool writes_point_size = false;
  GeneratedInput vertex_id;    // Without the first vertex of a draw that has no indices.
  GeneratedInput instance_id;  // Without the first instance.

  bool operator==(const VertexState&) const = default;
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

// Where one of the first 16 fragment attributes comes from. Later ones read their own slot.
struct AttributeSource {
  enum class Constant : uint8_t { none, zero, zero_zero_zero_one, one, primitive_id };

  uint8_t slot = 0;                    // Counted from the read offset.
  bool back_face_reads_next = false;   // Two-sided colour: the next slot holds the back colour.
  Constant constant = Constant::none;  // Replaces the slot.

  bool operator==(const AttributeSource&) const = default;
};

constexpr std::array<AttributeSource, 16> attributes_in_order() {
  std::array<AttributeSource, 16> sources;
  for (uint8_t slot = 0; slot < 16; ++slot) sources[slot].slot = slot;
  return sources;
}

struct FragmentState {
  uint8_t barycentric_modes = 0;
  bool uses_depth = false;
  bool uses_w = false;  // Clip-space w; gl_FragCoord.w is its reciprocal.
  bool uses_sample_offsets = false;
  bool uses_coverage = false;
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
  bool per_sample = false;
  bool early_tests = false;
  bool vector_mask = true;  // Helper pixels execute.

  bool operator==(const FragmentState&) const = default;
};

struct ComputeState {
  uint8_t threads_per_group = 1;
  uint32_t last_thread_mask = ~0u;  // The channels of a group's last thread that run.
  bool uses_barrier = false;
  uint32_t shared_bytes = 0;  // Zero, or a power of two from 1 KiB.
  uint8_t per_thread_registers = 0;

  bool operator==(const ComputeState&) const = default;
};

// SIMD8, 16 and 32 are widths 0, 1 and 2.
constexpr unsigned width_index(unsigned simd) { return std::countr_zero(simd) - 3; }

struct LaunchState {
  Stage stage = Stage::vertex;
  // By width_index(): where push constants start, or zero if there is no kernel of that width.
  std::array<uint8_t, 3> start_register = {};
  uint8_t push_registers = 0;  // For compute, the cross-thread ones.
  uint8_t binding_table_entries = 0;
  uint8_t sampler_count = 0;
  uint32_t scratch_bytes = 0;  // Per thread: zero, or a power of two from 1 KiB.
  bool writes_memory = false;  // Also forces the dispatch of pixels that have no other effect.
  bool alternate_float_mode = false;

  // Only the one for `stage` counts.
  VertexState vertex;
  FragmentState fragment;
  ComputeState compute;

  bool has_width(unsigned simd) const { return start_register[width_index(simd)] != 0; }
  // Declares a kernel of this width, with its push constants straight after the fixed payload.
  void enable_width(unsigned simd);

  bool operator==(const LaunchState&) const = default;
};

// Dwords of r0.
namespace thread_header {
inline constexpr unsigned facing_dword = 0;  // Fragment.
inline constexpr unsigned back_facing_bit = 15;
inline constexpr unsigned sampler_state_dword = 3;  // Bits 31:5; bits 3:0 give the scratch size.
inline constexpr unsigned scratch_base_dword = 5;   // Bits 31:10.
inline constexpr unsigned barrier_dword = 2;        // Compute.
inline constexpr unsigned group_id_dwords[3] = {1, 6, 7};
}  // namespace thread_header

// Dwords of a fragment thread's quad register. Channels 4n to 4n+3 are the top left, top right,
// bottom left and bottom right pixels of quad n.
namespace quad_header {
inline constexpr unsigned sample_ids_dword = 0;  // Four bits for each quad.
inline constexpr unsigned first_quad_dword = 2;  // Each quad's top left x (low word) and y.
inline constexpr unsigned pixel_mask_dword = 7;  // In both words: the pixels that are not helpers.
}  // namespace quad_header

// Register numbers; zero for what the state does not ask for.
struct Payload {
  static constexpr unsigned urb_handles = 1;  // Vertex.

  // The fragment inputs of channels 0-15, and of channels 16-31.
  struct PixelGroup {
    uint8_t quads = 0;
    // The weights of vertices 1 and 2, a register each, for eight channels; then for the next
    // eight.
    std::array<uint8_t, barycentric_mode_count> barycentrics = {};
    uint8_t depth = 0;
    uint8_t w = 0;
    uint8_t sample_offsets = 0;  // Two bytes for each channel: x and y in sixteenths.
    uint8_t coverage = 0;
  };
  std::array<PixelGroup, 2> pixels;

  unsigned fixed_registers = 0;
  unsigned push_constants = 0;
  unsigned per_thread_constants = 0;  // Compute.
  unsigned attributes = 0;
  unsigned registers = 0;  // The first one after the payload.

  unsigned vertex_attribute(unsigned attribute, unsigned component) const {
    return attributes + attribute * 4 + component;
  }
  // The offset in the register file of four floats: a1 - a0, a2 - a0, nothing, a0.
  unsigned plane_byte_offset(unsigned attribute, unsigned component) const {
    return attributes * 32 + (attribute * 4 + component) * 16;
  }
};

// For a width that is not enabled yet, the payload that enable_width() would give.
Payload payload_layout(const LaunchState& state, unsigned simd);

}  // namespace genslc::gen
