// Where a stage finds its resources, constants and varyings. choose_layout() makes a layout that
// suits the shader, or a driver gives its own. The rest of the back end only reads it.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/shader.h"
#include "isa/target.h"

namespace genslc::backend {

// One entry of the binding table.
struct Surface {
  enum class Kind : uint8_t {
    render_target,    // `index` is the colour target.
    null_target,      // For a fragment shader without colour outputs.
    buffer,           // `index` is a resource, seen as raw bytes.
    texture,          // `index` is a resource, seen in its own format.
    image,            // `index` is a resource, seen in `format`, or in its own if that is unknown.
    workgroup_count,  // Three dwords.
    unused,           // A gap between the entries that the driver has chosen.
  };

  Kind kind = Kind::buffer;
  uint32_t index = 0;
  uint32_t element = 0;  // Of an array of resources.
  ir::ImageFormat format = ir::ImageFormat::unknown;

  bool operator==(const Surface&) const = default;
};

// A multisample image is accessed as an array of its samples, and queried as the texture that it
// is.
inline bool is_seen_as_image(const ir::Resource& resource, ir::Op access) {
  return resource.kind == ir::ResourceKind::image &&
         !(resource.multisampled && queries_surface(access));
}

// One entry of the sampler table.
struct SamplerSlot {
  static constexpr uint32_t unused = ~0U;

  uint32_t resource = 0;
  uint32_t element = 0;

  bool operator==(const SamplerSlot&) const = default;
};

// Bytes of a resource that are in registers when a thread starts. Offset and size are whole
// registers, and may reach past the resource's end. In a chosen layout at most three ranges are
// from uniform buffers, and those come last. The others are bytes that the driver has on the CPU
// and copies into the fourth constant buffer.
struct PushRange {
  uint32_t resource = 0;
  uint32_t element = 0;
  uint32_t offset = 0;
  uint32_t size = 0;

  bool operator==(const PushRange&) const = default;
};

// Numbers that some instructions cannot take as immediates. They are pushed ahead of the ranges.
// The kernel loads any that are missing here with a `mov`, so the pool may be empty.
struct LiteralPool {
  std::vector<uint32_t> values;
  uint32_t size = 0;  // In bytes, rounded up to whole registers.
};

// One vertex element.
struct VertexAttribute {
  enum class Kind : uint8_t {
    input,            // The application's attribute at `location`.
    input_upper,      // Its bytes from 16 on. Only GL's, of three or four 64-bit numbers, has them.
    draw_parameters,  // x: the first vertex, or the base vertex if indexed. y: the base instance.
    draw_id,          // x: the draw's number. y: gl_BaseVertex.
  };

  Kind kind = Kind::input;
  uint32_t location = 0;

  bool operator==(const VertexAttribute&) const = default;
};

// The slots of a vertex's URB entry that hold the shader's own varyings. Mesa calls this a VUE map.
struct VaryingSlots {
  static constexpr uint8_t absent = 0xFF;

  // The first slot after the header, the position and any clip distances.
  unsigned first = 0;
  // Each maps the slot that linking gave a varying to a slot of the URB entry. For a stage that is
  // compiled alone, the former is its location. An output that is `absent` is not written. With an
  // empty map the slots follow `first` in the linker's order.
  std::vector<uint8_t> inputs, outputs;
};

struct StageLayout {
  std::vector<Surface> surfaces;
  std::vector<SamplerSlot> samplers;
  LiteralPool literals;
  std::vector<PushRange> push_ranges;       // In register order.
  std::vector<VertexAttribute> attributes;  // In payload order.
  VaryingSlots varyings;
  // The driver has numbered the tables in the resources' bindings, so both lists above are empty.
  bool has_numbered_tables = false;

  // Each finds `count` consecutive table entries that hold the array elements from `first` on.
  std::optional<unsigned> find(Surface first, unsigned count = 1) const;
  std::optional<unsigned> find(SamplerSlot first, unsigned count = 1) const;
  std::optional<unsigned> find(VertexAttribute attribute) const;

  // Both give bytes from the first push register.
  std::optional<unsigned> find_pushed(uint32_t resource, uint32_t element, uint32_t offset) const;
  std::optional<unsigned> find_literal(uint32_t bits) const;
  unsigned push_bytes() const;
};

// The layout of a shader that has an ir::FixedLayout.
StageLayout fixed_layout_of(const ir::Shader& shader);

struct TableSizes {
  size_t surfaces = 0, samplers = 0;
};
// How far the numbers of such a shader reach.
TableSizes numbered_table_sizes(const ir::Shader& shader);

inline constexpr unsigned most_samplers = 128;
inline unsigned sampler_table_size(const isa::Target& target) {
  return target.has(isa::Feature::many_samplers) ? most_samplers : 16;
}

// Throws if a layout that a driver gave names a resource that the shader lacks, or asks for what
// the hardware cannot do.
void check_layout(const StageLayout& layout, const ir::Interface& interface,
                  const isa::Target& target);
// Does the same for the parts of a shader's ir::FixedLayout that a StageLayout does not hold.
void check_fixed_layout(const ir::Shader& shader, const isa::Target& target);

}  // namespace genslc::backend
