// The SIMD8 URB messages. A kernel may write undefined components to a URB entry. They trap only if
// a later stage uses them.
#include "sim/units/request.h"

namespace genslc::sim {
namespace {

constexpr const char* wrong_handle = "S7: the message does not start with the thread's URB handles";

Dword first_slot(const Request& request, const gen::UrbMessage& message, unsigned lane) {
  const Dword own = message.per_channel_offsets ? request.at(1, lane) : Dword{0, 0};
  return {own.value + message.offset, own.undefined};
}

const Vertex& readable_entry(const Environment& environment, uint32_t handle) {
  if (const uint32_t i = handle - token::first_input_handle; i < environment.urb_inputs.size())
    return *environment.urb_inputs[i];
  if (const uint32_t i = handle - token::first_urb_handle; i < environment.urb.size())
    return environment.urb[i];
  throw Trap(wrong_handle);
}

// A shader may index its inputs out of range, so long as it does not use the result.
void read(const Request& request, const gen::UrbMessage& message, unsigned lane) {
  const Dword handle = request.at(0, lane), first = first_slot(request, message, lane);
  const Vertex nothing;
  const Vertex& entry = handle.undefined || first.undefined
                            ? nothing
                            : readable_entry(request.thread.environment, handle.value);
  for (unsigned i = 0; i < message.components; ++i)
    request.respond(i, lane, request.thread.target.registers.narrowest_simd(),
                    component_of(entry, uint64_t{first.value} + i / 4, i % 4));
}

void write(const Request& request, const gen::UrbMessage& message, unsigned lane) {
  const std::span<Vertex> entries = request.thread.environment.urb;
  const uint32_t index = request.defined(0, lane, "a URB handle") - token::first_urb_handle;
  if (index >= entries.size()) throw Trap(wrong_handle);
  const Dword first = first_slot(request, message, lane);
  request.thread.require_defined(first.undefined, "a URB offset");
  const unsigned first_data = 1 + message.per_channel_offsets + message.channel_masks;
  const uint32_t mask = message.channel_masks
                            ? request.defined(first_data - 1, lane, "a URB channel mask") >>
                                  message.channel_mask_shift
                            : ~0u;

  for_each_bit(mask & low_bits(message.components), [&](unsigned i) {
    if (uint64_t{first.value} + i / 4 >= entries[index].size())
      throw Trap("L1: a URB message passes the end of the entry");
    Slot& slot = entries[index][first.value + i / 4];
    const unsigned bit = 1 << i % 4;
    const Dword data = request.at(first_data + i, lane);
    slot.value[i % 4] = data.value;
    slot.undefined = data.undefined ? slot.undefined | bit : slot.undefined & ~bit;
  });
}

}  // namespace

template <>
void serve(const Request& request, const gen::UrbMessage& message) {
  if (request.lanes >> request.thread.target.registers.narrowest_simd())
    throw Trap("S7: a URB message is wider than SIMD8");
  for_each_bit(request.lanes, [&](unsigned lane) {
    message.write ? write(request, message, lane) : read(request, message, lane);
  });
}

}  // namespace genslc::sim
