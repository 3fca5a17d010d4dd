#include "sim/vertex_thread.h"

#include "sim/eu/thread.h"

namespace genslc::sim {
namespace {

void run_one_thread(const Shader& shader, std::span<Vertex> vertices, const Options& options,
                    std::array<uint32_t, 2> first) {
  const unsigned channels = channels_per_lane(shader);
  Thread thread(shader, *shader.kernels.front(), options, low_bits(vertices.size() * channels),
                {.urb = vertices});
  for (unsigned lane = 0; lane < vertices.size(); ++lane) {
    thread.give_output_handle(lane);
    for (unsigned slot = 0; slot < shader.state.vertex.read_length * 2u; ++slot)
      thread.load_input(lane, 0, slot, vertices[lane], slot);
    vertices[lane] = unwritten_entry(shader.state);
  }
  const Trace& trace = options.trace;
  if (trace.on_step && trace.stage == gen::Stage::vertex && trace.position[1] == first[1] &&
      trace.position[0] - first[0] < vertices.size())
    thread.trace((trace.position[0] - first[0]) * channels);
  thread.run();
}

}  // namespace

void run_vertex_thread(const Shader& shader, std::span<Vertex> vertices, const Options& options,
                       std::array<uint32_t, 2> first) {
  require_one_kernel(shader, gen::Stage::vertex);
  if (vertices.size() > vertices_per_thread)
    throw Trap("a vertex thread takes at most eight vertices");
  const uint32_t lanes = lanes_per_thread(shader);
  for (uint32_t i = 0; i < vertices.size(); i += lanes)
    run_one_thread(shader, vertices.subspan(i, std::min<size_t>(lanes, vertices.size() - i)),
                   options, {first[0] + i, first[1]});
}

}  // namespace genslc::sim
