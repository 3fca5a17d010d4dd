// A message that has been sent to a shared unit, and the functions that serve each kind.
#pragma once

#include "isa/gen/messages.h"
#include "sim/eu/thread.h"

namespace genslc::sim {

class Request {
 public:
  Request(Thread& sender, const gen::Instruction& send, gen::Message sent, uint32_t enabled);

  // A dword of the payload; `index` may run on into the following registers.
  Dword at(unsigned reg, unsigned index) const {
    const unsigned dword = reg * dwords_per_register() + index;
    return dword < dwords_ ? Dword{values_[dword], undefined_[dword]} : Dword{};
  }
  uint32_t defined(unsigned reg, unsigned index, const char* what) const {
    const Dword dword = at(reg, index);
    thread.require_defined(dword.undefined, what);
    return dword.value;
  }
  uint32_t header(unsigned index) const {
    return defined(0, index, "a field of the message header");
  }

  // For messages of the usual form: a header of at most one register, then parameters of `simd`
  // dwords.
  Dword parameter(unsigned index, unsigned lane, unsigned simd) const {
    return at(message.has_header() + index * thread.target.registers.registers_per_value(simd),
              lane);
  }
  void respond(unsigned index, unsigned lane, unsigned simd, Dword result) const;

  // The four lanes of one vertex in SIMD4x2.
  uint32_t half(unsigned which) const { return lanes >> which * 4 & 0xF; }

  const Surface& surface(unsigned index) const;

  Thread& thread;
  const gen::Instruction& instruction;
  const gen::Message message;
  const uint32_t lanes;  // Bit 0 is the send's first lane.

 private:
  static constexpr unsigned max_dwords = 30 * isa::RegisterFile::most_bytes / 4;
  unsigned dwords_per_register() const { return thread.target.registers.bytes / 4; }

  void append(const gen::Operand& first, unsigned count);

  // The payload is copied, since the response may overwrite it.
  unsigned dwords_ = 0;
  uint32_t values_[max_dwords], undefined_[max_dwords];
};

void send_message(Thread& thread, const gen::Instruction& send, uint32_t lanes);

// Does what a message asks. The file of each unit specialises this for that unit's messages.
template <class Message>
void serve(const Request& request, const Message& message);

}  // namespace genslc::sim
