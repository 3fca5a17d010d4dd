#include "sim/pipeline/stream_output.h"

#include <bitset>
#include <cstring>

#include "sim/eu/thread.h"

namespace genslc::sim {
namespace {

using BufferSet = std::bitset<max_streams>;

// Writes to a buffer that is not bound are dropped, and do not count as an overflow.
BufferSet buffers_of(const StreamOutput& state, unsigned stream) {
  BufferSet used;
  for (const StreamOutput::Capture& capture : state.captures[stream])
    used[capture.buffer] = !state.buffers[capture.buffer].bytes.empty();
  return used;
}

class Writer {
 public:
  Writer(const StreamOutput& state, DrawStatistics& statistics, const Options& options)
      : state_(state), statistics_(statistics), options_(options) {}

  // A primitive is written whole, or to none of its stream's buffers.
  void add(const Assembled& primitive, std::span<const Vertex> vertices) {
    ++statistics_.streamed[primitive.stream];
    const BufferSet used = buffers_of(state_, primitive.stream);
    for (unsigned i = 0; i < max_streams; ++i) {
      const StreamOutput::Buffer& buffer = state_.buffers[i];
      if (used[i] && next_offset(i) + primitive.count * buffer.stride > buffer.bytes.size()) return;
    }
    ++statistics_.captured[primitive.stream];
    for (unsigned corner = 0; corner < primitive.count; ++corner) {
      write_vertex(vertices[primitive.vertices[corner]], primitive.stream, used);
      for (unsigned i = 0; i < max_streams; ++i)
        if (used[i]) statistics_.captured_bytes[i] += state_.buffers[i].stride;
    }
  }

 private:
  uint64_t next_offset(unsigned buffer) const {
    return uint64_t{state_.buffers[buffer].offset} + statistics_.captured_bytes[buffer];
  }

  void write_vertex(const Vertex& vertex, unsigned stream, BufferSet used) const {
    std::array<uint32_t, max_streams> within = {};
    for (const StreamOutput::Capture& capture : state_.captures[stream]) {
      if (!used[capture.buffer]) continue;
      const StreamOutput::Buffer& buffer = state_.buffers[capture.buffer];
      for_each_bit(capture.components, [&](unsigned component) {
        const uint64_t at = next_offset(capture.buffer) + within[capture.buffer];
        within[capture.buffer] += 4;
        if (capture.is_hole) return;
        if (within[capture.buffer] > buffer.stride)
          throw Trap("L1: a captured vertex is longer than its buffer's stride");
        const Dword data = component_of(vertex, capture.slot, component);
        if (data.undefined && options_.trap_undefined) throw Trap("a captured output is undefined");
        std::memcpy(&buffer.bytes[at], &data.value, 4);
      });
    }
  }

  const StreamOutput& state_;
  DrawStatistics& statistics_;
  const Options& options_;
};

}  // namespace

void capture_primitives(const StreamOutput& state, const Mesh& mesh, DrawStatistics& statistics,
                        const Options& options) {
  Writer writer(state, statistics, options);
  for (const Assembled& primitive : mesh.primitives) writer.add(primitive, mesh.vertices);
}

void StreamOutput::capture_at(unsigned stream, uint8_t buffer, unsigned offset, uint8_t slot,
                              unsigned first, unsigned count) {
  unsigned filled = 0;
  for (const Capture& earlier : captures.at(stream))
    filled += earlier.buffer == buffer ? std::popcount(earlier.components) : 0;
  for (; filled < offset / 4; ++filled) captures[stream].push_back({buffer, 0, 1, true});
  captures[stream].push_back({buffer, slot, uint8_t(((1 << count) - 1) << first)});
}

}  // namespace genslc::sim
