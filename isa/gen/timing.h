// A static model of how long instructions take, for the scheduler and for statistics.
#pragma once

#include "isa/gen/assembler.h"
#include "isa/statistics.h"

namespace genslc::gen {

enum class Pipe : uint8_t { alu, math, sampler, memory, output };

// In cycles from the instruction's issue.
struct Timing {
  Pipe pipe;
  uint16_t issue;      // Until the thread can issue its next instruction.
  uint16_t occupancy;  // Until the pipe can take another.
  uint16_t latency;    // Until the result can be read.
};

// Reads only the opcode, execution size, math function, message and operand types.
Timing timing(const isa::Target& target, const Instruction& instruction);

isa::Statistics estimate(const isa::Target& target, const Listing& listing);

// Whether even the busiest unit would have idle cycles when the execution unit runs all its
// threads.
bool leaves_units_idle(const isa::Statistics& statistics);

}  // namespace genslc::gen
