// The URB holds the vertices of the thread that is running. Undefined components stay harmless
// there until a later stage uses them.
#include "sim/units/request.h"

namespace genslc::sim {

void serve(const Request& request, const gen::UrbMessage& message) {
  const std::span<Vertex> entries = request.thread.environment.urb;
  if (request.lanes >> 8) throw Trap("S7: a URB message is wider than SIMD8");
  const unsigned first_data = 1 + message.per_channel_offsets + message.channel_masks;
  for_each_bit(request.lanes, [&](unsigned lane) {
    const uint32_t entry = request.defined(0, lane, "a URB handle") - token::first_urb_handle;
    if (entry >= entries.size())
      throw Trap("S7: the message does not start with the thread's URB handles");
    const uint64_t first_slot =
        uint64_t{message.offset} +
        (message.per_channel_offsets ? request.defined(1, lane, "a URB offset") : 0);
    const uint32_t mask = message.channel_masks
                              ? request.defined(first_data - 1, lane, "a URB channel mask") >> 16
                              : ~0u;

    for_each_bit(mask & low_bits(message.components), [&](unsigned i) {
      if (first_slot + i / 4 >= entries[entry].size())
        throw Trap("L1: a URB message passes the end of the entry");
      Slot& slot = entries[entry][first_slot + i / 4];
      const unsigned bit = 1 << i % 4;
      if (!message.write)
        return request.respond(i, lane, 8, {slot.value[i % 4], slot.undefined & bit ? ~0u : 0});
      const Dword data = request.at(first_data + i, lane);
      slot.value[i % 4] = data.value;
      slot.undefined = data.undefined ? slot.undefined | bit : slot.undefined & ~bit;
    });
  });
}

}  // namespace genslc::sim
