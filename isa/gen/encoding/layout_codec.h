// Assembles and decodes whole kernels in one Layout.
#pragma once

#include <algorithm>
#include <cstring>

#include "isa/gen/encoding/codec.h"
#include "isa/gen/encoding/compactor.h"
#include "isa/gen/encoding/decoder.h"
#include "isa/gen/encoding/encoder.h"

namespace genslc::gen {

static_assert(std::endian::native == std::endian::little);

// Some compaction tables allow an immediate only as `ud` or `vf`. Whether the instruction is a
// plain move that can be retyped to `ud` without changing the bits that it writes.
constexpr bool loads_raw_dword(const Instruction& in) {
  return in.opcode == Opcode::mov && in.src[0].is_immediate() && in.dst.type == in.src[0].type &&
         (in.dst.type == Type::d || (in.dst.type == Type::f && in.src[0].value == 0)) &&
         in.dst.is_grf() && in.condition == Condition::none && !in.saturate &&
         !in.write_accumulator;
}

template <const Layout& layout>
class LayoutCodec final : public Codec {
 public:
  std::vector<uint8_t> assemble(std::span<const Instruction> instructions,
                                Compaction compaction) const override {
    std::vector<uint8_t> bytes(instructions.size() * native_bytes);
    std::vector<uint32_t> offsets(instructions.size() + 1);
    const std::vector<bool> is_target = aligned_targets(instructions);
    for (size_t i = 0; i < instructions.size(); ++i) {
      bool may_shrink = compaction != Compaction::off;
      if (layout.older.aligns_full_size && compaction == Compaction::on &&
          offsets[i] % native_bytes == 0)
        may_shrink =
            i + 1 < instructions.size() && !is_target[i + 1] && shrinks(instructions[i + 1]);
      offsets[i + 1] =
          offsets[i] +
          write(instructions[i], may_shrink ? compaction : Compaction::off, &bytes[offsets[i]]);
    }
    bytes.resize(offsets.back());
    if constexpr (layout.is_older()) {
      patch_older_jumps(instructions, offsets, bytes);
    } else {
      for (size_t i = 0; i < instructions.size(); ++i)
        if (is_branch(instructions[i].opcode)) patch_jumps(instructions[i], offsets, i, bytes);
    }
    return bytes;
  }

  Listing decode(std::span<const uint8_t> bytes) const override {
    Listing listing{.offsets = instruction_offsets(bytes)};
    listing.instructions.resize(listing.offsets.size() - 1);
    for (size_t i = 0; i < listing.instructions.size(); ++i) {
      Instruction& instruction = listing.instructions[i];
      read(bytes, listing.offsets[i], instruction);

      if (!is_branch(instruction.opcode) || layout.is_older()) continue;
      instruction.jip = target_index(listing, i, instruction.jip);
      if (has_uip(instruction.opcode)) instruction.uip = target_index(listing, i, instruction.uip);
    }
    if constexpr (layout.is_older()) take_older_jumps(bytes, listing);
    return listing;
  }

  size_t kernel_size(std::span<const uint8_t> memory) const override {
    int64_t farthest_target = 0;
    for (int64_t offset = 0;;) {
      Instruction instruction;
      const unsigned size = read(memory, offset, instruction);
      if (instruction.opcode == Opcode::illegal) reject_bytes(offset, "the illegal opcode");
      farthest_target =
          std::max(farthest_target, offset + std::max(instruction.jip, instruction.uip));
      offset += size;
      if (instruction.end_of_thread && farthest_target < offset) return offset;
    }
  }

  unsigned register_bytes() const override { return layout.register_bytes; }

 private:
  [[gnu::flatten, gnu::noinline]] static Bits native(const Instruction& instruction) {
    const std::optional<Bits> bits = Encoder<layout>::encode(instruction);
    if (!bits) reject(instruction, "has no encoding");
    return *bits;
  }

  static std::optional<uint64_t> compacted(const Instruction& instruction, const Bits& bits) {
    if (instruction.opcode == Opcode::math && layout.compact.refuses_math) return std::nullopt;
    if constexpr (layout.is_older()) return older_compacted(instruction, bits);
    if (layout.compact.immediate_follows_type || !loads_raw_dword(instruction))
      return Compactor<layout>::compact(bits, is_three_source(instruction.opcode));
    Instruction respelled = instruction;
    respelled.dst.type = respelled.src[0].type = Type::ud;
    return Compactor<layout>::compact(native(respelled), false);
  }

  static std::optional<uint64_t> older_compacted(const Instruction& instruction, Bits bits) {
    if (is_three_source(instruction.opcode) || instruction.opcode == Opcode::dim)
      return std::nullopt;
    if (!instruction.src[0].is_immediate()) return Compactor<layout>::compact(bits, false);
    // The tables have no type for a second source that is absent.
    bits.clear(layout.src[1].type);
    const std::optional<uint64_t> word = Compactor<layout>::compact(bits, false);
    if (word || !loads_raw_dword(instruction)) return word;
    bits.clear(layout.dst.type);
    bits.clear(layout.src[0].type);
    return Compactor<layout>::compact(bits, false);
  }

  static bool shrinks(const Instruction& instruction) {
    return is_arithmetic(instruction.opcode) && compacted(instruction, native(instruction));
  }

  // Where native instructions must be aligned, compacted ones come in pairs, and no jump may land
  // between the two.
  static std::vector<bool> aligned_targets(std::span<const Instruction> instructions) {
    if (!layout.older.aligns_full_size) return {};
    std::vector<bool> is_target(instructions.size());
    for (const Instruction& in : instructions) {
      for (const int32_t target : {in.jip, in.uip})
        if (is_branch(in.opcode) && target >= 0 && target < std::ssize(is_target))
          is_target[target] = true;
    }
    return is_target;
  }

  // Returns the number of bytes written.
  [[gnu::flatten]] static unsigned write(const Instruction& instruction, Compaction compaction,
                                         uint8_t* out) {
    Bits bits = native(instruction);
    const bool is_marked = compaction == Compaction::as_marked && instruction.compacted &&
                           !is_branch(instruction.opcode);
    if (is_marked && instruction.opcode == Opcode::nop) {
      if (layout.older.aligns_full_size) bits = {{older_code::padding, 0}};
      bits.add(layout.control.compacted, 1);
      std::memcpy(out, bits.words, compact_bytes);
      return compact_bytes;
    }
    // Branches are never compacted, so that compaction does not depend on a jump distance.
    if (is_marked || (compaction == Compaction::on && is_arithmetic(instruction.opcode))) {
      if (const std::optional<uint64_t> word = compacted(instruction, bits)) {
        std::memcpy(out, &*word, compact_bytes);
        return compact_bytes;
      }
    }
    std::memcpy(out, bits.words, native_bytes);
    return native_bytes;
  }

  static void patch_jumps(const Instruction& branch, std::span<const uint32_t> offsets,
                          size_t index, std::vector<uint8_t>& bytes) {
    const auto distance = [&](int32_t target) -> int32_t {
      if (target < 0 || target >= std::ssize(offsets)) reject(branch, "jumps out of the kernel");
      return offsets[target] - offsets[index];
    };
    Bits bits;
    std::memcpy(bits.words, &bytes[offsets[index]], native_bytes);
    Encoder<layout>::add_jumps(bits, branch.opcode, distance(branch.jip),
                               has_uip(branch.opcode) ? distance(branch.uip) : 0);
    std::memcpy(&bytes[offsets[index]], bits.words, native_bytes);
  }

  static void patch_older_jumps(std::span<const Instruction> instructions,
                                std::span<const uint32_t> offsets, std::vector<uint8_t>& bytes) {
    if (std::ranges::none_of(instructions, is_branch, &Instruction::opcode)) return;
    std::vector<Jump> jumps = jumps_of(layout.older.jumps, instructions);
    for (size_t i = 0; i < instructions.size(); ++i) {
      const Instruction& branch = instructions[i];
      if (!is_branch(branch.opcode)) continue;
      for (int32_t* target : {&jumps[i].first, &jumps[i].second}) {
        if (*target < 0 || *target >= std::ssize(offsets))
          reject(branch, "jumps out of the kernel");
        *target = static_cast<int32_t>(offsets[*target] - offsets[i]) /
                  static_cast<int32_t>(layout.older.jump_bytes);
        if (*target != static_cast<int16_t>(*target)) throw JumpTooFar();
      }
      if (jumps[i].pops > layout.older.pops.mask()) reject(branch, "leaves too many `if`s");
      Bits bits;
      std::memcpy(bits.words, &bytes[offsets[i]], native_bytes);
      Encoder<layout>::add_older_jump(bits, branch.opcode, jumps[i]);
      std::memcpy(&bytes[offsets[i]], bits.words, native_bytes);
    }
  }

  static void take_older_jumps(std::span<const uint8_t> bytes, Listing& listing) {
    if (std::ranges::none_of(listing.instructions, is_branch, &Instruction::opcode)) return;
    std::vector<Jump> jumps(listing.instructions.size());
    for (size_t i = 0; i < jumps.size(); ++i) {
      const Instruction& in = listing.instructions[i];
      if (!is_branch(in.opcode)) continue;
      if (in.compacted)
        reject_bytes(listing.offsets[i], "a compacted branch, which is unsupported");
      Bits bits;
      std::memcpy(bits.words, &bytes[listing.offsets[i]], native_bytes);
      jumps[i] = Decoder<layout>::older_jump(bits, in.opcode);
      jumps[i].first = target_index(listing, i, jumps[i].first);
      jumps[i].second = target_index(listing, i, jumps[i].second);
    }
    if (const std::optional<size_t> wrong =
            take_jumps(layout.older.jumps, jumps, listing.instructions))
      reject_bytes(listing.offsets[*wrong],
                   "a jump or a pop count that disagrees with the nesting (F4)");
  }

  static std::vector<uint32_t> instruction_offsets(std::span<const uint8_t> bytes) {
    constexpr unsigned flag = layout.control.compacted.low;
    std::vector<uint32_t> offsets;
    offsets.reserve(bytes.size() / compact_bytes + 2);
    for (size_t offset = 0; offset < bytes.size();) {
      if (offset + compact_bytes > bytes.size()) reject_bytes(offset, "been truncated");
      offsets.push_back(offset);
      offset += native_bytes >> (bytes[offset + flag / 8] >> flag % 8 & 1);
    }
    offsets.push_back(bytes.size());
    return offsets;
  }

  // Returns the number of bytes read.
  [[gnu::flatten]] static unsigned read(std::span<const uint8_t> bytes, size_t offset,
                                        Instruction& instruction) {
    const auto word_at = [&](size_t at) {
      if (at + sizeof(uint64_t) > bytes.size()) reject_bytes(offset, "been truncated");
      uint64_t word;
      std::memcpy(&word, &bytes[at], sizeof word);
      return word;
    };
    Bits bits{{word_at(offset), 0}};
    const bool is_compacted = bits.get(layout.control.compacted);
    if (is_compacted) {
      const Opcode opcode = layout.opcodes.value_of(bits.get(layout.control.opcode));
      if ((opcode == Opcode::math && layout.compact.refuses_math) ||
          (is_three_source(opcode) && layout.is_older()))
        reject_bytes(offset, "no compacted form");
      bits = Compactor<layout>::expand(bits.words[0], is_three_source(opcode));
    } else {
      if (layout.older.aligns_full_size && offset % native_bytes != 0)
        reject_bytes(offset, "full size, and is not aligned (F3)");
      bits.words[1] = word_at(offset + sizeof(uint64_t));
    }
    if (const char* problem = Decoder<layout>::decode(bits, instruction))
      reject_bytes(offset, problem);
    instruction.compacted = is_compacted;
    return is_compacted ? compact_bytes : native_bytes;
  }
};

template <const Layout& layout>
const Codec& codec_for() {
  static constexpr LayoutCodec<layout> codec;
  return codec;
}

}  // namespace genslc::gen
