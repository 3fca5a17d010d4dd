#include "sim/tessellation_threads.h"

#include <fmt/core.h>

#include "isa/gen/messages.h"
#include "sim/eu/group.h"

namespace genslc::sim {
namespace {

namespace header = gen::thread_header;

void run_evaluation_thread(const Shader& shader, const Vertex& patch, uint32_t primitive_id,
                           std::span<const DomainPoint> points, unsigned first,
                           std::span<Vertex> vertices, const Options& options) {
  const gen::TessEvaluationState& state = shader.state.tess_evaluation;
  const Vertex* const inputs[] = {&patch};
  const unsigned lanes = lanes_per_invocation(shader);
  Thread thread(shader, *shader.kernels.front(), options, low_bits(vertices.size() * lanes),
                {.urb = vertices, .urb_inputs = inputs});
  const gen::Payload& payload = thread.payload;
  RegisterFile& registers = thread.registers;
  const bool is_vec4 = lanes > 1;
  if (is_vec4) {
    registers.set(
        thread.offset_of(payload.tess_coordinates, gen::domain_points::patch_handle_dword),
        token::first_input_handle | token::beside_patch_handle);
    registers.set(
        thread.offset_of(payload.tess_coordinates, gen::domain_points::primitive_id_dword),
        primitive_id);
  } else {
    registers.set(thread.offset_of(0, header::patch_handle_dword), token::first_input_handle);
    registers.set(thread.offset_of(0, header::primitive_id_dword), primitive_id);
  }
  for (unsigned slot = 0; slot < state.read_length * 2u; ++slot) {
    thread.load_slot(payload.patch_input_byte_offset(slot, 0), sizeof(uint32_t), patch,
                     state.read_offset * 2 + slot);
  }
  for (unsigned index = 0; index < vertices.size(); ++index) {
    const auto [u, v] = points[first + index];
    const float coordinates[] = {u, v, state.computes_w ? 1 - u - v : 0};
    for (unsigned i = 0; i < 3; ++i) {
      registers.set_float(is_vec4 ? thread.offset_of(payload.tess_coordinates, index * 4 + i)
                                  : thread.offset_of(payload.tess_coordinates + i, index),
                          coordinates[i]);
    }
    thread.give_output_handle(index);
    thread.trace_if(primitive_id, first + index, index * lanes);
  }
  thread.run();
}

bool has_patch_per_lane(const Shader& shader) {
  return shader.kernels.front()->target().has(isa::Feature::eight_patch_dispatch);
}

void load_sole_patch(Thread& thread, const InputPrimitive& patch, unsigned instance) {
  RegisterFile& registers = thread.registers;
  registers.set(thread.offset_of(0, header::patch_handle_dword), token::first_urb_handle);
  registers.set(thread.offset_of(0, header::primitive_id_dword), patch.id);
  for (unsigned v = 0; v < patch.vertices.size(); ++v)
    registers.set(thread.payload.input_handle_byte_offset(v), token::first_input_handle + v);
  const unsigned per_thread = invocations_per_thread(thread.shader);
  for (unsigned index = 0; index < per_thread; ++index)
    thread.trace_if(patch.id, instance * per_thread + index,
                    index * lanes_per_invocation(thread.shader));
}

void load_patch_per_lane(Thread& thread, std::span<const InputPrimitive> patches,
                         unsigned instance) {
  const gen::Payload& payload = thread.payload;
  uint32_t handle = token::first_input_handle;
  for (unsigned index = 0; index < patches.size(); ++index) {
    const InputPrimitive& patch = patches[index];
    thread.give_output_handle(index);
    if (payload.primitive_ids != 0)
      thread.registers.set(thread.offset_of(payload.primitive_ids, index), patch.id);
    for (unsigned v = 0; v < patch.vertices.size(); ++v)
      thread.registers.set(payload.input_handle_byte_offset(v) + index * 4, handle++);
    thread.trace_if(patch.id, instance, index);
  }
}

// Runs the threads that share a barrier.
void run_control_group(const Shader& shader, std::span<const InputPrimitive> patches,
                       std::span<Vertex> entries, const Options& options) {
  const gen::TessControlState& state = shader.state.tess_control;
  std::vector<const Vertex*> inputs;
  for (const InputPrimitive& patch : patches) {
    if (patch.vertices.size() > state.most_input_vertices)
      throw Trap(fmt::format("L1: the control state allows {} vertices, but a patch has {}",
                             state.most_input_vertices, patch.vertices.size()));
    for (const Vertex& vertex : patch.vertices) inputs.push_back(&vertex);
  }

  const bool is_per_lane = has_patch_per_lane(shader);
  uint32_t released = 0;
  Group group;
  for (unsigned instance = 0; instance < state.instances; ++instance) {
    Thread& thread =
        group.add(shader, options, low_bits(is_per_lane ? patches.size() : vertices_per_thread),
                  {.urb = entries, .urb_inputs = inputs, .released_inputs = &released});
    thread.registers.set(thread.offset_of(0, header::instance_dword),
                         instance << thread.target.header.instance_shift |
                             token::barrier_id >> thread.target.header.patch_barrier_id_shift |
                             token::beside_barrier_id);
    is_per_lane ? load_patch_per_lane(thread, patches, instance)
                : load_sole_patch(thread, patches.front(), instance);
  }
  group.run();
  if (lanes_per_invocation(shader) > 1 && released != low_bits(inputs.size()))
    throw Trap("S14: the threads of a patch do not release all its input vertices");
}

}  // namespace

std::vector<Vertex> run_control_threads(const Shader& shader,
                                        std::span<const InputPrimitive> patches,
                                        const Options& options) {
  require_one_kernel(shader, gen::Stage::tess_control);
  std::vector<Vertex> entries(patches.size(), unwritten_entry(shader.state));
  const size_t per_group = has_patch_per_lane(shader) ? most_patches_per_thread : 1;
  for (size_t first = 0; first < patches.size(); first += per_group) {
    const size_t count = std::min(per_group, patches.size() - first);
    run_control_group(shader, patches.subspan(first, count), {&entries[first], count}, options);
  }
  return entries;
}

std::vector<Vertex> run_evaluation_threads(const Shader& shader, const Vertex& patch,
                                           uint32_t primitive_id,
                                           std::span<const DomainPoint> points,
                                           const Options& options) {
  require_one_kernel(shader, gen::Stage::tess_evaluation);
  std::vector<Vertex> vertices(points.size(), unwritten_entry(shader.state));
  for (size_t first = 0; first < points.size(); first += invocations_per_thread(shader)) {
    const size_t count = std::min<size_t>(invocations_per_thread(shader), points.size() - first);
    run_evaluation_thread(shader, patch, primitive_id, points, first, {&vertices[first], count},
                          options);
  }
  return vertices;
}

}  // namespace genslc::sim
