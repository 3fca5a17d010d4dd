// The commands of transform feedback. A buffer's write offset is a register, which outlives the
// draw and may be kept in memory too.
#include "sim/batch/context.h"

namespace genslc::sim::batch {
namespace {

using namespace stream_out;

uint32_t offset_register(unsigned index) { return mmio::capture_offsets + index * 4; }

bool is_bound(const Context& context, unsigned index) {
  return context.capture_buffers[index].has(buffer_enabled) &&
         (!context.dialect.is_restated || context[Command::stream_out].has(bit(1, 8 + index)));
}

StreamOutput::Buffer decode_buffer(const Context& context, unsigned index) {
  if (!is_bound(context, index)) return {};
  const Words& state = context.capture_buffers[index];
  return {.bytes = context.memory.at(state.address(buffer_address, 2),
                                     (size_t{state[last_dword]} + 1) * 4),
          .stride = context[Command::stream_out][pitches[index]],
          .offset = context.registers.read(offset_register(index))};
}

// Each entry of the list holds 16 bits for each stream.
std::vector<StreamOutput::Capture> decode_captures(const Context& context, unsigned stream) {
  const Words& list = context[Command::stream_out_list];
  const Words reading{{context[Command::stream_out][2] >> stream * 8}};
  std::vector<StreamOutput::Capture> captures;
  for (unsigned i = 0; i < (list[2] >> stream * 8 & 0xFF); ++i) {
    const Words entry{{list[3 + i * 2 + stream / 2] >> stream % 2 * 16}};
    if (!(list[1] >> (stream * 4 + entry[entry_buffer]) & 1))
      throw Trap("L1: a stream is captured to a buffer that it has not selected");
    if (!entry.has(entry_is_hole) && entry[entry_slot] / 2 > reading[last_pair_read])
      throw Trap("L1: a captured output is beyond the stream's read length");
    captures.push_back({.buffer = entry.byte(entry_buffer),
                        .slot = static_cast<uint8_t>(entry[entry_slot] + reading[read_offset] * 2),
                        .components = entry.byte(entry_components),
                        .is_hole = entry.has(entry_is_hole)});
  }
  return captures;
}

}  // namespace

void bind_capture_buffer(Context& context, unsigned index, const Words& command) {
  context.capture_buffers[index] = command;
  if (!command.has(sets_offset)) return;
  if (command[new_offset] != offset_from_memory) {
    context.registers.write(offset_register(index), command[new_offset]);
  } else if (command.has(keeps_offset_in_memory)) {
    context.registers.write(offset_register(index),
                            context.memory.read(command.address(offset_address, 2), 1)[0]);
  }
}

StreamOutput decode_stream_output(const Context& context) {
  const Words& state = context[Command::stream_out];
  StreamOutput output{.enabled = state.has(enabled)};
  const bool is_forced = state[forced_rendering] >= forced_off;
  if (is_forced ? state[forced_rendering] == forced_off : state.has(stops_rendering)) {
    output.rendered_stream.reset();
  } else {
    output.rendered_stream = state[rendered_stream];
  }
  if (!output.enabled) return output;
  for (unsigned i = 0; i < max_streams; ++i) {
    output.captures[i] = decode_captures(context, i);
    for (const StreamOutput::Capture& capture : output.captures[i])
      output.buffers[capture.buffer] = decode_buffer(context, capture.buffer);
  }
  return output;
}

void advance_capture_buffers(Context& context, const DrawStatistics& statistics) {
  if (!context[Command::stream_out].has(enabled)) return;
  for (unsigned index = 0; index < max_streams; ++index) {
    if (!is_bound(context, index)) continue;
    const uint32_t offset =
        context.registers.read(offset_register(index)) + statistics.captured_bytes[index];
    context.registers.write(offset_register(index), offset);
    const Words& state = context.capture_buffers[index];
    if (state.has(keeps_offset_in_memory))
      context.memory.write(state.address(offset_address, 2), {&offset, 1});
  }
}

}  // namespace genslc::sim::batch
