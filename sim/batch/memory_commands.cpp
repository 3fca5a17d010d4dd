// The commands that move values between memory and registers, and compute with them.
#include <algorithm>

#include "sim/batch/context.h"

namespace genslc::sim::batch {
namespace {

// `is_relative` is a bit of the header.
uint32_t register_at(const Words& words, unsigned dword, Field is_relative = mi::relative) {
  return words.in_place({dword, 22, 2}) + (words.has(is_relative) ? mmio::render_engine : 0);
}

// Runs the instructions of one MI_MATH.
class Calculator {
 public:
  explicit Calculator(Registers& registers) : registers_(registers) {}

  void execute(const Words& instruction) {
    using enum alu::Op;
    const uint64_t inversion = instruction.has(alu::inverts) ? ~uint64_t{0} : 0;
    const unsigned to = instruction[alu::destination], from = instruction[alu::source];
    const auto [a, b] = sources_;
    switch (alu::Op(instruction[alu::op])) {
      case nothing: return;
      case load: source(to) = read(from) ^ inversion; return;
      case load_zero: source(to) = inversion; return;
      case add: return set_result(a + b, a + b < a);
      case subtract: return set_result(a - b, a < b);
      case and_: return set_result(a & b, false);
      case or_: return set_result(a | b, false);
      case xor_: return set_result(a ^ b, false);
      case store: return registers_.write_pair(general(to), read(from) ^ inversion);
    }
    throw Trap(fmt::format("MI_MATH has the unknown instruction {:#010x}", instruction[0]));
  }

 private:
  static uint32_t general(unsigned operand) {
    if (operand >= 16) throw Trap(fmt::format("MI_MATH cannot use operand {:#x} there", operand));
    return mmio::general + operand * 8;
  }

  uint64_t& source(unsigned operand) {
    if (operand - alu::first_source >= sources_.size())
      throw Trap("MI_MATH loads something other than a source");
    return sources_[operand - alu::first_source];
  }

  // A flag reads as all ones or all zeros.
  uint64_t read(unsigned operand) const {
    switch (operand) {
      case alu::accumulator: return accumulator_;
      case alu::zero_flag: return accumulator_ == 0 ? ~uint64_t{0} : 0;
      case alu::carry_flag: return carry_ ? ~uint64_t{0} : 0;
      default: return registers_.read_pair(general(operand));
    }
  }

  void set_result(uint64_t value, bool carry) {
    accumulator_ = value;
    carry_ = carry;
  }

  Registers& registers_;
  std::array<uint64_t, 2> sources_ = {};
  uint64_t accumulator_ = 0;
  bool carry_ = false;
};

// Compares, combines the outcome with the old predicate, and then may invert it.
void set_predicate(Registers& registers, const Words& words) {
  enum { always, never, sources_equal, deltas_equal };
  enum { replace, and_, or_, xor_ };
  const unsigned compare = words[mi::predicate_compare], combine = words[mi::predicate_combine];
  refuse(compare == deltas_equal, "predicates that compare differences");
  if (!words.has(mi::predicate_loads)) return;
  bool value = compare == sources_equal ? registers.read_pair(mmio::predicate_sources[0]) ==
                                              registers.read_pair(mmio::predicate_sources[1])
                                        : compare == always;
  if (combine != replace) {
    const bool old = registers.read(mmio::predicate) & 1;
    value = combine == and_ ? value && old : combine == or_ ? value || old : value != old;
  }
  registers.write(mmio::predicate, value != words.has(mi::predicate_inverts));
}

// The driver's thread is inside the submission, so a wait that is not over at once may never be.
void wait_for_semaphore(const Context& context, const Words& words) {
  const uint32_t found = words.has(mi::polls_register)
                             ? context.registers.read(words.in_place({2, 22, 2}))
                             : context.memory.read(words.address(2, 2), 1)[0];
  const uint32_t given = words[1];
  const bool outcomes[8] = {found > given,  found >= given, found < given,
                            found <= given, found == given, found != given};
  refuse(!outcomes[words[mi::semaphore_compare]], "waits for the host or for another engine");
}

// Each of these is cleared by the hardware as soon as its work is done.
bool finishes_at_once(uint32_t offset) {
  return std::ranges::count(mmio::compression_table_invalidations, offset) != 0;
}

}  // namespace

void execute_memory_command(Context& context, Command command, const Words& words) {
  const Memory& memory = context.memory;
  Registers& registers = context.registers;
  switch (command) {
    case Command::noop:
    case Command::arbitration_check: return;  // Nothing else is running.
    case Command::semaphore_wait: return wait_for_semaphore(context, words);
    case Command::predicate: return set_predicate(registers, words);
    case Command::math: {
      Calculator calculator(registers);
      for (const uint32_t instruction : std::span(words.dwords).subspan(1))
        calculator.execute({{instruction}});
      return;
    }
    case Command::store_data:
      if (words.dwords.size() < 4) refuse_command(words);
      return memory.write(words.address(1, 2), std::span(words.dwords).subspan(3));
    case Command::copy_memory:
      return memory.write(words.address(1, 2), memory.read(words.address(3, 2), 1).dwords);
    case Command::store_register:
      if (words.has(mi::store_is_predicated) && !context.predicate_holds()) return;
      return memory.write(words.address(2, 2), std::array{registers.read(register_at(words, 1))});
    case Command::load_register:
      refuse(words.has(mi::disabled_bytes), "writes to part of a register");
      for (unsigned i = 1; i + 1 < words.dwords.size(); i += 2) {
        const uint32_t offset = register_at(words, i);
        registers.write(offset, finishes_at_once(offset) ? 0 : words[i + 1]);
      }
      return;
    case Command::load_register_from_memory:
      return registers.write(register_at(words, 1), memory.read(words.address(2, 2), 1)[0]);
    case Command::copy_register:
      return registers.write(register_at(words, 2),
                             registers.read(register_at(words, 1, mi::source_is_relative)));
    default: refuse_command(words);
  }
}

}  // namespace genslc::sim::batch
