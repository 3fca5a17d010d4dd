// The hardware's limits, and the rules that a program must follow. No manual for i915 was found.
// These facts come from Mesa's driver: i915_reg.h, i915_fpc_emit.c and i915_fpc_translate.c.

#pragma once

#include <string>

#include "isa/i915/instruction.h"

namespace genslc::i915 {

struct Usage {
  unsigned alu = 0;
  unsigned texture = 0;  // TEXKILL included.
  unsigned phases = 0;
  unsigned temporaries = 0;
  unsigned constants = 0;
  unsigned inputs = 0;  // Of T0 to T7.
  unsigned samplers = 0;

  unsigned instructions() const { return alu + texture; }
  bool fits() const;
};

inline constexpr Usage limits = {64, 32, 4, 16, 32, 8, 8};
inline constexpr unsigned unpreserved_registers = 3;

struct UsageField {
  std::string_view key, label;
  unsigned Usage::* count;
};
inline constexpr UsageField usage_fields[] = {{"alu", "ALU instructions", &Usage::alu},
                                              {"texture", "texture instructions", &Usage::texture},
                                              {"phases", "phases", &Usage::phases},
                                              {"temporaries", "temporaries", &Usage::temporaries},
                                              {"constants", "constants", &Usage::constants},
                                              {"inputs", "inputs", &Usage::inputs},
                                              {"samplers", "samplers", &Usage::samplers}};

// "12/64 ALU instructions, 2/32 texture instructions, ..."
std::string to_string(const Usage& usage);

// A new phase begins when a texture instruction reads an R register that was written in the current
// phase, or writes an output. One may also begin when a texture instruction overwrites an R
// register that the phase has used. No source confirms that, so our programs assume it
// (`cautious`), but other compilers' programs are not checked against it (`confirmed`).
enum class PhaseRule : uint8_t { confirmed, cautious };

// The phase of each instruction, from 1.
std::vector<unsigned> phases_of(const Program& program, PhaseRule rule);
Usage measure(const Program& program, PhaseRule rule);
// A line for each broken rule.
std::vector<std::string> check(const Program& program, PhaseRule rule);

}  // namespace genslc::i915
