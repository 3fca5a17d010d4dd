#include "isa/i915/encoding.h"

#include <fmt/core.h>

#include <cstring>

namespace genslc::i915 {
namespace {

constexpr uint32_t packet_header = 0x7D050000;

// An instruction's three dwords as one number, with the first dword highest, so that the fields of
// each source are contiguous. The positions are those of Mesa's i915_reg.h.
using Bits = unsigned __int128;

struct Field {
  unsigned low, width;
};

constexpr Field opcode_field{88, 5}, saturate_field{86, 1}, sampler_kind_field{86, 2};
constexpr Field mask_field{74, 4}, sampler_field{64, 4};

struct RegisterFields {
  Field file, number;
};

constexpr RegisterFields destination_fields{{83, 3}, {78, 4}}, coordinate_fields{{56, 3}, {49, 4}};
constexpr RegisterFields source_fields[] = {
    {{71, 3}, {66, 5}}, {{45, 3}, {40, 5}}, {{21, 3}, {16, 5}}};

constexpr Field select_field(unsigned source, unsigned channel) {
  return {60 - 24 * source - 4 * channel, 3};
}
constexpr Field negate_field(unsigned source, unsigned channel) {
  return {select_field(source, channel).low + 3, 1};
}

struct Writer {
  Bits bits = 0;

  template <class T>
  void value(Field field, T number, T = {}) {
    bits |= Bits{static_cast<uint8_t>(number)} << field.low;
  }
  void flag(Field field, uint8_t flags, unsigned bit) { value(field, flags >> bit & 1); }
};

struct Reader {
  Bits bits;

  unsigned read(Field field) const { return bits >> field.low & ((1U << field.width) - 1); }
  template <class T>
  void value(Field field, T& number, T last = static_cast<T>(0xFF)) const {
    if (read(field) > static_cast<uint8_t>(last))
      throw EncodingError(
          fmt::format("the field at bit {} has no value {}", field.low, read(field)));
    number = static_cast<T>(read(field));
  }
  void flag(Field field, uint8_t& flags, unsigned bit) const { flags |= read(field) << bit; }
};

// Walks an instruction's fields for a Writer or a Reader.
void transfer(auto& stream, auto& instruction) {
  const auto transfer_register = [&](RegisterFields fields, auto& reg) {
    stream.value(fields.file, reg.file, File::unpreserved);
    stream.value(fields.number, reg.number);
  };
  stream.value(opcode_field, instruction.opcode, Opcode::dcl);
  transfer_register(destination_fields, instruction.destination);
  if (is_texture(instruction.opcode)) {
    stream.value(sampler_field, instruction.sampler);
    return transfer_register(coordinate_fields, instruction.sources[0].reg);
  }
  if (instruction.opcode == Opcode::dcl && instruction.destination.file == File::sampler)
    return stream.value(sampler_kind_field, instruction.sampler_kind, SamplerKind::volume);
  stream.value(mask_field, instruction.mask);
  stream.value(saturate_field, instruction.saturate);
  for (unsigned i = 0; i < info(instruction.opcode).source_count; ++i) {
    auto& source = instruction.sources[i];
    transfer_register(source_fields[i], source.reg);
    for (unsigned channel = 0; channel < 4; ++channel) {
      stream.value(select_field(i, channel), source.selects[channel], Select::one);
      stream.flag(negate_field(i, channel), source.negated, channel);
    }
  }
}

}  // namespace

std::vector<uint8_t> encode(const Program& program) {
  std::vector<uint32_t> dwords = {packet_header | static_cast<uint32_t>(3 * program.size() - 1)};
  for (const Instruction& instruction : program) {
    Writer writer;
    transfer(writer, instruction);
    for (const unsigned shift : {64, 32, 0}) dwords.push_back(writer.bits >> shift);
  }
  const auto* bytes = reinterpret_cast<const uint8_t*>(dwords.data());
  return {bytes, bytes + 4 * dwords.size()};
}

Program decode(std::span<const uint8_t> packet) {
  if (packet.size() % 12 != 4) throw EncodingError("the packet is not whole instructions");
  std::vector<uint32_t> dwords(packet.size() / 4);
  std::memcpy(dwords.data(), packet.data(), packet.size());
  if (dwords[0] != (packet_header | (dwords.size() - 2)))
    throw EncodingError("the header is not that of a program of this length");
  Program program;
  for (size_t i = 1; i < dwords.size(); i += 3) {
    const Reader reader{Bits{dwords[i]} << 64 | Bits{dwords[i + 1]} << 32 | dwords[i + 2]};
    transfer(reader, program.emplace_back());
  }
  return program;
}

}  // namespace genslc::i915
