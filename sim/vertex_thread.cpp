#include "sim/vertex_thread.h"

#include "sim/eu/thread.h"

namespace genslc::sim {
namespace {

void run_one_thread(const Shader& shader, std::span<Vertex> vertices, const Options& options,
                    std::array<uint32_t, 2> first) {
  const unsigned lanes = lanes_per_invocation(shader);
  Thread thread(shader, *shader.kernels.front(), options, low_bits(vertices.size() * lanes),
                {.urb = vertices});
  for (unsigned index = 0; index < vertices.size(); ++index) {
    thread.give_output_handle(index);
    for (unsigned slot = 0; slot < shader.state.vertex.read_length * 2u; ++slot)
      thread.load_input(index, 0, slot, vertices[index], slot);
    vertices[index] = unwritten_entry(shader.state);
  }
  const Trace& trace = options.trace;
  if (trace.on_step && trace.stage == gen::Stage::vertex && trace.position[1] == first[1] &&
      trace.position[0] - first[0] < vertices.size())
    thread.trace((trace.position[0] - first[0]) * lanes);
  thread.run();
}

}  // namespace

void run_vertex_thread(const Shader& shader, std::span<Vertex> vertices, const Options& options,
                       std::array<uint32_t, 2> first) {
  require_one_kernel(shader, gen::Stage::vertex);
  if (vertices.size() > vertices_per_thread)
    throw Trap("a vertex thread takes at most eight vertices");
  const uint32_t per_thread = invocations_per_thread(shader);
  for (uint32_t i = 0; i < vertices.size(); i += per_thread)
    run_one_thread(shader, vertices.subspan(i, std::min<size_t>(per_thread, vertices.size() - i)),
                   options, {first[0] + i, first[1]});
}

}  // namespace genslc::sim
