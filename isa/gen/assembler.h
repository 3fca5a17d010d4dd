// Converts between instructions and the bytes of a kernel.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include "isa/gen/instruction.h"
#include "isa/target.h"

namespace genslc::gen {

// An instruction that has no encoding, or bytes that are not instructions.
struct EncodingError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Before Broadwell a jump distance has 16 bits, which a correct kernel can exceed.
struct JumpTooFar : EncodingError {
  JumpTooFar()
      : EncodingError("a branch or a loop holds more code than this target can jump over") {}
};

// `as_marked` compacts only the instructions whose `compacted` flag is set, as the decoder sets it.
enum class Compaction : uint8_t { off, on, as_marked };

// The result is not padded. Throws EncodingError.
std::vector<uint8_t> assemble(const isa::Target& target, std::span<const Instruction> instructions,
                              Compaction compaction = Compaction::on);

// A decoded kernel.
struct Listing {
  std::vector<Instruction> instructions;
  // The byte offset of each instruction, followed by the kernel's size.
  std::vector<uint32_t> offsets;
  isa::InstructionFormat encoding = isa::InstructionFormat::gen8;
};

// Throws EncodingError.
Listing decode(const isa::Target& target, std::span<const uint8_t> bytes);

// The length of the kernel at the start of `memory`. It ends at the first EOT send that no jump
// goes past.
size_t kernel_size(const isa::Target& target, std::span<const uint8_t> memory);

// The size of the registers that instructions of this format name.
unsigned register_bytes_of(isa::InstructionFormat format);

}  // namespace genslc::gen
