#include "sim/vertex_thread.h"

#include "sim/eu/thread.h"

namespace genslc::sim {

void run_vertex_thread(const Shader& shader, std::span<Vertex> vertices, const Options& options,
                       std::array<uint32_t, 2> first) {
  require_one_kernel(shader, gen::Stage::vertex);
  if (vertices.size() > vertices_per_thread)
    throw Trap("a vertex thread takes at most eight vertices");
  Thread thread(shader, *shader.kernels.front(), options, low_bits(vertices.size()),
                {.urb = vertices});
  for (unsigned lane = 0; lane < vertices.size(); ++lane) {
    thread.registers.set(offset::of(thread.payload.urb_handles, lane),
                         token::first_urb_handle + lane);
    for (unsigned slot = 0; slot < shader.state.vertex.read_length * 2u; ++slot) {
      thread.load_slot(offset::of(thread.payload.vertex_attribute(slot, 0), lane),
                       gen::register_bytes, vertices[lane], slot);
    }
    vertices[lane] = unwritten_entry(shader.state);
  }
  const Trace& trace = options.trace;
  if (trace.on_step && trace.stage == gen::Stage::vertex && trace.position[1] == first[1] &&
      trace.position[0] - first[0] < vertices.size())
    thread.trace(trace.position[0] - first[0]);
  thread.run();
}

}  // namespace genslc::sim
