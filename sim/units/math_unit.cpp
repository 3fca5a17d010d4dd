// The shared math unit. It computes what the `math` instruction of later targets would.
#include "sim/units/request.h"

namespace genslc::sim {

template <>
void serve(const Request& request, const gen::MathMessage& message) {
  const gen::Instruction& send = request.instruction;
  const bool divides = is_integer_division(message.function);
  if (send.exec_size > 8 && request.message.length() > 1)
    throw Trap("R11: a math message of two operands is wider than SIMD8");
  const gen::Type type = !divides ? gen::Type::f : message.is_signed ? gen::Type::d : gen::Type::ud;
  const auto operand = [&](unsigned index) {
    const gen::Operand whole =
        gen::mrf_at(send.src[0].byte_offset() + request.thread.offset_of(index), type);
    return message.scalar ? whole.with({4, 4, 0}) : whole;
  };
  gen::Instruction math =
      gen::math(message.function, send.exec_size, gen::grf_at(send.dst.byte_offset(), type),
                operand(divides), operand(!divides));
  math.saturate = message.saturate;
  const Step step = prepare(request.thread.target, math);
  if (step.problem) throw Trap(step.problem);
  if (send.dst.is_grf()) execute_arithmetic(request.thread.registers, step, {request.lanes});
}

}  // namespace genslc::sim
