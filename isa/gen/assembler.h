// Between instructions and the bytes of a kernel.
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

// Before Broadwell a jump has 16 bits, which a correct kernel can outgrow.
struct JumpTooFar : EncodingError {
  JumpTooFar()
      : EncodingError("a branch or a loop holds more code than this target can jump over") {}
};

// `as_marked` compacts just the instructions that say they are, as decoded ones do.
enum class Compaction : uint8_t { off, on, as_marked };

// The result is not padded. Throws EncodingError.
std::vector<uint8_t> assemble(const isa::Target& target, std::span<const Instruction> instructions,
                              Compaction compaction = Compaction::on);

// A decoded kernel.
struct Listing {
  std::vector<Instruction> instructions;
  std::vector<uint32_t> offsets;  // Of each instruction, and then of the end.
  isa::InstructionFormat encoding = isa::InstructionFormat::gen8;
};

// Throws EncodingError.
Listing decode(const isa::Target& target, std::span<const uint8_t> bytes);

// The length of the kernel that starts `memory`: up to an end of thread that no jump passes.
size_t kernel_size(const isa::Target& target, std::span<const uint8_t> memory);

}  // namespace genslc::gen
