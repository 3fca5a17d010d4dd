// The functions of the C interface that run the CPU side of an i915 pipeline for the driver: the
// vertex stage, and the computation of the constant registers.

#include "backend/i915/cpu.h"
#include "driver/api/boundary.h"
#include "driver/api/result.h"

using namespace genslc;
using namespace genslc::api;

namespace {

// Vertices are shaded in batches, because the interpreter keeps every value of a batch in memory.
constexpr size_t vertices_at_once = 64;

class CallerCpu final : public backend::i915::Cpu {
 public:
  explicit CallerCpu(const genslc_i915_sources* sources) : sources_(sized_copy(sources)) {}

  size_t first_vertex = 0;

 private:
  uint64_t input(unsigned invocation, uint32_t input, unsigned component) override {
    require(sources_.attribute != nullptr);
    return sources_.attribute(sources_.user_data, input, first_vertex + invocation, component);
  }

  uint64_t system_value(unsigned invocation, ir::SystemValue value, unsigned) override {
    const size_t vertex = first_vertex + invocation;
    if (value == ir::SystemValue::vertex_id)
      return sources_.vertex_ids ? sources_.vertex_ids[vertex] : vertex;
    if (value == ir::SystemValue::instance_id) return sources_.instance_id;
    throw ir::Error::unsupported("draw parameters on i915");
  }

  std::span<std::byte> buffer(uint32_t resource, uint32_t element) override {
    require(sources_.buffer != nullptr);
    if (shader().interface.resources[resource].kind == ir::ResourceKind::storage_buffer)
      throw ir::Error::unsupported("storage buffers on i915");
    size_t size = 0;
    const void* bytes = sources_.buffer(sources_.user_data, resource, element, &size);
    return {static_cast<std::byte*>(const_cast<void*>(bytes)), bytes != nullptr ? size : 0};
  }

  ir::Components texel(const ir::TexelRequest&, std::span<const ir::Components>) override {
    throw ir::Error::unsupported("textures in i915's vertex stage");
  }

  genslc_i915_sources sources_;
};

const backend::i915::CompiledProgram& program_of(const genslc_result* result) {
  require(result != nullptr && result->i915.has_value());
  return *result->object->i915;
}

}  // namespace

const genslc_i915_program* genslc_get_i915_program(const genslc_result* result) {
  return result != nullptr && result->i915 ? &*result->i915 : nullptr;
}

genslc_status genslc_evaluate_i915_constants(const genslc_result* result,
                                             const genslc_i915_sources* sources, float* constants) {
  return guarded([&] {
    for (const i915::Vector& value : CallerCpu(sources).evaluate_constants(program_of(result))) {
      require(constants != nullptr);
      constants = std::ranges::copy(value, constants).out;
    }
    return GENSLC_OK;
  });
}

genslc_status genslc_shade_i915_vertices(const genslc_result* result,
                                         const genslc_i915_sources* sources, size_t count,
                                         genslc_i915_vertex* vertices) {
  return guarded([&] {
    const backend::i915::CompiledProgram& program = program_of(result);
    require(program.vertex.has_value() && (vertices != nullptr || count == 0));
    for (CallerCpu cpu(sources); cpu.first_vertex < count; cpu.first_vertex += vertices_at_once) {
      for (const i915::Vertex& shaded :
           cpu.shade_vertices(program, std::min(vertices_at_once, count - cpu.first_vertex))) {
        genslc_i915_vertex& vertex = *vertices++ = {.point_size = shaded.point_size};
        if (shaded.varyings.size() > std::size(vertex.varyings)) return GENSLC_OVER_LIMIT;
        std::ranges::copy(shaded.position, vertex.position);
        std::ranges::copy(shaded.clip_distances, vertex.clip_distances);
        std::ranges::copy(shaded.varyings, vertex.varyings);
      }
    }
    return GENSLC_OK;
  });
}
