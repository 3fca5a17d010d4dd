// The state that all the groups of checks share.
#pragma once

#include "isa/gen/checker.h"

namespace genslc::gen {

struct CheckContext {
  const isa::Target& target;
  const std::vector<Instruction>& instructions;
  const LaunchState* state;  // Null when only the bytes are known.
  unsigned simd;
  std::vector<Violation> violations;
  unsigned index = 0;  // The index of the instruction being checked.

  const isa::RegisterFile file = target.registers;

  unsigned reg(const Operand& operand) const { return operand.reg(file.bytes); }
  unsigned subreg(const Operand& operand) const { return operand.subreg(file.bytes); }

  void require(bool condition, const char* rule, const char* problem) {
    if (!condition) [[unlikely]]
      report(rule, problem);
  }
  void forbid(bool condition, const char* rule, const char* problem) {
    require(!condition, rule, problem);
  }
  [[gnu::cold]] void report(const char* rule, const char* problem);
};

// Each of these looks at one instruction.
void check_operands(CheckContext& context, const Instruction& in);      // R1-R7 and R15.
void check_operation(CheckContext& context, const Instruction& in);     // R8-R13.
void check_older_target(CheckContext& context, const Instruction& in);  // R18-R22, W9.
bool has_older_restrictions(const isa::Target& target);         // If not, that check cannot fail.
void check_send(CheckContext& context, const Instruction& in);  // S1-S12, W14, W16.

// These look at the whole kernel.
void check_control_flow(CheckContext& context);  // F4-F7.
void check_dependencies(CheckContext& context);  // D1, D2.
void check_unread_flags(CheckContext& context);  // W1.
void check_launch_state(CheckContext& context);  // L1, W2.

}  // namespace genslc::gen
