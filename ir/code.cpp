#include "ir/code.h"

#include <limits>
#include <string>

namespace genslc::ir {
namespace {

// This bounds memory: the back end needs most of a kilobyte for each instruction.
constexpr uint32_t most_instructions = 3'000'000;

}  // namespace

Value Code::append(Op op, Type type, std::span<const Value> operands, Immediates immediates,
                   Location location, bool exact) {
  if (operands.size() > std::numeric_limits<uint16_t>::max()) {
    throw Error::over_limit("more than 65535 values change in one branch or loop", location);
  }
  if (size() == most_instructions) {
    throw Error::over_limit("the shader has over " + std::to_string(most_instructions) +
                                " instructions once it is unrolled and lowered",
                            location);
  }
  const Value value = end_value();
  if (has(op, shapes_region)) track_region(op, value, immediates);
  // Built in place: copying a record straight after its fields are stored stalls the processor.
  instructions_.emplace_back(op, exact, static_cast<uint16_t>(operands.size()), type,
                             static_cast<uint32_t>(operands_.size()), location, immediates);
  for (Value operand : operands) operands_.push_back(operand);
  return value;
}

void Code::reserve(uint32_t instruction_count) {
  instructions_.reserve(instruction_count);
  operands_.reserve(size_t{2} * instruction_count);
}

// An exit names its region itself. The other markers get theirs from the nesting.
void Code::track_region(Op op, Value position, Immediates& immediates) {
  if (op == Op::exit) {
    ++regions_[immediates.index].exit_count;
    return;
  }
  if (op == Op::if_ || op == Op::loop || op == Op::block) {
    regions_.push_back({op, open_region_, position});
    open_region_ = RegionId{region_count() - 1};
  }
  immediates.index = to_index(open_region_);
  Region& region = regions_[immediates.index];
  if (op == Op::else_) region.otherwise = position;
  if (op == Op::repeat) region.repeat = position;
  if (op == Op::end) {
    region.end = position;
    open_region_ = region.parent;
  }
}

}  // namespace genslc::ir
