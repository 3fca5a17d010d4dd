// Tracing: reports each instruction as one lane sees it.
#include <fmt/core.h>

#include "isa/gen/disassembler.h"
#include "sim/eu/conversions.h"
#include "sim/eu/thread.h"

namespace genslc::sim {
namespace {

TraceStep::Value value_at(const RegisterFile& registers, unsigned at, unsigned size) {
  uint64_t bits = 0, undefined = 0;
  std::memcpy(&bits, registers.bytes + at, size);
  std::memcpy(&undefined, registers.undefined + at, size);
  return {bits, undefined != 0};
}

std::string value_text(const gen::Instruction& in, TraceStep::Value value) {
  if (value.undefined) return "undefined";
  const auto* bytes = reinterpret_cast<const uint8_t*>(&value.bits);
  if (is_send(in.opcode)) return fmt::format("{:#x} ({})", value.bits, load<float>(bytes));
  if (!is_float(in.dst.type) && !is_signed_integer(in.dst.type))
    return fmt::format("{:#x}", value.bits);
  return with_stored_type(in.dst.type, [&]<class Stored>(Stored) {
    return fmt::format("{}", as_number(load<Stored>(bytes)));
  });
}

}  // namespace

void Thread::report_trace(const Step& step, int32_t index, uint32_t enabled) const {
  const gen::Instruction& in = step.instruction;
  unsigned lane = *traced_lane_ - in.channel_offset;
  if (lane >= in.exec_size) {
    // An instruction that runs once for the thread concerns every lane.
    if (!in.no_mask && in.opcode != gen::Opcode::nop) return;
    lane = 0;
  }
  TraceStep trace{kernel_.listing_, static_cast<unsigned>(index), (enabled >> lane & 1) != 0};
  if (trace.enabled && is_send(in.opcode) && in.dst.is_grf()) {
    const unsigned stride =
        target.registers.registers_per_value(std::min<unsigned>(in.exec_size, 16));
    for (unsigned reg = 0; reg + stride <= in.message.response_length(); reg += stride)
      trace.results.push_back(
          value_at(registers, in.dst.byte_offset() + offset_of(reg, lane % 16), 4));
  } else if (trace.enabled && step.dst.shape != Access::Shape::none && !in.dst.indirect) {
    trace.results.push_back(value_at(registers, step.dst.offsets[lane], size_of(in.dst.type)));
  }
  if (trace.enabled && writes_flag(in))
    trace.flag = registers.dword(flag_offset(in)).value >> flag_shift(in) >> lane & 1;
  options.trace.on_step(trace);
}

std::string to_string(const TraceStep& step) {
  const gen::Instruction& in = step.listing.instructions[step.index];
  std::string text = fmt::format("{:5} {} {:<80}", step.listing.offsets[step.index],
                                 step.enabled ? ' ' : '-', to_string(in, step.listing.encoding));
  for (const char* separator = " = "; const TraceStep::Value value : step.results)
    text += std::exchange(separator, ", ") + value_text(in, value);
  if (step.flag) text += *step.flag ? " flag set" : " flag clear";
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

}  // namespace genslc::sim
