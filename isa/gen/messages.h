// The messages that a thread sends to shared units. Each struct is one kind of descriptor. Its
// encode() packs the fields and computes the lengths, and decode_message() reads it back.
//
// A payload is an optional header followed by parameters. A parameter or a result has a dword for
// each lane, so with 32-byte registers it is one register in SIMD8 and two in SIMD16.
//
// The layouts follow the Sandy Bridge manual, volume 4 part 1 (sampler and data port), and the Ivy
// Bridge manual, volume 4 part 2 (gateway, URB and pixel interpolator). They were checked against
// Mesa's brw_eu.h and brw_lower_logical_sends.cpp.
#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "isa/gen/instruction.h"
#include "isa/target.h"

namespace genslc::gen {

// Binding table indices with a fixed meaning.
// With bindless_surfaces: the extended control is the index of a state in the bindless heap.
inline constexpr uint8_t bindless_surface = 252;
inline constexpr uint8_t stateless_incoherent_surface = 253;
inline constexpr uint8_t shared_memory_surface = 254;
inline constexpr uint8_t stateless_surface = 255;

// A surface's handle is its index in the bindless heap, shifted. A sampler header can point only to
// a multiple of 32 bytes, so genslc expects the heap's sampler states that far apart.
namespace heap {
inline constexpr unsigned handle_shift = 12, sampler_shift = 5;
}  // namespace heap

constexpr bool is_stateless(uint8_t surface) {
  return surface == stateless_surface || surface == stateless_incoherent_surface;
}

// Each comment lists the parameters in order, for targets with sampler_coordinates_last.
// sampler_form() gives them for any target. Trailing parameters may be dropped, and then read as
// zero. `sample`, `sample_b`, `sample_c` and `sample_d` may end with a minimum LOD.
//
// The array index follows the last coordinate, and the sampler rounds it. A cube's direction must
// already be divided by the magnitude of its largest component. A multisample texture may be
// compressed, so `ld2dms_w` takes the first two results of `ld_mcs` for the same texel.
enum class SamplerOp : uint8_t {
  sample = 0,         // u v r ai
  sample_b = 1,       // bias u v r ai
  sample_l = 2,       // lod u v r ai
  sample_c = 3,       // ref u v r ai
  sample_d = 4,       // u dudx dudy v dvdx dvdy r drdx drdy ai
  sample_b_c = 5,     // ref bias u v r ai
  sample_l_c = 6,     // ref lod u v r ai
  ld = 7,             // u v lod r; without fetch_lod_after_v, u lod v r
  gather4 = 8,        // u v r ai
  lod = 9,            // u v r ai -> clamped LOD, unclamped LOD
  resinfo = 10,       // lod -> width, height, depth or layers, levels
  sampleinfo = 11,    // -> samples
  gather4_c = 16,     // ref u v r ai
  gather4_po = 17,    // u v offu offv r
  gather4_po_c = 18,  // ref u v offu offv r
  sample_d_c = 20,    // ref u dudx dudy v dvdx dvdy r drdx drdy ai
  sample_lz = 24,     // u v r ai
  sample_c_lz = 25,   // ref u v r ai
  ld_lz = 26,         // u v r
  ld2dms_w = 28,      // sample mcs_low mcs_high u v r lod
  ld_mcs = 29,        // u v r lod
  ld2dms = 30,        // sample mcs u v r lod
};

constexpr bool is_gather(SamplerOp op) {
  using enum SamplerOp;
  return op == gather4 || op == gather4_c || op == gather4_po || op == gather4_po_c;
}

// clang-format off
enum class SamplerParameter : uint8_t {
  u, v, r, ai, reference, bias, lod, min_lod, dudx, dvdx, drdx, dudy, dvdy, drdy,
  offset_u, offset_v, sample, mcs_low, mcs_high, unused,
};
// clang-format on

struct SamplerMessage {
  SamplerOp op = SamplerOp::sample;
  // 4 is SIMD4x2: a register holds four parameters, or all four results, for each of two vertices.
  uint8_t simd = 8;
  uint8_t surface = 0;
  uint8_t sampler = 0;  // 0-15. Other samplers are reached by changing the header's state pointer.
  bool header = false;
  uint8_t parameters = 0;
  // The number of channels returned. Without a header they are the first ones, and with a header
  // they are those that it leaves enabled.
  uint8_t results = 4;
  // Each result has 16 bits, so a channel fills one register at either width.
  bool half_results = false;
  // One more register follows the results. Its first dword has a bit for each lane of the message,
  // set if the texels were resident. The header asks for it, and decoding may not notice it.
  bool residency = false;

  Message encode(const isa::Target& target) const;
};

// Without sampler_widths, the sampler tells messages apart by their lengths. So a message has a
// header and at least `least` parameters, and many messages have only one SIMD width. A SIMD8
// thread may send a SIMD16 message, whose upper lanes are then idle. Only SIMD16 responses can be
// shortened.
struct SamplerForm {
  std::span<const SamplerParameter> parameters;  // Empty if the target has no such message.
  unsigned least = 1;
};
// The form depends on the message's operation and width. GM45's `sample_d` also has a form with six
// parameters.
SamplerForm sampler_form(const isa::Target& target, const SamplerMessage& message);

// A sampler header is a copy of r0 with dword 2 replaced by this.
struct SamplerHeader {
  static constexpr unsigned control_dword = 2;
  static constexpr unsigned state_pointer_dword = 3;
  static constexpr uint32_t state_pointer_mask = ~31u;
  static constexpr unsigned sampler_state_bytes = 16;

  int8_t offset[3] = {};          // In texels, -8 to 7.
  uint8_t disabled_channels = 0;  // Bit 0 is red.
  uint8_t gather_channel = 0;
  bool returns_residency = false;

  uint32_t encode() const;
  static SamplerHeader decode(uint32_t control);
};

// The payload is the handles, then the per-lane offsets and the channel masks (bits 23:16) if
// present, then a register for each component that is written. It is always SIMD8.
//
// Components are consecutive dwords from the start of a slot, so writing component 2 takes three
// registers. The registers that a mask leaves out may be undefined. Per-lane offsets count slots,
// and are added to `offset`. On Skylake, all lanes of a masked write should have the same mask
// where there is a choice, and should write at most four components.
struct UrbMessage {
  static constexpr unsigned max_offset = 2047;
  static constexpr unsigned max_components = 8;
  static constexpr unsigned channel_mask_shift = 16;

  bool write = true;
  uint16_t offset = 0;     // In vec4 slots.
  uint8_t components = 0;  // 1-8.
  bool per_channel_offsets = false;
  bool channel_masks = false;

  Message encode(const isa::Target& target) const;
};

// The URB message of vec4 and setup kernels. The payload is a header and then, for a write, the
// data. The header is r0, or has the fields below. On targets with message registers, the only form
// is a write of pairs of slots, and the header has no offsets or masks.
struct BlockUrbMessage {
  static constexpr unsigned header_handle_dword = 0;  // The next dword is for the second vertex.
  // Two dwords again. They are added to `offset`.
  static constexpr unsigned header_offset_dword = 3;
  // The mask has a bit for each dword of a data register. A dword is written only if its bit is set
  // and its lane is enabled.
  static constexpr unsigned header_mask_dword = 5, header_mask_shift = 8;
  // In a geometry thread's last write, this holds the number of vertices, as a word for each half
  // of the thread.
  static constexpr unsigned header_count_dword = 2;
  // With geometry_allocates_vertices, that dword holds these flags when a vertex is written.
  static constexpr uint32_t ends_strip = 1, starts_strip = 2;
  static constexpr uint32_t of_points = 1 << 2, of_line_strips = 3 << 2,
                            of_triangle_strips = 5 << 2;

  enum class Arrangement : uint8_t {
    one_entry,  // A register is two slots.
    // Each register holds one slot of each of two URB entries. A write of pairs of slots needs an
    // even number of registers.
    interleaved,
    // Three registers describe a pair of attributes: the gradients in x, the gradients in y, and
    // the values at the first vertex. The URB stores them as four pairs of slots.
    transposed,
  };

  bool write = true;
  Arrangement arrangement = Arrangement::interleaved;
  // If set, there is one register of data and offsets count slots. Otherwise they count pairs of
  // slots.
  bool one_slot = false;
  uint16_t offset = 0;  // Up to 63 with message registers.
  uint8_t registers = 0;
  bool header_offsets = false;
  // On targets with message registers, this marks the last write to a URB entry. On others it marks
  // a read that releases a patch's input vertices, and that read may have no registers.
  bool complete = false;
  bool used = true;       // With `complete`: the URB entry holds a vertex.
  bool allocate = false;  // Returns a new handle, in dword 0.

  Message encode(const isa::Target& target) const;
};

// FF_SYNC, for geometry_allocates_vertices. It waits for the thread's turn, and returns the
// thread's first handle in dword 0. The payload is r0, with zero in dword 0. Each vertex is then
// written as `one_entry` or as the first half of `interleaved`, and its last write is `complete`
// and allocates the next handle. The thread ends with a write of no registers that is `complete`
// and not `used`.
struct GeometrySync {
  static constexpr unsigned header_primitives_dword = 1;

  Message encode(const isa::Target& target) const;
};

// For targets without math_instruction. The payload is a register for each operand. For integer
// division, the denominator comes first. A SIMD16 send may have only one operand, and is two
// messages. The second message is one register further on in the payload, the implied move and the
// response.
struct MathMessage {
  MathFunction function = MathFunction::inv;
  bool is_signed = false;
  bool saturate = false;
  bool scalar = false;  // Each group of four lanes takes the operands of its first lane.

  Message encode(const isa::Target& target) const;
};

// With early_target_write there is always a header, whose pixel mask is in the low word of
// dword 0. SIMD16 colours are then the RGBA of eight lanes, followed by the RGBA of the next eight.
struct RenderTargetWrite {
  // A header is a copy of r0 and r1 (r2 for the upper half of SIMD32), with these changes.
  static constexpr uint32_t header_source0_alpha = 1 << 11;  // In dword 0.
  static constexpr uint32_t header_stencil = 1 << 14;        // In dword 0.
  static constexpr unsigned header_target_dword = 2;         // Selects the blend state.
  static constexpr unsigned header_pixel_mask_dword = 15;    // Its low word is the pixel mask.

  uint8_t simd = 8;
  uint8_t surface = 0;
  bool last_target = true;
  bool header = false;
  uint8_t channel_offset = 0;  // The same as the send's: 16 for the upper half of SIMD32.
  bool dual_source = false;
  bool replicated = false;  // One RGBA colour, in four dwords, for all 16 pixels.
  uint8_t target = 0;       // Selects the blend state, if there is no header.
  bool null_target = false;
  bool coarse = false;  // The thread shades coarse pixels.

  // These parts of the payload affect only the descriptor's length. The hardware learns of the
  // first from the header or the extended descriptor, and of the others from the launch state.
  bool source0_alpha = false;
  bool sample_mask = false;  // 16 words, of which a SIMD8 write uses its own half.
  bool depth = false;
  bool stencil = false;  // Eight packed bytes. SIMD8 only; a header must have `header_stencil`.

  bool destination_stencil = false;  // These two are present if the thread's Payload has them.
  bool destination_depth = false;

  // Where each part starts, in registers from the start of the payload.
  struct Layout {
    unsigned destination_stencil, source0_alpha, sample_mask, color, second_color, depth,
        destination_depth, stencil, length;
  };
  Layout layout(const isa::Target& target) const;
  Message encode(const isa::Target& target) const;
};

// Returns the pixels' colours. Payload: a header, as for a write.
struct RenderTargetRead {
  static constexpr uint32_t header_write_flags = 0xF << 11;  // In dword 0. They must be clear.

  uint8_t simd = 8;
  uint8_t surface = 0;
  bool per_sample = false;

  Message encode(const isa::Target& target) const;
};

// Payload: byte addresses (multiples of 4), then for a write each enabled component. A `simd` of 4
// is SIMD4x2, with addresses in dwords 0 and 4 and one register of data; without second_data_port
// it only reads.
struct UntypedAccess {
  bool write = false;
  uint8_t simd = 8;
  uint8_t surface = 0;
  uint8_t component_mask = 1;  // Bit n moves the dword at address + 4n.
  bool header = false;         // Dword 7 of a header masks the lanes.

  Message encode(const isa::Target& target) const;
};

// clang-format off
enum class AtomicOp : uint8_t {
  and_ = 1, or_, xor_, exchange, increment, decrement, add, subtract, reverse_subtract,
  imax, imin, umax, umin, compare_exchange, predecrement,
  fmax = 17, fmin, fcompare_exchange,  // Untyped only.
};
// clang-format on

// Compare-exchange takes the expected value, then the new one.
unsigned operand_count(AtomicOp op);

// Payload: byte addresses, then the operands. With second_data_port a `simd` of 4 is SIMD4x2, in
// which one register has both operands.
struct UntypedAtomic {
  AtomicOp op = AtomicOp::add;
  uint8_t simd = 8;
  uint8_t surface = 0;
  bool returns = true;
  bool header = false;

  Message encode(const isa::Target& target) const;
};

// Payload: the first `coordinates` of u, v, r and LOD, then for a write each enabled component.
// Always SIMD8. Typed messages cannot name a sample: a multisample image is bound as a 2D array,
// in which r is layer * samples + sample.
struct TypedAccess {
  static constexpr unsigned header_mask_dword = 7;
  bool write = false;
  uint8_t surface = 0;
  uint8_t coordinates = 2;
  uint8_t component_mask = 0xF;
  uint8_t channel_offset = 0;  // The same as the send's. It selects one half of a header's mask.
  bool header = false;

  Message encode(const isa::Target& target) const;
};

// Payload: coordinates, then the operands. Always SIMD8.
struct TypedAtomic {
  AtomicOp op = AtomicOp::add;
  uint8_t surface = 0;
  uint8_t coordinates = 2;
  bool returns = true;
  uint8_t channel_offset = 0;
  bool header = false;

  Message encode(const isa::Target& target) const;
};

// Payload: byte addresses of any alignment, then for a write a dword for each lane. A read leaves
// the upper bytes of each dword undefined.
struct ByteScattered {
  bool write = false;
  uint8_t simd = 8;
  uint8_t surface = 0;
  uint8_t bytes = 4;    // 1, 2 or 4.
  bool header = false;  // Dword 2 is an offset; dword 5 the base of a stateless access.

  Message encode(const isa::Target& target) const;
};

// Accesses memory by virtual address, with no surface (Intel's A64 messages). The payload is a
// 64-bit address for each lane, as packed qwords in two registers for eight lanes, and then the
// data of the matching surface message. A block access has a header instead, which starts with its
// address.
struct GlobalAccess {
  enum class Kind : uint8_t { untyped, byte_scattered, oword_block };

  Kind kind = Kind::untyped;
  bool write = false;
  uint8_t simd = 8;
  uint8_t size = 1;  // Dwords or bytes for each lane, or owords in the block.

  Message encode(const isa::Target& target) const;
};

// Payload: 64-bit addresses, then the operands. Always SIMD8. Operands and results of 64 bits are
// packed qwords, like the addresses.
struct GlobalAtomic {
  AtomicOp op = AtomicOp::add;
  uint8_t bytes = 4;  // Or 8, for integers.
  bool returns = true;

  Message encode(const isa::Target& target) const;
};

// In the next three messages, `data_cache` stands for whichever cache the target's writes go
// through. Without oword_offsets, offsets are in bytes and there is always a header. With
// Erratum::unordered_writes, a later read may overtake a write unless the write has `commit`, which
// makes it return a register that the thread can wait for.

// Payload: addresses in dwords, then for a write the data.
struct DwordScattered {
  bool write = false;
  uint8_t simd = 8;
  uint8_t surface = 0;
  bool header = false;
  Unit unit = Unit::data_cache;  // Reads may use the constant cache.
  bool commit = false;

  Message encode(const isa::Target& target) const;
};

// Moves consecutive 16-byte words (owords), at one address for the whole thread. Payload: a header,
// then for a write the data. Send reads with NoMask.
struct OwordBlock {
  static constexpr unsigned header_offset_dword = 2;
  static constexpr unsigned header_base_dword = 5;  // Stateless accesses only.

  bool write = false;
  // If set, the offset counts owords. Otherwise it counts bytes and is a multiple of 4, which only
  // reads allow.
  bool aligned = true;
  uint8_t owords = 2;  // 1, 2, 4 or 8.
  uint8_t surface = 0;
  Unit unit = Unit::constant_cache;  // Or the data cache, which writes always use.
  bool commit = false;

  Message encode(const isa::Target& target) const;
};

// Moves one oword for each of two vertices. The payload is a header like an OwordBlock's, a
// register with offsets in owords in dwords 0 and 4, and for a write the data. Each dword is
// written only if its lane is enabled.
struct DualBlock {
  bool write = false;
  uint8_t surface = 0;
  bool header = true;
  Unit unit = Unit::data_cache;
  bool commit = false;

  Message encode(const isa::Target& target) const;
};

// Moves whole registers to or from the thread's scratch space. Payload: r0 as the header, then for
// a write the data. Dword n moves only if lane n is enabled, where n is taken modulo 8 for one
// register and modulo 16 for more. Without scratch_block_message, use an OwordBlock of the
// stateless surface, with r0 as its header.
struct ScratchBlock {
  static constexpr unsigned max_offset = 4095;

  bool write = false;
  uint8_t registers = 1;  // 1, 2, 4 or, with scratch_size_as_power, 8.
  uint16_t offset = 0;    // In registers.

  Message encode(const isa::Target& target) const;
};

// Payload: any one register, usually r0. With `commit`, the unit returns a register once earlier
// writes are visible, and reading that register waits for them.
struct MemoryFence {
  bool commit = true;
  uint8_t surface = 0;  // This is shared_memory_surface for the separate fence of shared memory.
  bool typed = false;   // The second fence of Erratum::typed_fence.

  Message encode(const isa::Target& target) const;
};

// Payload: a register of zeros with the barrier's id, from r0.2, in its dword 2. Tessellation
// control adds patch_count() there. Send with NoMask, then `wait`.
struct Barrier {
  static constexpr unsigned id_dword = 2;
  static constexpr uint32_t patch_count(const isa::Target& target, unsigned instances) {
    return 1 << 15 | instances << target.header.patch_threads_shift;
  }

  Message encode(const isa::Target& target) const;
};

// Returns barycentrics, laid out as in the thread payload.
struct PixelInterpolation {
  enum class Location : uint8_t { shared_offset, sample, centroid, per_channel_offset };

  // Per-lane offsets are the payload: x, then y, as integers in sixteenths of a pixel (-8 to 7).
  // The other locations take one register, which is ignored.
  Location location = Location::centroid;
  uint8_t simd = 8;
  bool perspective = true;
  uint8_t channel_offset = 0;
  int8_t offset[2] = {};  // For `shared_offset`.
  // For Location::sample. If it is known only at run time, it goes into a descriptor in a0.0.
  uint8_t sample = 0;
  bool coarse = false;
  static constexpr unsigned sample_shift = 4;

  Message encode(const isa::Target& target) const;
};

// Ends a compute thread. Payload: a copy of r0.
struct ThreadEnd {
  Message encode(const isa::Target& target) const;
};

// A descriptor that is reserved, or that names a message which genslc does not model.
struct UnknownMessage {};

using DecodedMessage =
    std::variant<UnknownMessage, SamplerMessage, UrbMessage, RenderTargetWrite, RenderTargetRead,
                 UntypedAccess, UntypedAtomic, TypedAccess, TypedAtomic, ByteScattered,
                 DwordScattered, OwordBlock, GlobalAccess, GlobalAtomic, ScratchBlock, MemoryFence,
                 Barrier, PixelInterpolation, ThreadEnd, BlockUrbMessage, GeometrySync, MathMessage,
                 DualBlock>;

// The inverse of each struct's encode(). It does not check the lengths in `message`. If they are
// wrong, encoding the result gives different ones.
DecodedMessage decode_message(const isa::Target& target, const Message& message);

enum class ScratchUse { none, spill, fill };
ScratchUse scratch_use(const isa::Target& target, const Instruction& send);

// Whether a thread may execute the send while no lane is enabled. That is true of fences, spills
// and fills, which take nothing from any lane, and of block reads from a fixed surface, which are
// bounds-checked.
bool is_harmless_when_idle(const isa::Target& target, const Instruction& send);

}  // namespace genslc::gen
