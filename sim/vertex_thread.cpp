#include "sim/vertex_thread.h"

#include "sim/eu/thread.h"

namespace genslc::sim {
namespace {

void load_attributes(Thread& thread, const Vertex& vertex, unsigned lane) {
  const size_t count = std::min<size_t>(vertex.size(), thread.shader.state.vertex.read_length * 2);
  for (unsigned attribute = 0; attribute < count; ++attribute) {
    const Slot& slot = vertex[attribute];
    for (unsigned i = 0; i < 4; ++i) {
      thread.registers.set(offset::of(thread.payload.vertex_attribute(attribute, i), lane),
                           {slot.value[i], slot.undefined >> i & 1 ? ~0u : 0});
    }
  }
}

}  // namespace

void run_vertex_thread(const Shader& shader, std::span<Vertex> vertices, const Options& options,
                       std::array<uint32_t, 2> first) {
  if (shader.state.stage != gen::Stage::vertex || shader.kernels.size() != 1)
    throw Trap("a vertex thread needs a vertex shader with one kernel");
  if (vertices.size() > vertices_per_thread)
    throw Trap("a vertex thread takes at most eight vertices");
  Thread thread(shader, *shader.kernels.front(), options, low_bits(vertices.size()),
                {.urb = vertices});
  for (unsigned lane = 0; lane < vertices.size(); ++lane) {
    thread.registers.set(offset::of(gen::Payload::urb_handles, lane),
                         token::first_urb_handle + lane);
    load_attributes(thread, vertices[lane], lane);
    vertices[lane].assign(shader.state.vertex.entry_size * 4, {.undefined = 0xF});
  }
  const Trace& trace = options.trace;
  if (trace.on_step && trace.stage == gen::Stage::vertex && trace.position[1] == first[1] &&
      trace.position[0] - first[0] < vertices.size())
    thread.trace(trace.position[0] - first[0]);
  thread.run();
}

}  // namespace genslc::sim
