#pragma once

#include "frontend/spirv/instruction.h"

namespace genslc::frontend {

inline constexpr size_t header_words = 5;

// Calls visit(instruction, index of its first word) for each instruction. It stops silently at a
// malformed one, which the validator or the importer reports.
void for_each_instruction(std::span<const uint32_t> words, auto&& visit) {
  for (size_t at = header_words; at < words.size(); at += Instruction(&words[at]).size()) {
    const Instruction inst(&words[at]);
    if (inst.size() == 0 || inst.size() > words.size() - at) return;
    visit(inst, at);
  }
}

}  // namespace genslc::frontend
