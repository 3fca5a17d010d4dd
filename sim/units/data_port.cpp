// The data port: buffers, images, shared memory and scratch space. Lanes are served in order.
#include <cmath>

#include "sim/eu/group.h"
#include "sim/heap.h"
#include "sim/units/memory.h"
#include "sim/units/request.h"

namespace genslc::sim {
namespace {

using gen::AtomicOp;

constexpr const char* an_address = "an address";

// A kernel may advance the base within its own scratch space, to reach further than an offset can.
Memory scratch_of(const Request& request) {
  using namespace gen::thread_header;
  constexpr const char* wrong_header =
      "S12: the header does not hold the scratch base and size from r0";
  if (!request.message.has_header()) throw Trap(wrong_header);
  const uint32_t size = request.thread.shader.state.scratch_bytes;
  const uint32_t base = (request.header(scratch_base_dword) & ~0x3FFu) - token::scratch_base;
  if (base >= size || 1024u << (request.header(sampler_state_dword) & 15) != std::bit_ceil(size))
    throw Trap(wrong_header);
  return {request.thread, request.thread.scratch, Memory::Kind::scratch, base};
}

// What a message demands of a buffer.
enum class View { raw, any_format, aligned_blocks };

Memory memory_of(const Request& request, uint8_t surface, View view = View::raw) {
  if (gen::is_stateless(surface)) return scratch_of(request);
  if (surface == gen::shared_memory_surface) {
    Group* group = request.thread.environment.group;
    if (!group || group->shared.bytes.empty())
      throw Trap("S9: the state provides no shared memory");
    if (request.thread.target.has(isa::Erratum::shared_memory_index) &&
        (request.thread.registers.dword(offset::state + 4).value >> 8 & 15) !=
            token::shared_memory_index)
      throw Trap("W10: sr0.1 does not hold the index of shared memory from r0.0");
    return {request.thread, group->shared, Memory::Kind::shared};
  }
  const Surface& bound = request.surface(surface);
  if (bound.type > SurfaceType::buffer) throw Trap("S9: an untyped message names an image");
  if (view == View::raw && bound.type == SurfaceType::buffer && bound.format != Format::raw)
    throw Trap("S9: an untyped message names a buffer whose format is not RAW");
  if (view == View::aligned_blocks && !bound.starts_on_oword)
    throw Trap("S9: a block message names a buffer that may not start on 16 bytes");
  // Only whole dwords are within bounds.
  const size_t size = size_t{bound.extent.width} * bound.row_pitch / 4 * 4;
  const bool is_constant = request.message.unit == gen::Unit::constant_cache;
  return Memory::of_buffer(request.thread, bound.memory, size,
                           is_constant ? Memory::Kind::constants : Memory::Kind::buffer);
}

// The unit of a message's offsets, in bytes: either `element_bytes` or 1, depending on the target.
unsigned offset_unit(const Request& request, unsigned element_bytes) {
  return request.thread.target.has(isa::Encoding::oword_offsets) ? element_bytes : 1;
}

// A header's pixel mask has 16 bits, of which a SIMD8 typed message may use the upper half.
uint32_t masked_lanes(const Request& request, unsigned simd, unsigned first_bit = 0) {
  if (request.lanes >> simd) throw Trap("S9: the send has more lanes than its message");
  return request.message.has_header() ? request.lanes & request.header(7) >> first_bit
                                      : request.lanes;
}

void forbid_helpers(const Request& request, uint32_t lanes) {
  if (lanes & ~request.thread.real_lanes(request.instruction))
    throw Trap("F8: a helper pixel writes memory");
}

// Returns zero for a helper pixel whose address is undefined.
uint32_t address_of(const Request& request, unsigned lane, unsigned simd, unsigned parameter = 0) {
  const Dword address = request.parameter(parameter, lane, simd);
  if (address.undefined && !(request.thread.real_lanes(request.instruction) >> lane & 1)) return 0;
  request.thread.require_defined(address.undefined, an_address);
  return address.value;
}

uint32_t dword_address_of(const Request& request, unsigned lane, unsigned simd) {
  const uint32_t address = address_of(request, lane, simd);
  if (address % 4) throw Trap("S9: an untyped address is not a multiple of 4");
  return address;
}

template <std::unsigned_integral Word>
Word atomic_result(AtomicOp op, Word old, Word a, Word b) {
  using Signed = std::make_signed_t<Word>;
  const auto as_float = [](uint32_t bits) { return std::bit_cast<float>(bits); };
  switch (op) {
    case AtomicOp::and_: return old & a;
    case AtomicOp::or_: return old | a;
    case AtomicOp::xor_: return old ^ a;
    case AtomicOp::exchange: return a;
    case AtomicOp::increment: return old + 1;
    case AtomicOp::decrement:
    case AtomicOp::predecrement: return old - 1;
    case AtomicOp::add: return old + a;
    case AtomicOp::subtract: return old - a;
    case AtomicOp::reverse_subtract: return a - old;
    case AtomicOp::imax: return std::max<Signed>(old, a);
    case AtomicOp::imin: return std::min<Signed>(old, a);
    case AtomicOp::umax: return std::max(old, a);
    case AtomicOp::umin: return std::min(old, a);
    case AtomicOp::compare_exchange: return old == a ? b : old;
    case AtomicOp::fmax: return as_float(a) > as_float(old) || std::isnan(as_float(old)) ? a : old;
    case AtomicOp::fmin: return as_float(a) < as_float(old) || std::isnan(as_float(old)) ? a : old;
    case AtomicOp::fcompare_exchange: return as_float(old) == as_float(a) ? b : old;
  }
  return old;
}

// The operands are the parameters from `first` on.
void run_atomic(const Request& request, const auto& message, unsigned first, unsigned lane,
                unsigned simd, const Memory& addressed, uint32_t address) {
  const Memory memory = addressed.atomically();
  const Dword old = memory.read(address);
  const auto operand = [&](unsigned i) {
    if (i >= operand_count(message.op)) return Dword{};
    return simd == 4 ? request.parameter(first, lane + i, 8)
                     : request.parameter(first + i, lane, simd);
  };
  const Dword a = operand(0), b = operand(1);
  const uint32_t undefined =
      a.undefined | b.undefined | (message.op == AtomicOp::exchange ? 0 : old.undefined);
  const Dword updated{atomic_result(message.op, old.value, a.value, b.value), undefined ? ~0u : 0};
  memory.write(address, updated);
  if (message.returns)
    request.respond(0, lane, simd, message.op == AtomicOp::predecrement ? updated : old);
}

// Moves `size` bytes for each lane.
void scatter(const Request& request, const auto& message, unsigned size, unsigned address_unit,
             View view) {
  const Memory memory = memory_of(request, message.surface, view);
  if (request.lanes >> message.simd) throw Trap("S9: the send has more lanes than its message");
  if (message.write && !memory.is_scratch()) forbid_helpers(request, request.lanes);
  const uint32_t base = message.header ? request.header(gen::OwordBlock::header_offset_dword) : 0;
  for_each_bit(request.lanes, [&](unsigned lane) {
    const uint64_t address =
        uint64_t{base + address_of(request, lane, message.simd)} * address_unit;
    if (address_unit == 1 && address % 4 &&
        std::same_as<decltype(message), const gen::DwordScattered&>)
      throw Trap("S9: a dword's address is not a multiple of 4");
    message.write ? memory.write(address, request.parameter(1, lane, message.simd), size)
                  : request.respond(0, lane, message.simd, memory.read(address, size));
  });
}

// Dword n moves only if bit n % 16 of `enabled` is set.
void move_block(const Request& request, const Memory& memory, uint64_t address, unsigned dwords,
                bool write, uint32_t enabled) {
  for (unsigned i = 0; i < dwords; ++i) {
    if (!(enabled >> i % 16 & 1)) continue;
    write ? memory.write(address + i * 4, request.at(1, i))
          : request.respond(0, i, 8, memory.read(address + i * 4));
  }
}

TexelPosition texel_of(const Request& request, const Surface& surface, unsigned coordinates,
                       unsigned lane) {
  int values[4] = {};
  for (unsigned i = 0; i < std::min(coordinates, 4u); ++i)
    values[i] = address_of(request, lane, 8, i);
  return surface.position_of(values[0], values[1], values[2], values[3]);
}

// The kernel must unpack other formats itself.
bool has_typed_reads(const isa::Target& target, const FormatInfo& format) {
  const unsigned bits = format.channels[0].bits;
  if (bits % 8 != 0 || !std::has_single_bit(format.bytes)) return false;
  if (!format.is_integer() && format.numeric != Numeric::floating)
    return target.has(isa::Feature::typed_read_normalised);
  if (format.numeric == Numeric::uint && format.bytes * 8 == bits) return true;
  if (bits == 32 && format.bytes == 4) return true;
  return target.has(bits < 32 && format.numeric == Numeric::uint ? isa::Feature::typed_read_small
                                                                 : isa::Feature::typed_read_plain);
}

// From Skylake on, a read of any other format returns the texel's bits, a dword in each channel.
// ANV depends on that. Older targets need the surface to be bound as integers of the same size.
void read_unconverted(const Request& request, const gen::TypedAccess& message, Surface surface,
                      uint32_t lanes) {
  const unsigned bytes = info_of(surface.format).bytes;
  if (!request.thread.target.has(isa::Feature::typed_read_plain) || !std::has_single_bit(bytes))
    throw Trap("S9: this target's typed reads cannot convert the format");
  using enum Format;
  surface.format =
      std::array{r8_uint, r16_uint, r32_uint, rg32_uint, rgba32_uint}[std::countr_zero(bytes)];
  for_each_bit(lanes, [&](unsigned lane) {
    const Texel texel =
        load_texel(request.thread, surface, texel_of(request, surface, message.coordinates, lane));
    unsigned next = 0;
    for_each_bit(message.component_mask, [&](unsigned channel) {
      request.respond(next++, lane, 8, {texel[channel], channel * 4 < bytes ? 0 : ~0u});
    });
  });
}

void write_texel(const Request& request, const gen::TypedAccess& message, const Surface& surface,
                 unsigned lane) {
  Texel texel = {};
  unsigned next = message.coordinates;
  for_each_bit(message.component_mask, [&](unsigned channel) {
    const Dword data = request.parameter(next++, lane, 8);
    if (info_of(surface.format).channels[channel].bits)
      request.thread.require_defined(data.undefined, stored_data);
    texel[channel] = data.value;
  });
  store_texel(request.thread, surface, texel_of(request, surface, message.coordinates, lane), texel,
              message.component_mask);
}

uint64_t qword_of(const Request& request, unsigned reg, unsigned lane, const char* what) {
  const uint64_t low = request.defined(reg, lane * 2, what);
  return uint64_t{request.defined(reg, lane * 2 + 1, what)} << 32 | low;
}

// The memory from a lane's address onwards.
Memory global_memory(const Request& request, unsigned lane, unsigned alignment) {
  const uint64_t address = qword_of(request, 0, lane, an_address);
  if (address % alignment) throw Trap("S9: a virtual address is not aligned to its data");
  const Shader& shader = request.thread.shader;
  std::span<uint8_t> bytes = shader.heap ? shader.heap->memory_at(address) : std::span<uint8_t>();
  if (bytes.empty() && shader.memory_at) bytes = shader.memory_at(address);
  return {request.thread, bytes, Memory::Kind::global};
}

// A helper pixel's address may be undefined, and is then ignored.
void require_one_upper_half(const Request& request, uint32_t lanes) {
  if (!request.thread.target.has(isa::Erratum::mixed_high_addresses)) return;
  std::optional<uint32_t> shared;
  for_each_bit(lanes, [&](unsigned lane) {
    const Dword upper = request.at(0, lane * 2 + 1);
    if (upper.undefined) return;
    if (shared.value_or(upper.value) != upper.value)
      throw Trap("S19: the addresses of one message differ in their upper halves");
    shared = upper.value;
  });
}

void run_qword_atomic(const Request& request, const gen::GlobalAtomic& message, unsigned lane,
                      const Memory& memory) {
  uint64_t operands[2] = {};
  for (unsigned i = 0; i < operand_count(message.op); ++i)
    operands[i] = qword_of(request, 2 + 2 * i, lane, stored_data);
  const uint64_t old = uint64_t{memory.read(4).value} << 32 | memory.read(0).value;
  const uint64_t updated = atomic_result(message.op, old, operands[0], operands[1]);
  const uint64_t result = message.op == AtomicOp::predecrement ? updated : old;
  for (unsigned half = 0; half < 2; ++half) {
    memory.write(half * 4, {static_cast<uint32_t>(updated >> half * 32), 0});
    if (message.returns)
      request.respond(0, lane * 2 + half, 8, {static_cast<uint32_t>(result >> half * 32), 0});
  }
}

void access_for_two_vertices(const Request& request, const gen::UntypedAccess& message,
                             const Memory& memory) {
  for (unsigned half = 0; half < 2; ++half) {
    if (!request.half(half)) continue;
    const uint64_t address = dword_address_of(request, half * 4, 8);
    for_each_bit(message.component_mask, [&](unsigned i) {
      message.write ? memory.write(address + i * 4, request.parameter(1, half * 4 + i, 8))
                    : request.respond(0, half * 4 + i, 8, memory.read(address + i * 4));
    });
  }
}

}  // namespace

template <>
void serve(const Request& request, const gen::UntypedAccess& message) {
  const Memory memory = memory_of(request, message.surface);
  if (message.simd == 4) return access_for_two_vertices(request, message, memory);
  const uint32_t lanes = masked_lanes(request, message.simd);
  if (message.write && !memory.is_scratch()) forbid_helpers(request, lanes);
  for_each_bit(lanes, [&](unsigned lane) {
    const uint64_t address = dword_address_of(request, lane, message.simd);
    unsigned next = 0;
    for_each_bit(message.component_mask, [&](unsigned component) {
      const uint64_t at = address + component * 4;
      message.write ? memory.write(at, request.parameter(1 + next, lane, message.simd))
                    : request.respond(next, lane, message.simd, memory.read(at));
      ++next;
    });
  });
}

template <>
void serve(const Request& request, const gen::UntypedAtomic& message) {
  const Memory memory = memory_of(request, message.surface);
  if (message.simd == 4) {
    for (unsigned half = 0; half < 2; ++half)
      if (request.half(half))
        run_atomic(request, message, 1, half * 4, 4, memory,
                   dword_address_of(request, half * 4, 8));
    return;
  }
  const uint32_t lanes = masked_lanes(request, message.simd);
  forbid_helpers(request, lanes);
  for_each_bit(lanes, [&](unsigned lane) {
    run_atomic(request, message, 1, lane, message.simd, memory,
               dword_address_of(request, lane, message.simd));
  });
}

template <>
void serve(const Request& request, const gen::TypedAccess& message) {
  const Surface& surface = request.surface(message.surface);
  const uint32_t lanes = masked_lanes(request, 8, message.channel_offset);
  if (message.write) {
    forbid_helpers(request, lanes);
    return for_each_bit(lanes,
                        [&](unsigned lane) { write_texel(request, message, surface, lane); });
  }
  if (surface.type != SurfaceType::null &&
      !has_typed_reads(request.thread.target, info_of(surface.format)))
    return read_unconverted(request, message, surface, lanes);
  // A target that cannot convert them reads a whole dword from a texel of 8 or 16 bits.
  const bool reads_past = surface.type != SurfaceType::null &&
                          !request.thread.target.has(isa::Feature::typed_read_small);
  const uint32_t undefined = reads_past ? ~low_bits(info_of(surface.format).bytes * 8) : 0;
  for_each_bit(lanes, [&](unsigned lane) {
    const Texel texel =
        load_texel(request.thread, surface, texel_of(request, surface, message.coordinates, lane));
    unsigned next = 0;
    for_each_bit(message.component_mask, [&](unsigned channel) {
      request.respond(next++, lane, 8, {texel[channel], undefined});
    });
  });
}

template <>
void serve(const Request& request, const gen::TypedAtomic& message) {
  const Surface& surface = request.surface(message.surface);
  const uint32_t lanes = masked_lanes(request, 8, message.channel_offset);
  forbid_helpers(request, lanes);
  if (surface.type != SurfaceType::null && info_of(surface.format).bytes != 4)
    throw Trap("S9: a typed atomic needs a 32-bit format");
  for_each_bit(lanes, [&](unsigned lane) {
    const TexelPosition position = texel_of(request, surface, message.coordinates, lane);
    std::span<uint8_t> texel;
    if (surface.contains(position)) texel = {surface.address_of(position, 4), 4};
    run_atomic(request, message, message.coordinates, lane, 8,
               Memory(request.thread, texel, Memory::Kind::image), 0);
  });
}

template <>
void serve(const Request& request, const gen::ByteScattered& message) {
  scatter(request, message, message.bytes, 1, View::raw);
}

template <>
void serve(const Request& request, const gen::DwordScattered& message) {
  scatter(request, message, 4, offset_unit(request, 4), View::any_format);
}

template <>
void serve(const Request& request, const gen::OwordBlock& message) {
  const uint64_t address = uint64_t{request.header(message.header_offset_dword)} *
                           (message.aligned ? offset_unit(request, 16) : 1);
  if (address % (message.aligned ? 16 : 4)) throw Trap("S9: a block's address is not aligned");
  const View view = message.aligned ? View::aligned_blocks : View::any_format;
  move_block(request, memory_of(request, message.surface, view), address, message.owords * 4,
             message.write, message.write ? request.lanes : ~0u);
}

template <>
void serve(const Request& request, const gen::DualBlock& message) {
  const Memory memory = memory_of(request, message.surface, View::aligned_blocks);
  const uint32_t base = message.header ? request.header(gen::OwordBlock::header_offset_dword) : 0;
  for (unsigned half = 0; half < 2; ++half) {
    if (!request.half(half)) continue;
    const uint64_t address =
        uint64_t{base + address_of(request, half * 4, 8)} * offset_unit(request, 16);
    if (address % 16) throw Trap("S9: a block's address is not aligned");
    for_each_bit(message.write ? request.half(half) : 0xF, [&](unsigned i) {
      message.write ? memory.write(address + i * 4, request.parameter(1, half * 4 + i, 8))
                    : request.respond(0, half * 4 + i, 8, memory.read(address + i * 4));
    });
  }
}

template <>
void serve(const Request& request, const gen::ScratchBlock& message) {
  const uint64_t register_bytes = request.thread.target.registers.bytes;
  move_block(request, scratch_of(request), message.offset * register_bytes,
             message.registers * register_bytes / 4, message.write, request.lanes);
}

template <>
void serve(const Request& request, const gen::GlobalAccess& message) {
  using Kind = gen::GlobalAccess::Kind;
  if (message.kind == Kind::oword_block)
    return move_block(request, global_memory(request, 0, 4), 0, message.size * 4, message.write,
                      ~0u);
  const uint32_t lanes = masked_lanes(request, message.simd);
  if (message.write) forbid_helpers(request, lanes);
  require_one_upper_half(request, lanes);
  const unsigned size = message.kind == Kind::untyped ? 4 : message.size;
  const unsigned count = message.kind == Kind::untyped ? message.size : 1;
  for_each_bit(lanes, [&](unsigned lane) {
    // A helper pixel skips atomics and stores, so the addresses that it reads from may be
    // undefined.
    const bool is_helper = !(request.thread.real_lanes(request.instruction) >> lane & 1);
    if (is_helper && (request.at(0, lane * 2).undefined || request.at(0, lane * 2 + 1).undefined))
      return;
    const Memory memory = global_memory(request, lane, message.kind == Kind::untyped ? 4 : 1);
    for (unsigned i = 0; i < count; ++i) {
      message.write ? memory.write(i * 4, request.parameter(2 + i, lane, message.simd), size)
                    : request.respond(i, lane, message.simd, memory.read(i * 4, size));
    }
  });
}

template <>
void serve(const Request& request, const gen::GlobalAtomic& message) {
  const uint32_t lanes = masked_lanes(request, 8);
  forbid_helpers(request, lanes);
  require_one_upper_half(request, lanes);
  for_each_bit(lanes, [&](unsigned lane) {
    const Memory memory = global_memory(request, lane, message.bytes);
    message.bytes == 8 ? run_qword_atomic(request, message, lane, memory.atomically())
                       : run_atomic(request, message, 2, lane, 8, memory, 0);
  });
}

}  // namespace genslc::sim
