// The only place where an access becomes a message of the data port, the sampler, the URB or the
// render cache.

#include "backend/gen/messages/descriptors.h"

#include <utility>

#include "backend/gen/messages/passes.h"

namespace genslc::backend {
namespace {

using isa::Encoding;
using isa::Feature;
using Addressing = MemoryAccess::Addressing;

// An overload for each kind of access.
class MessageChooser {
 public:
  MessageChooser(const Program& program, const Instr& send)
      : target_(program.target()),
        narrowest_(program.file().narrowest_simd()),
        simd_(std::max<unsigned>(send.hw.exec_size, narrowest_)),
        first_lane_(send.hw.channel_offset),
        has_header_(send.header_uses != 0),
        data_registers_(
            (send.mrf_length != 0 ? send.mrf_length : program.registers_in(program.payload(send))) -
            has_header_),
        result_registers_(program.registers_in(program.defs(send))) {}

  gen::Message operator()(const MemoryAccess& access) const {
    switch (access.space) {
      case AddressSpace::buffer: return buffer(access, access.surface);
      case AddressSpace::shared: return buffer(access, gen::shared_memory_surface);
      case AddressSpace::image: return image(access);
      case AddressSpace::global: return global(access);
      case AddressSpace::scratch: return scratch(access);
      case AddressSpace::spill: break;
    }
    return spill(access);
  }

  gen::Message operator()(const Fence& fence) const {
    return encode(gen::MemoryFence{
        .surface = fence.space == AddressSpace::shared ? gen::shared_memory_surface : uint8_t{0},
        .typed = fence.space == AddressSpace::image});
  }

  gen::Message operator()(const SamplerAccess& access) const {
    const unsigned registers_each = simd_ / narrowest_;
    return encode(gen::SamplerMessage{
        .op = access.operation,
        .simd = simd_,
        .surface = uint8_t(access.surface),
        .sampler = uint8_t(access.sampler),
        .header = has_header_,
        .parameters = uint8_t(data_registers_ / registers_each),
        .results = uint8_t((result_registers_ - access.residency) / registers_each),
        .residency = access.residency});
  }

  gen::Message operator()(const UrbAccess& access) const {
    const uint8_t written = data_registers_ - access.has_offsets - access.has_mask;
    return encode(gen::UrbMessage{access.write, access.offset,
                                  access.write ? written : result_registers_, access.has_offsets,
                                  access.has_mask});
  }

  gen::Message operator()(const Vec4UrbAccess& access) const {
    using enum gen::BlockUrbMessage::Arrangement;
    return encode(
        gen::BlockUrbMessage{.write = access.write,
                             .arrangement = access.one_entry ? one_entry : interleaved,
                             .one_slot = access.one_slot,
                             .offset = access.offset,
                             .registers = access.write ? data_registers_ : result_registers_,
                             .header_offsets = access.has_offsets,
                             .complete = access.complete,
                             .used = !access.unused,
                             .allocate = access.write && returns()});
  }

  gen::Message operator()(const TargetWrite& write) const {
    return encode(gen::RenderTargetWrite{.simd = simd_,
                                         .surface = uint8_t(write.surface),
                                         .last_target = write.last,
                                         .header = has_header_,
                                         .channel_offset = first_lane_,
                                         .dual_source = write.dual_source,
                                         .target = write.target,
                                         .null_target = write.is_null,
                                         .coarse = write.coarse,
                                         .source0_alpha = write.source0_alpha,
                                         .sample_mask = write.sample_mask,
                                         .depth = write.depth,
                                         .stencil = write.stencil,
                                         .destination_stencil = write.destination_stencil,
                                         .destination_depth = write.destination_depth});
  }

  gen::Message operator()(const TargetRead& read) const {
    return encode(gen::RenderTargetRead{simd_, uint8_t(read.surface), read.per_sample});
  }

  gen::Message operator()(const InterpolatorAccess& access) const {
    return encode(gen::PixelInterpolation{access.location,
                                          simd_,
                                          !access.linear,
                                          first_lane_,
                                          {access.x, access.y},
                                          access.sample,
                                          access.coarse});
  }

  gen::Message operator()(const MathAccess& access) const {
    return encode(gen::MathMessage{access.function, access.is_signed, access.saturate});
  }
  gen::Message operator()(UrbAllocation) const { return encode(gen::GeometrySync{}); }
  gen::Message operator()(BarrierSignal) const { return encode(gen::Barrier{}); }
  gen::Message operator()(ThreadEnd) const { return encode(gen::ThreadEnd{}); }

 private:
  gen::Message encode(const auto& message) const { return message.encode(target_); }
  bool returns() const { return result_registers_ != 0; }
  uint8_t owords_in(unsigned registers) const { return registers * target_.registers.bytes / 16; }
  static bool is_store(const MemoryAccess& access) {
    return access.operation == MemoryAccess::Operation::store;
  }
  static bool is_atomic(const MemoryAccess& access) {
    return access.operation == MemoryAccess::Operation::atomic;
  }

  gen::Message buffer(const MemoryAccess& access, uint8_t surface) const {
    const bool write = is_store(access);
    const gen::Unit cache = gen::Unit::constant_cache;
    switch (access.addressing) {
      case Addressing::block:
      case Addressing::aligned_block:
        // Where all offsets count bytes, there is only the one message.
        return encode(gen::OwordBlock{.aligned = access.addressing == Addressing::aligned_block ||
                                                 !target_.has(Encoding::oword_offsets),
                                      .owords = owords_in(result_registers_),
                                      .surface = surface});
      case Addressing::vertices: return encode(gen::DualBlock{false, surface, has_header_, cache});
      case Addressing::bytes:
        return encode(gen::ByteScattered{write, simd_, surface, access.element_bytes});
      case Addressing::dwords: break;
    }
    if (is_atomic(access))
      return encode(gen::UntypedAtomic{access.atomic, simd_, surface, returns()});
    if (target_.has(Feature::surface_messages))
      return encode(gen::UntypedAccess{write, simd_, surface, access.components});
    return encode(gen::DwordScattered{write, simd_, surface, has_header_, cache});
  }

  gen::Message image(const MemoryAccess& access) const {
    const auto surface = uint8_t(access.surface);
    if (is_atomic(access)) {
      return encode(gen::TypedAtomic{access.atomic, surface, access.coordinates, returns(),
                                     first_lane_, has_header_});
    }
    return encode(gen::TypedAccess{is_store(access), surface, access.coordinates, access.components,
                                   first_lane_, has_header_});
  }

  gen::Message global(const MemoryAccess& access) const {
    using Kind = gen::GlobalAccess::Kind;
    if (is_atomic(access))
      return encode(gen::GlobalAtomic{access.atomic, access.element_bytes, returns()});
    const bool is_bytes = access.addressing == Addressing::bytes;
    return encode(gen::GlobalAccess{
        is_bytes ? Kind::byte_scattered : Kind::untyped, is_store(access), simd_,
        is_bytes ? access.element_bytes : uint8_t(std::bit_width(access.components))});
  }

  gen::Message scratch(const MemoryAccess& access) const {
    return encode(gen::DwordScattered{.write = is_store(access),
                                      .simd = simd_,
                                      .surface = target_.has(Feature::incoherent_stateless)
                                                     ? gen::stateless_incoherent_surface
                                                     : gen::stateless_surface,
                                      .header = has_header_,
                                      .commit = is_store(access) && returns()});
  }

  gen::Message spill(const MemoryAccess& access) const {
    const bool write = is_store(access);
    const uint8_t registers = write ? data_registers_ : result_registers_;
    if (target_.has(Feature::scratch_block_message)) {
      const unsigned offset = access.offset % spill_reach(target_) / target_.registers.bytes;
      return encode(gen::ScratchBlock{write, registers, uint16_t(offset)});
    }
    return encode(gen::OwordBlock{.write = write,
                                  .owords = owords_in(registers),
                                  .surface = gen::stateless_surface,
                                  .unit = gen::Unit::data_cache,
                                  .commit = write && returns()});
  }

  const isa::Target& target_;
  unsigned narrowest_;
  uint8_t simd_;
  uint8_t first_lane_;
  bool has_header_;
  uint8_t data_registers_;  // Those of the payload, less one if it has a header.
  uint8_t result_registers_;
};

bool takes_handle(const Program& program, const Instr& send) {
  if (const auto* memory = program.access_of<MemoryAccess>(send))
    return memory->surface == gen::bindless_surface;
  const auto* lookup = program.access_of<SamplerAccess>(send);
  return lookup != nullptr && lookup->surface == gen::bindless_surface;
}

Operand take_variable_part(Program& program, Instr& send) {
  const Operand variable = program.source(send, 2);
  send.hw.src[2] = {};
  send.virtual_sources &= ~0b100;
  --send.use_count;
  return variable;
}

// A descriptor that is known only at run time is put together in a0.0.
Instr descriptor_in_a0(Program& program, Instr& send) {
  const Operand variable = take_variable_part(program, send);
  send.hw.descriptor_in_register = true;
  return program.make_alu(beside(send, unmasked(Opcode::add, 1)), gen::address(0, gen::Type::ud),
                          {variable, gen::imm_ud(send.hw.message.descriptor)});
}

// Only a split send can take its extended descriptor from a register, which it returns.
gen::Operand extend_from_a0(gen::Instruction& send) {
  constexpr unsigned dword = 1;
  send.opcode = split_form_of(send.opcode);
  send.extended_descriptor_in_register = true;
  send.extended_address = dword;
  return gen::address(2 * dword, gen::Type::ud);
}

// A handle is the upper bits of the extended descriptor.
void put_handle_in_a0(Program& program, uint32_t position, Insertions& insertions) {
  constexpr uint32_t handle_bits = ~0U << gen::heap::handle_shift;
  Instr& send = program.code[position];
  const auto* lookup = program.access_of<SamplerAccess>(send);
  const auto insert = [&](Opcode opcode, gen::Operand to, Operand from, uint32_t bits) {
    insertions.before(position, program.make_alu(beside(send, unmasked(opcode, 1)), to,
                                                 {from, gen::imm_ud(bits)}));
  };
  Operand handle = take_variable_part(program, send);
  const gen::Operand extended = extend_from_a0(send.hw);
  if (lookup != nullptr && lookup->has_variable_sampler) {
    const gen::Operand descriptor = gen::address(0, gen::Type::ud);
    send.hw.descriptor_in_register = true;
    insert(Opcode::and_, descriptor, handle, ~handle_bits);
    insert(Opcode::add, descriptor, descriptor, send.hw.message.descriptor);
    insert(Opcode::and_, extended, std::exchange(handle, extended), handle_bits);
  }
  insert(Opcode::or_, extended, handle, send.hw.message.extended_descriptor());
}

// `sendc` waits until earlier threads have written the same pixels.
bool waits_for_pixels(const Program& program, const Instr& send) {
  const auto* fence = program.access_of<Fence>(send);
  return program.access_of<TargetWrite>(send) != nullptr ||
         program.access_of<TargetRead>(send) != nullptr || (fence != nullptr && fence->is_ordered);
}

}  // namespace

gen::Message message_for(const Program& program, const Instr& send) {
  return std::visit(MessageChooser(program, send), program.accesses[send.access]);
}

bool choose_messages(Program& program, const Attempt&) {
  Insertions insertions;
  for (uint32_t position = 0; position < program.code.size(); ++position) {
    Instr& send = program.code[position];
    if (!send.is_send()) continue;
    gen::Instruction& hw = send.hw;
    hw.message = message_for(program, send);
    if (waits_for_pixels(program, send)) hw.opcode = Opcode::sendc;
    if (send.split_after != 0) {
      const std::span<const Reg> first_run = program.payload(send).first(send.split_after);
      hw.message = hw.message.split_after(program.registers_in(first_run));
      hw.opcode = split_form_of(hw.opcode);
    }
    if (hw.src[2].is_null()) continue;
    if (takes_handle(program, send))
      put_handle_in_a0(program, position, insertions);
    else
      insertions.before(position, descriptor_in_a0(program, send));
  }
  insertions.apply(program.code);
  return true;
}

bool load_extended_descriptors(Program& program, const Attempt&) {
  constexpr unsigned end_of_thread_bit = 5;
  if (program.has(Encoding::wide_extended_descriptor)) return false;
  Insertions insertions;
  for (uint32_t position = 0; position < program.code.size(); ++position) {
    gen::Instruction& hw = program.code[position].hw;
    if (hw.message.extended_control % 16 == 0) continue;  // The instruction holds the other bits.
    const uint32_t bits = hw.message.extended_descriptor() | hw.end_of_thread << end_of_thread_bit;
    const gen::Instruction load = gen::mov(1, extend_from_a0(hw), gen::imm_ud(bits)).unmasked();
    insertions.before(position, beside(program.code[position], load));
  }
  return insertions.apply(program.code);
}

}  // namespace genslc::backend
