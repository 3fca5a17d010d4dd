#include "isa/gen/assembler.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "isa/gen/disassembler.h"
#include "isa/gen/encoding/codec.h"

namespace genslc::gen {
namespace {

const Codec& codec_of(isa::InstructionFormat format) {
  switch (format) {
    case isa::InstructionFormat::gen4_5: return gen4_5_codec();
    case isa::InstructionFormat::gen5: return gen5_codec();
    case isa::InstructionFormat::gen6: return gen6_codec();
    case isa::InstructionFormat::gen7: return gen7_codec();
    case isa::InstructionFormat::gen8: return gen8_codec();
    case isa::InstructionFormat::gen11: return gen11_codec();
    default: return gen12_codec();
  }
}

const Codec& codec_of(const isa::Target& target) {
  if (target.family != isa::Family::gen)
    throw EncodingError(fmt::format("{} has no Gen encoding", target.name));
  return codec_of(target.format);
}

// A kernel builds a run-time descriptor by combining a computed value with a constant that holds
// the message lengths. This copies that constant into each send that takes its descriptor from a0.
void recover_descriptors(const isa::Target& target, Listing& listing) {
  std::array<uint32_t, 8> constants = {};
  for (Instruction& in : listing.instructions) {
    if (in.dst.is(Arf::address)) {
      const Operand& last = in.src[source_count(in) == 2 ? 1 : 0];
      constants[in.dst.arf_byte() / 4] = last.is_immediate() ? last.value : 0;
    }
    if (!target.has(isa::Encoding::extended_function_control))
      in.message.extended_control = 0;  // Unused bits.
    if (in.descriptor_in_register) in.message.descriptor = constants[0];
    if (in.extended_descriptor_in_register)
      in.message.take_extended_descriptor(constants[in.extended_address]);
  }
}

}  // namespace

void Codec::reject(const Instruction& instruction, std::string_view problem) {
  throw EncodingError(fmt::format("`{}` {}", to_string(instruction), problem));
}

void Codec::reject_bytes(size_t offset, std::string_view problem) {
  throw EncodingError(fmt::format("the instruction at byte {} has {}", offset, problem));
}

int32_t Codec::target_index(const Listing& listing, size_t from, int32_t distance) {
  const int64_t target = int64_t{listing.offsets[from]} + distance;
  const auto found = std::ranges::lower_bound(listing.offsets, target, std::less<int64_t>());
  if (found == listing.offsets.end() || *found != target)
    reject_bytes(listing.offsets[from], "a jump that does not land on an instruction (F3)");
  return found - listing.offsets.begin();
}

std::vector<uint8_t> assemble(const isa::Target& target, std::span<const Instruction> instructions,
                              Compaction compaction) {
  return codec_of(target).assemble(instructions, compaction);
}

Listing decode(const isa::Target& target, std::span<const uint8_t> bytes) {
  Listing listing = codec_of(target).decode(bytes);
  listing.encoding = target.format;
  recover_descriptors(target, listing);
  return listing;
}

size_t kernel_size(const isa::Target& target, std::span<const uint8_t> memory) {
  return codec_of(target).kernel_size(memory);
}

unsigned register_bytes_of(isa::InstructionFormat format) {
  return codec_of(format).register_bytes();
}

}  // namespace genslc::gen
