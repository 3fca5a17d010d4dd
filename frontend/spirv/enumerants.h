// Lists how the importer treats each SPIR-V enumerant, such as a capability or a decoration. One
// that is not listed is refused with an error that names it, so nothing in a module is silently
// ignored.

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace genslc::frontend {

// The operand kinds, named as in SPIR-V's grammar.
enum class OperandKind : uint8_t {
  Capability,
  Decoration,
  ExecutionMode,
  MemoryAccess,
  ImageOperands,
  MemorySemantics,
  // The remaining kinds have no list. The code that reads one refuses the values that it does not
  // know.
  AddressingModel,
  MemoryModel,
  StorageClass,
  BuiltIn,
  Scope,
};

struct Enumerant {
  enum class Support : uint8_t {
    honoured,
    no_effect,  // `note` says why.
    refused,    // `note` names the feature.
    // A capability that a module may declare, since each use of it is refused with its source line.
    refused_where_used,
  };

  uint32_t value;  // For a mask, this is a single bit.
  Support support = Support::honoured;
  std::string_view note;
};

std::span<const Enumerant> listed_enumerants(OperandKind kind);
// Whether the SPIR-V headers know the value.
bool has_name(OperandKind kind, uint32_t value);
bool is_accepted(OperandKind kind, uint32_t value);

// Returns text such as "the SPIR-V decoration PassthroughNV".
std::string describe_enumerant(OperandKind kind, uint32_t value);
[[noreturn]] void refuse(OperandKind kind, uint32_t value);
// Throws for the first bit that is not accepted.
void require_accepted_bits(OperandKind kind, uint32_t mask);

}  // namespace genslc::frontend
