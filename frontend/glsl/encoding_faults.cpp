#include "frontend/glsl/encoding_faults.h"

#include <algorithm>
#include <vector>

#include "frontend/spirv/instruction.h"

namespace genslc::frontend {
namespace {

constexpr size_t header_words = 5;

template <class Byte>
std::vector<uint32_t> packed(std::string_view text) {
  std::vector<uint32_t> words(text.size() / 4 + 1);
  for (size_t i = 0; i < text.size(); ++i)
    words[i / 4] |= static_cast<uint32_t>(static_cast<Byte>(text[i])) << 8 * (i % 4);
  return words;
}

}  // namespace

bool has_whole_instructions(std::span<const uint32_t> words) {
  size_t at = header_words;
  while (at < words.size() && Instruction(&words[at]).size() != 0)
    at += Instruction(&words[at]).size();
  return at == words.size();
}

bool widens_a_depth_comparison(std::span<const uint32_t> words) {
  constexpr SpvOp comparisons[] = {SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod,
                                   SpvOpImageSampleProjDrefImplicitLod,
                                   SpvOpImageSampleProjDrefExplicitLod};
  bool follows_comparison = false;
  for (size_t at = header_words; at < words.size(); at += Instruction(&words[at]).size()) {
    const SpvOp op = Instruction(&words[at]).op();
    if (follows_comparison && op == SpvOpCompositeConstruct) return true;
    follows_comparison = std::ranges::count(comparisons, op) != 0;
  }
  return false;
}

void restore_file_name(std::span<uint32_t> words, std::string_view name) {
  const std::vector<uint32_t> right = packed<uint8_t>(name), wrong = packed<int8_t>(name);
  if (right == wrong) return;
  for (size_t at = header_words; at < words.size(); at += Instruction(&words[at]).size()) {
    const Instruction inst(&words[at]);
    if (inst.op() == SpvOpString && std::ranges::equal(inst.from(2), wrong)) {
      std::ranges::copy(right, &words[at + 2]);
      return;
    }
  }
}

}  // namespace genslc::frontend
