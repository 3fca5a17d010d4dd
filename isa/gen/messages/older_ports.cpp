// The data ports before Haswell's have a subset of its messages, under other numbers.
#include "isa/gen/messages/descriptor.h"

namespace genslc::gen::descriptor {
namespace {

using enum Unit;

struct Renumbering {
  Unit unit;
  uint8_t type;
  Unit old_unit;
  uint8_t old_type;
};

// Ivy Bridge: untyped and typed reads, atomics and writes.
constexpr Renumbering one_data_cache[] = {
    {data_cache1, 1, data_cache, 5},   {data_cache1, 2, data_cache, 6},
    {data_cache1, 9, data_cache, 13},  {data_cache1, 5, render_cache, 5},
    {data_cache1, 6, render_cache, 6}, {data_cache1, 13, render_cache, 13}};
constexpr unsigned typed_atomic = 6;
constexpr Bits typed_slots{13, 12};

// Sandy Bridge: block, dual-block and scattered reads through each cache, the matching writes, and
// render target writes.
constexpr Renumbering three_caches[] = {
    {constant_cache, 0, constant_cache, 0}, {constant_cache, 1, constant_cache, 5},
    {constant_cache, 2, constant_cache, 2}, {constant_cache, 3, constant_cache, 6},
    {sampler_cache, 0, sampler_cache, 0},   {sampler_cache, 1, sampler_cache, 5},
    {sampler_cache, 2, sampler_cache, 2},   {sampler_cache, 3, sampler_cache, 6},
    {data_cache, 0, render_cache, 0},       {data_cache, 1, render_cache, 5},
    {data_cache, 2, render_cache, 2},       {data_cache, 3, render_cache, 6},
    {data_cache, 8, render_cache, 8},       {data_cache, 10, render_cache, 9},
    {data_cache, 11, render_cache, 11},     {render_cache, 12, render_cache, 12}};

// GM45 and Iron Lake have the same messages, with one unit for reads and one for writes. A read
// names its cache in the bits above its three bits of type.
constexpr Renumbering read_and_write_units[] = {
    {constant_cache, 0, sampler_cache, 0}, {constant_cache, 2, sampler_cache, 2},
    {constant_cache, 3, sampler_cache, 6}, {data_cache, 0, sampler_cache, 8},
    {data_cache, 2, sampler_cache, 10},    {data_cache, 3, sampler_cache, 14},
    {sampler_cache, 0, sampler_cache, 16}, {sampler_cache, 2, sampler_cache, 18},
    {sampler_cache, 3, sampler_cache, 22}, {data_cache, 8, render_cache, 0},
    {data_cache, 10, render_cache, 1},     {data_cache, 11, render_cache, 3},
    {render_cache, 12, render_cache, 4}};

constexpr Bits function_bits{18, 8}, last_target{12, 12}, old_last_target{11, 11};
constexpr unsigned first_write = 8;

struct Port {
  std::span<const Renumbering> table;
  Bits control, read_type, write_type, commit;

  Bits type_of(Unit old_unit) const { return old_unit == render_cache ? write_type : read_type; }
};

Port port_of(const isa::Target& target) {
  if (target.has(Encoding::port_per_cache))
    return {three_caches, {12, 8}, {16, 13}, {16, 13}, {17, 17}};
  return {read_and_write_units, {10, 8}, {15, 11}, {14, 12}, {15, 15}};
}

void set(Message& message, Bits field, unsigned value) {
  message.descriptor = (message.descriptor & ~field(~0u)) | field(value);
}

bool is_port(Unit unit) {
  return unit == sampler_cache || unit == render_cache || unit == constant_cache ||
         unit == data_cache || unit == data_cache1;
}

}  // namespace

Message to_port_of(const isa::Target& target, Message message) {
  if (target.has(Encoding::second_data_port)) return message;
  const uint32_t word = message.descriptor;
  const auto matches = [&](const Renumbering& row) {
    return row.unit == message.unit && row.type == port_type.of(word);
  };
  if (target.has(Encoding::data_cache_port)) {
    for (const Renumbering& row : one_data_cache) {
      if (!matches(row)) continue;
      message.unit = row.old_unit;
      set(message, port_type, row.old_type);
      if (row.old_unit == render_cache && row.type != typed_atomic)
        set(message, typed_slots, typed_slots.of(word) & 2);
      return message;
    }
    return message.unit == data_cache1 ? Message{} : message;
  }
  const Port port = port_of(target);
  for (const Renumbering& row : port.table) {
    if (!matches(row)) continue;
    message.unit = row.old_unit;
    set(message, function_bits, 0);
    message.descriptor |= port.control(port.control.of(word)) |
                          port.type_of(row.old_unit)(row.old_type) |
                          port.commit(row.type >= first_write && message.response_length() > 0);
    if (row.unit == render_cache && !target.has(Encoding::port_per_cache))
      set(message, old_last_target, last_target.of(word));
    return message;
  }
  return {};
}

Message from_port_of(const isa::Target& target, Message message) {
  if (target.has(Encoding::second_data_port) || !is_port(message.unit)) return message;
  const uint32_t word = message.descriptor;
  if (target.has(Encoding::data_cache_port)) {
    for (const Renumbering& row : one_data_cache) {
      if (row.old_unit != message.unit || row.old_type != port_type.of(word)) continue;
      message.unit = row.unit;
      set(message, port_type, row.type);
      if (row.old_unit == render_cache && row.type != typed_atomic)
        set(message, typed_slots, typed_slots.of(word) & 2 ? 2 : 1);
      return message;
    }
    return message.unit == data_cache1 ? Message{} : message;
  }
  const Port port = port_of(target);
  for (const Renumbering& row : port.table) {
    if (row.old_unit != message.unit || row.old_type != port.type_of(row.old_unit).of(word))
      continue;
    message.unit = row.unit;
    set(message, function_bits, 0);
    message.descriptor |= port.control(port.control.of(word)) | port_type(row.type);
    if (row.unit == render_cache && !target.has(Encoding::port_per_cache))
      set(message, last_target, old_last_target.of(word));
    return message;
  }
  return {};
}

}  // namespace genslc::gen::descriptor
