// The URB's descriptors.
#include "isa/gen/messages/descriptor.h"

namespace genslc::gen {

using namespace descriptor;

namespace {

namespace urb_bits {
constexpr Bits op{3, 0}, offset{14, 4}, masks{15, 15}, offsets{17, 17};
constexpr unsigned write = 7, read = 8;
}  // namespace urb_bits

struct BlockFields {
  Bits op, offset, arrangement;
};
constexpr BlockFields with_reads = {{2, 0}, {13, 3}, {14, 14}};
constexpr BlockFields with_allocation = {{3, 0}, {9, 4}, {11, 10}};
constexpr Bits allocate_bit{13, 13}, used_bit{14, 14}, complete_bit{15, 15},
    header_offsets_bit{16, 16};
constexpr unsigned one_slot_op = 1, read_op = 2, sync_op = 1;

DecodedMessage decode_block(const isa::Target& target, const Message& message) {
  const uint32_t word = message.descriptor;
  const bool allocates = target.has(Encoding::urb_allocation);
  const BlockFields& fields = allocates ? with_allocation : with_reads;
  const unsigned op = fields.op.of(word);
  if (allocates && op == sync_op && target.has(Feature::geometry_allocates_vertices))
    return GeometrySync{};
  if (op > (allocates ? 0 : read_op + one_slot_op) || fields.arrangement.of(word) == 3)
    return UnknownMessage{};
  const bool write = op < read_op;
  return BlockUrbMessage{.write = write,
                         .arrangement = BlockUrbMessage::Arrangement(fields.arrangement.of(word)),
                         .one_slot = (op & one_slot_op) != 0,
                         .offset = static_cast<uint16_t>(fields.offset.of(word)),
                         .registers = write ? registers_after(message, 1)
                                            : static_cast<uint8_t>(message.response_length()),
                         .header_offsets = !allocates && header_offsets_bit.set_in(word),
                         .complete = complete_bit.set_in(word),
                         .used = !allocates || used_bit.set_in(word),
                         .allocate = allocates && allocate_bit.set_in(word)};
}

}  // namespace

Message UrbMessage::encode(const isa::Target& target) const {
  const uint32_t control = urb_bits::op(write ? urb_bits::write : urb_bits::read) |
                           urb_bits::offset(offset) | urb_bits::masks(channel_masks) |
                           urb_bits::offsets(per_channel_offsets);
  const unsigned parameters = per_channel_offsets + channel_masks + (write ? components : 0);
  return make_simd(target, Unit::urb, control, true, target.registers.narrowest_simd(), parameters,
                   write ? 0 : components);
}

Message BlockUrbMessage::encode(const isa::Target& target) const {
  const bool allocates = target.has(Encoding::urb_allocation);
  const BlockFields& fields = allocates ? with_allocation : with_reads;
  if (offset > fields.offset.mask() || (allocates && (!write || one_slot || header_offsets)))
    return {};
  const uint32_t control =
      fields.op(!write * read_op + one_slot * one_slot_op) | fields.offset(offset) |
      fields.arrangement(arrangement) | complete_bit(complete) |
      (allocates ? used_bit(used) | allocate_bit(allocate) : header_offsets_bit(header_offsets));
  return make(Unit::urb, control, true, 1 + write * registers, write ? allocate : registers);
}

Message GeometrySync::encode(const isa::Target&) const {
  return make(Unit::urb, with_allocation.op(sync_op) | allocate_bit(true), true, 1, 1);
}

DecodedMessage descriptor::decode_urb(const isa::Target& target, const Message& message) {
  if (target.has(Encoding::block_urb_messages)) return decode_block(target, message);
  using namespace urb_bits;
  const uint32_t word = message.descriptor;
  if (op.of(word) != write && op.of(word) != read) return UnknownMessage{};
  UrbMessage urb{.write = op.of(word) == write,
                 .offset = static_cast<uint16_t>(offset.of(word)),
                 .per_channel_offsets = offsets.set_in(word),
                 .channel_masks = masks.set_in(word)};
  urb.components = urb.write
                       ? registers_after(message, 1 + urb.per_channel_offsets + urb.channel_masks)
                       : message.response_length();
  return urb;
}

}  // namespace genslc::gen
