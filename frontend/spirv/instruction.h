#pragma once

#include <spirv/unified1/spirv.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace genslc::frontend {

using Id = uint32_t;
inline constexpr Id no_id = 0;

inline constexpr std::string_view malformed_prefix = "malformed SPIR-V: ";
[[noreturn]] void malformed(std::string_view fault);

inline void require(bool holds, std::string_view fault) {
  if (!holds) [[unlikely]] {
    malformed(fault);
  }
}

// A view of one SPIR-V instruction that lies wholly inside its module. Word 0 holds the opcode.
class Instruction {
 public:
  Instruction() = default;
  explicit Instruction(const uint32_t* words) : words_(words) {}

  explicit operator bool() const { return words_ != nullptr; }
  bool operator==(const Instruction&) const = default;

  SpvOp op() const { return static_cast<SpvOp>(*words_ & SpvOpCodeMask); }
  unsigned size() const { return *words_ >> SpvWordCountShift; }
  Instruction next() const { return Instruction(words_ + size()); }

  uint32_t operator[](unsigned word) const {
    require(word < size(), "an instruction is too short");
    return words_[word];
  }
  std::span<const uint32_t> from(unsigned word) const {
    require(word <= size(), "an instruction is too short");
    return {words_ + word, size() - word};
  }
  std::string_view string(unsigned word) const;

  // Valid only for instructions that have both a result type and a result.
  Id type() const { return (*this)[1]; }
  Id result() const { return (*this)[2]; }
  // Works for any instruction, and returns no_id if it has no result.
  Id defined_id() const;

 private:
  const uint32_t* words_ = nullptr;
};

// Throws the error that names an instruction which the importer does not know.
[[noreturn]] void refuse(SpvOp op);

}  // namespace genslc::frontend
