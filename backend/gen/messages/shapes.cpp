#include "backend/gen/messages/shapes.h"

#include "backend/gen/messages/descriptors.h"

namespace genslc::backend {

using isa::Encoding;
using isa::Feature;

PayloadShape shape_of(const isa::Target& target, const MemoryAccess& access) {
  using enum PayloadShape::Header;
  using Addressing = MemoryAccess::Addressing;
  const unsigned narrowest = target.registers.narrowest_simd();
  const bool counts_elements = target.has(Encoding::oword_offsets);
  const unsigned oword_shift = counts_elements ? 4 : 0;
  const unsigned dword_shift = counts_elements ? 2 : 0;
  const bool needs_commit = access.operation == MemoryAccess::Operation::store &&
                            target.has(isa::Erratum::unordered_writes);
  switch (access.space) {
    case AddressSpace::image:
      return {target.has(Encoding::typed_without_header) ? none : all_lanes, 0, narrowest};
    case AddressSpace::global: return {none, 0, narrowest};
    case AddressSpace::scratch: return {scratch, dword_shift, 2 * narrowest, 1, needs_commit};
    case AddressSpace::spill:
      if (target.has(Feature::scratch_block_message)) return {thread};
      return {.header = address, .address_shift = oword_shift, .needs_commit = needs_commit};
    case AddressSpace::buffer:
    case AddressSpace::shared: break;
  }
  switch (access.addressing) {
    case Addressing::block: return {address};
    case Addressing::aligned_block: return {address, oword_shift};
    case Addressing::vertices: return {counts_elements ? none : thread, oword_shift, vec4_lanes};
    case Addressing::bytes: return {none, 0, 2 * narrowest, 1};
    case Addressing::dwords: break;
  }
  if (target.has(Feature::surface_messages)) return {none, 0, 2 * narrowest};
  return {counts_elements ? none : zero, dword_shift, 2 * narrowest, 1};
}

gen::SamplerForm sampler_shape(const isa::Target& target, gen::SamplerOp operation, unsigned simd,
                               unsigned axes) {
  constexpr uint8_t flat_gradient_parameters = 6;
  return gen::sampler_form(target,
                           {.op = operation,
                            .simd = uint8_t(simd),
                            .parameters = axes < 3 ? flat_gradient_parameters : uint8_t{0}});
}

bool needs_target_header(const isa::Target& target, bool kills_pixels, bool has_several_colors) {
  return !target.has(Encoding::target_without_header) ||
         (kills_pixels && !target.has(Encoding::discard_without_header)) ||
         (has_several_colors && !target.has(Encoding::target_in_descriptor));
}

bool interleaves_colors(const Program& program, const Instr& send) {
  return program.access_of<TargetWrite>(send) != nullptr && send.hw.exec_size == 16 &&
         !program.has(Encoding::target_without_header);
}

bool is_harmless_when_idle(const Access& access) {
  using Addressing = MemoryAccess::Addressing;
  const auto* memory = std::get_if<MemoryAccess>(&access);
  if (memory == nullptr) return std::holds_alternative<Fence>(access);
  return memory->space == AddressSpace::spill || memory->addressing == Addressing::block ||
         memory->addressing == Addressing::aligned_block;
}

gen::Timing timing_of(const Program& program, const Instr& instr) {
  if (!instr.is_send()) return gen::timing(program.target(), instr.hw);
  gen::Instruction send = instr.hw;
  send.message = message_for(program, instr);
  return gen::timing(program.target(), send);
}

}  // namespace genslc::backend
