#include "sim/geometry_thread.h"

#include <fmt/core.h>

#include "sim/eu/thread.h"

namespace genslc::sim {
namespace {

struct Invocation {
  const InputPrimitive* primitive;
  unsigned id;
};

class EntryReader {
 public:
  EntryReader(const gen::GeometryState& state, const Vertex& entry, const Options& options)
      : state_(state), entry_(entry), options_(options) {}

  unsigned count_in_entry() const {
    return state_.has_static_count ? state_.static_count : dword(0, "the vertex count") & 0xFFFF;
  }

  Emitted vertices(unsigned count) const {
    if (state_.vertex_slot(count) > entry_.size())
      throw Trap(fmt::format("L1: {} emitted vertices do not fit in the URB entry", count));
    Emitted emitted(count);
    for (unsigned i = 0; i < count; ++i) {
      emitted[i].slots.assign(entry_.begin() + state_.vertex_slot(i),
                              entry_.begin() + state_.vertex_slot(i + 1));
      if (state_.control_data == gen::ControlData::cuts) {
        emitted[i].ends_strip = control_bits(i, 1);
      } else {
        emitted[i].stream = control_bits(i, 2);
      }
    }
    return emitted;
  }

 private:
  uint32_t dword(unsigned index, const char* what) const {
    const Slot& slot = entry_[index / 4];
    if (options_.trap_undefined && (slot.undefined >> index % 4 & 1))
      throw Trap(fmt::format("S13: {} of a geometry thread is undefined", what));
    return slot.value[index % 4];
  }

  unsigned control_bits(unsigned vertex, unsigned width) const {
    if (state_.control_data_size == 0) return 0;
    const unsigned bit = vertex * width;
    if (bit >= state_.control_data_size * 256u)
      throw Trap("L1: the control data is too short for the emitted vertices");
    return dword(state_.control_data_slot() * 4 + bit / 32, "the control data") >> bit % 32 &
           low_bits(width);
  }

  const gen::GeometryState& state_;
  const Vertex& entry_;
  const Options& options_;
};

// Adds the primitive's vertices to those that the thread's handles name.
void load_primitive(Thread& thread, const InputPrimitive& primitive, unsigned index) {
  const gen::GeometryState& state = thread.shader.state.geometry;
  const gen::Payload& payload = thread.payload;
  if (primitive.vertices.size() != state.input_vertices)
    throw Trap(fmt::format("L1: the geometry state expects {} vertices, but a primitive has {}",
                           state.input_vertices, primitive.vertices.size()));
  for (unsigned v = 0; v < state.input_vertices; ++v) {
    if (state.includes_vertex_handles) {
      thread.registers.set(payload.input_handle_byte_offset(v) + index * 4,
                           token::first_input_handle + index * state.input_vertices + v);
    }
    if (state.invocations > 1 && state.dispatch == gen::GeometryDispatch::simd8) continue;
    for (unsigned slot = 0; slot < payload.pushed_slots; ++slot)
      thread.load_input(index, v, slot, primitive.vertices[v], state.read_offset * 2 + slot);
  }
}

void run_thread(const Shader& shader, std::span<const Invocation> invocations,
                const Options& options, std::vector<Emitted>& results) {
  const gen::GeometryState& state = shader.state.geometry;
  const unsigned primitives = state.invocations > 1 ? 1 : invocations.size();
  std::vector<const Vertex*> inputs;
  for (const Invocation& invocation : invocations.first(primitives))
    for (const Vertex& vertex : invocation.primitive->vertices) inputs.push_back(&vertex);
  std::vector<Vertex> entries(invocations.size(), unwritten_entry(shader.state));

  const unsigned lanes = lanes_per_invocation(shader);
  GeometryProgress progress;
  Thread thread(shader, *shader.kernels.front(), options, low_bits(invocations.size() * lanes),
                {.urb = entries, .urb_inputs = inputs, .geometry = &progress});
  const bool allocates = thread.target.has(isa::Feature::geometry_allocates_vertices);
  const bool is_vec4 = state.dispatch != gen::GeometryDispatch::simd8;
  if (is_vec4) thread.registers.set(thread.offset_of(0, 2), token::geometry_topology);
  for (unsigned index = 0; index < invocations.size(); ++index) {
    const auto [primitive, id] = invocations[index];
    if (allocates) {
      thread.registers.set(thread.offset_of(0, gen::thread_header::primitive_id_dword),
                           primitive->id);
    } else {
      thread.give_output_handle(index, id << gen::geometry_handle::invocation_shift);
      if (state.includes_primitive_id)
        thread.registers.set(thread.offset_of(thread.payload.primitive_ids, index * lanes),
                             primitive->id);
    }
    if (index < primitives) load_primitive(thread, *primitive, index);
    thread.trace_if(primitive->id, id, index * lanes);
  }
  thread.run();
  if (allocates) return results.push_back(std::move(progress.emitted));
  for (unsigned index = 0; index < entries.size(); ++index) {
    const EntryReader reader(state, entries[index], options);
    results.push_back(reader.vertices(is_vec4 ? progress.counts[index] : reader.count_in_entry()));
  }
}

}  // namespace

std::vector<Emitted> run_geometry_threads(const Shader& shader,
                                          std::span<const InputPrimitive> primitives,
                                          const Options& options) {
  require_one_kernel(shader, gen::Stage::geometry);
  const unsigned count = shader.state.geometry.invocations;
  const gen::GeometryDispatch dispatch = shader.state.geometry.dispatch;
  const unsigned per_thread =
      dispatch == gen::GeometryDispatch::single ? 1 : invocations_per_thread(shader);
  std::vector<Emitted> results;
  std::vector<Invocation> waiting;
  const auto flush = [&] {
    if (!waiting.empty()) run_thread(shader, waiting, options, results);
    waiting.clear();
  };
  for (const InputPrimitive& primitive : primitives) {
    for (unsigned id = 0; id < count; ++id) {
      waiting.push_back({&primitive, id});
      if (waiting.size() == per_thread) flush();
    }
    if (count > 1 || dispatch == gen::GeometryDispatch::dual_instance) flush();
  }
  flush();
  return results;
}

}  // namespace genslc::sim
